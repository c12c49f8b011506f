//! Keeps other web sites out.
//!
//! Listening on loopback is not enough, since any page in the learner's browser can send requests
//! there. One that rebinds its own name to 127.0.0.1 betrays itself by `Host`, and one that does not,
//! by `Origin`.

use crate::book::CONTENT_POLICY;
use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use course::text::pattern;

pub async fn same_origin_only(request: Request, next: Next) -> Response {
    if !is_own(request.headers()) {
        let refusal = "asif answers only its own pages, at localhost or 127.0.0.1.";
        return (StatusCode::FORBIDDEN, refusal).into_response();
    }
    // On Back, a browser takes even a `no-cache` reply from its cache.
    let caching = if request.uri().path().starts_with("/api/") { "no-store" } else { "no-cache" };
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, caching),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Any port is accepted in `Host`, so that the server can be reached through a forwarded one.
pub fn is_own(headers: &HeaderMap) -> bool {
    let loopback = pattern!(r"(?i)^(localhost|127\.0\.0\.1|\[::1\])(:[0-9]+)?$");
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
    host.filter(|host| loopback.is_match(host)).is_some_and(|host| {
        headers.get_all(header::ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
    })
}
