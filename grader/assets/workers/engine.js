// The worker in which the engine runs. `grader/browser/src/exports.rs` is the other side.
//
// It reads and stores the progress too. Each step of that would wait its turn on a page that is busy drawing.

import { entriesOf, readRows, writeRows } from "../asif/site/rows.js";

/** @typedef {import("../asif/site/messages.js").Order} Order */

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => void} asif_reserve
 * @property {() => number} asif_address
 * @property {() => number} asif_length
 * @property {() => void} asif_open
 * @property {() => void} asif_respond
 */

/** @type {Exports} */
let engine;

function buffer() {
    return new Uint8Array(engine.memory.buffer, engine.asif_address() >>> 0, engine.asif_length());
}

/** @param {Uint8Array} bytes */
function put(bytes) {
    engine.asif_reserve(bytes.length);
    buffer().set(bytes);
}

/**
 * Why the engine stopped. It is not used again.
 * @param {unknown} error
 */
function trouble(error) {
    if (/call stack|too much recursion/i.test(String(error))) {
        return "This program nests too deeply for the compiler to take it in a browser.";
    }
    if (!engine) return `The grader could not start: ${error}.`;
    // Only a want of memory stops it without a message.
    const message = new TextDecoder().decode(buffer());
    return message ? `asif has a bug: ${message}` : "This program needs more memory than the browser gives the compiler.";
}

/**
 * @param {Order} order
 * @param {import("../asif/site/rows.js").Entries} newer
 * @returns {import("../asif/site/messages.js").Response}
 */
function respond({ work, changed, database }, newer) {
    // A seed that cannot be kept would give other numbers on every visit.
    const seed = database === null ? 0 : crypto.getRandomValues(new Uint32Array(1))[0] >>> 1;
    const request = { work, changed: { ...changed, ...newer }, seed, now: Math.floor(Date.now() / 1000) };
    put(new TextEncoder().encode(JSON.stringify(request)));
    engine.asif_respond();
    return JSON.parse(new TextDecoder().decode(buffer()));
}

/**
 * @param {Order} order
 * @returns {Promise<import("../asif/site/messages.js").Report>}
 */
async function carryOut(order) {
    const { database, base, parts } = order;
    const reading = database === null ? [] : readRows(database, base).catch(() => null);
    if (parts) {
        engine = /** @type {Exports} */ (new WebAssembly.Instance(parts.module).exports);
        put(new Uint8Array(parts.bundle));
        engine.asif_open();
    }
    const rows = await reading;
    if (rows === null) return { outcome: "refused", rows: [] };
    const response = respond(order, entriesOf(rows));
    const revision = rows.at(-1)?.revision ?? base;
    const isStored = database === null || (await writeRows(database, response.writes, revision).catch(() => null));
    if (isStored === null) return { outcome: "refused", rows };
    return isStored ? { outcome: "done", response, rows } : { outcome: "overtaken", rows };
}

/** @param {MessageEvent<Order>} message */
onmessage = async ({ data }) => {
    try {
        postMessage({ report: await carryOut(data), bytes: engine.memory.buffer.byteLength });
    } catch (error) {
        postMessage({ trouble: trouble(error) });
    }
};
