//! The request by which a page reads and changes one draft.

use super::{Refusal, Shared};
use crate::store::drafts::{Change, Draft};
use axum::Json;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Request {
    name: String,
    change: Option<Change>,
}

/// It takes no lane, so that typing is saved while programs run.
pub async fn exchange(app: Shared, Json(request): Json<Request>) -> Result<Json<Draft>, Refusal> {
    let draft =
        tokio::task::spawn_blocking(move || app.tutor.store.draft(&request.name, request.change));
    Ok(Json(draft.await.map_err(anyhow::Error::from)??))
}
