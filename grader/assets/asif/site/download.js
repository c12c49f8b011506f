// Gets a site's engine and its course from the worker that fetches them.

import { Outage } from "../outage.js";

const REPLACED = "This site has changed since the page was opened. Reload it; your work is kept.";
const UNREACHED =
    "The grader has not arrived yet, because the network is down. It is fetched as soon as that is back. " +
    "What you typed is still here.";
const UNUSABLE = "This browser cannot run the grader. It needs WebAssembly, and a browser of 2023 or later.";

/** @typedef {{module: WebAssembly.Module, bundle: ArrayBuffer}} Parts */

/**
 * @param {string} engine The name of its file.
 * @returns {Promise<Parts>}
 */
export function download(engine) {
    // The head of the page has set one going.
    /** @type {Worker} */
    const worker = Reflect.get(window, "asifDownload") ?? new Worker(new URL("../../workers/download.js", import.meta.url));
    Reflect.set(window, "asifDownload", null);
    /** @type {Promise<Parts>} */
    const parts = new Promise((resolve, reject) => {
        worker.onerror = () => reject(new Outage(UNREACHED));
        worker.onmessage = ({ data }) => {
            if (!data.failure) resolve(data);
            else if (data.failure === "unreached") reject(new Outage(UNREACHED));
            else reject(new Error(data.failure === "replaced" ? REPLACED : UNUSABLE));
        };
        worker.postMessage({ engine, isAwaited: true });
    });
    return parts.finally(() => worker.terminate());
}
