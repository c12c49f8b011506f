// Fetches a site's engine and its course. Both are compressed by asif, since the host may not do it.

import { Outage } from "../outage.js";

export const REPLACED = "This site has changed since the page was opened. Reload it; your work is kept.";
const UNREACHED =
    "The grader has not arrived yet, because the network is down. It is fetched as soon as that is back. " +
    "What you typed is still here.";
const UNUSABLE = "This browser cannot run the grader. It needs WebAssembly, and a browser of 2023 or later.";

/** @typedef {{module: WebAssembly.Module, bundle: ArrayBuffer}} Parts */

/** @param {URL} url */
async function unpacked(url) {
    const response = await fetch(url).catch(() => null);
    if (response?.status === 404) throw new Error(REPLACED);
    try {
        if (!response?.ok) throw new Error();
        return await new Response(response.body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
    } catch {
        throw new Outage(UNREACHED);
    }
}

/**
 * @param {URL} engine
 * @returns {Promise<Parts>}
 */
export async function download(engine) {
    if (!window.WebAssembly || !window.DecompressionStream) throw new Error(UNUSABLE);
    const [code, bundle] = await Promise.all([engine, new URL("../../course.bin", import.meta.url)].map(unpacked));
    const module = await WebAssembly.compile(code).catch((error) => {
        throw new Error(`${UNUSABLE}\n${error.message}`);
    });
    return { module, bundle };
}
