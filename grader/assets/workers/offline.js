// The service worker, which keeps one whole version of the site for when there is no network.
//
// A new version takes the old one's place only once all of it has arrived. Until then, and whenever the
// host answers, a page comes from the host, so nobody reads an old one while online.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/** `asif book build` fills this in. */
const DIGEST = "SITE_DIGEST";
const FAMILY = `asif ${worker.registration.scope} `;
const CACHE = FAMILY + DIGEST;
/** How long a host may be silent before the page that is kept is shown. */
const PATIENCE_MILLISECONDS = 3000;

/**
 * Such a file never changes.
 * @param {string} url
 */
function isNamedByDigest(url) {
    const [own, mdBooks] = [/^asif-(engine-)?[0-9a-f]{16}[./]/, /-[0-9a-f]{8}(\.min)?\.(css|js|woff2)$/];
    const path = url.slice(worker.registration.scope.length);
    return own.test(path) || mdBooks.test(path);
}

async function install() {
    /** @type {{digest: string, files: string[]}} */
    const { digest, files } = await (await fetch("asif-site.json", { cache: "no-cache" })).json();
    if (digest !== DIGEST) throw new Error("the site is being replaced");
    const cache = await caches.open(CACHE);
    const keep = async (/** @type {string} */ file) => {
        const url = worker.registration.scope + file.replace(/[%?#]/g, encodeURIComponent);
        const isFixed = isNamedByDigest(url);
        const response = (isFixed && (await caches.match(url))) || (await fetch(url, isFixed ? {} : { cache: "no-cache" }));
        if (!response.ok) throw new Error(`${file} cannot be fetched`);
        // Some hosts redirect `a.html` to `a`, and a redirected response cannot be given to a page.
        await cache.put(url, new Response(response.body, response));
    };
    await Promise.all(files.map(keep));
    await worker.skipWaiting();
}

async function activate() {
    for (const name of await caches.keys()) {
        if (name.startsWith(FAMILY) && name !== CACHE) await caches.delete(name);
    }
    await worker.clients.claim();
}

/** @param {Request} request */
async function respond(request) {
    const { origin, pathname } = new URL(request.url);
    const url = origin + pathname.replace(/\/$/, "/index.html");
    const match = (/** @type {string} */ url) => caches.match(url, { cacheName: CACHE });
    const kept = (await match(url)) ?? (await match(`${url}.html`));
    if (!kept) return fetch(request);
    if (isNamedByDigest(url)) return kept;
    /** @type {Promise<null>} */
    const silence = new Promise((resolve) => setTimeout(() => resolve(null), PATIENCE_MILLISECONDS));
    const fresh = await Promise.race([fetch(request, { cache: "no-cache" }).catch(() => null), silence]);
    return fresh && fresh.status < 500 ? fresh : kept;
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
    const { method, url } = event.request;
    if (method === "GET" && url.startsWith(worker.registration.scope)) event.respondWith(respond(event.request));
});
