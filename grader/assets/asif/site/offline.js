// Has the browser keep the whole site, and says when a newer one has taken its place.

import { Outage } from "../outage.js";
import { ENGINE, ROOT } from "../place.js";
import { whenBack } from "../server.js";
import { notify } from "./notice.js";

/** Fetching the rest of the site must not slow the engine's arrival, or the first verdict. */
const HEAD_START_MILLISECONDS = 3000;

/** @param {import("./engine.js").Engine} engine */
export async function keepOffline(engine) {
    try {
        await engine.download();
        await new Promise((resolve) => setTimeout(resolve, HEAD_START_MILLISECONDS));
    } catch (error) {
        if (error instanceof Outage) return whenBack(engine, () => keepOffline(engine));
    }
    try {
        const { serviceWorker } = navigator;
        // The old version is deleted while the new worker is being activated.
        serviceWorker.addEventListener("controllerchange", () => {
            serviceWorker.controller?.addEventListener("statechange", noticeReplacement, { once: true });
        });
        const registration = await serviceWorker.register(new URL("asif-offline.js", ROOT), { updateViaCache: "none" });
        await registration.update();
    } catch {
        // There is no network, or the page came by plain HTTP or may store nothing, and works only online.
    }
}

async function noticeReplacement() {
    const own = [import.meta.url, `${ROOT}${ENGINE}`];
    const kept = await Promise.all(own.map((url) => caches.match(url)));
    if (kept.includes(undefined)) notify("There is a newer version of this course. Your work is kept.", "Reload", () => location.reload());
}
