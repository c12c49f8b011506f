// What passes between a lane and its worker.

/** @typedef {{kind: "api", path: string, body?: string} | {kind: "prepare", exercise: string, question: string, stage: Stage}} Work */
/** @typedef {"verdict" | "diagnosis"} Stage */
/** @typedef {{status: number, body: string, writes: import("./rows.js").Entries}} Response */

/**
 * @typedef {object} Order
 * @property {Work} work
 * @property {import("./rows.js").Entries} changed What the page has heard of, and this worker has not.
 * @property {number} base The latest revision that the page has heard of.
 * @property {string | null} database Without one, the worker reads and stores nothing.
 * @property {{module: WebAssembly.Module, bundle: ArrayBuffer}} [parts] With its first order.
 */

/**
 * @typedef {object} Report
 * @property {"done" | "overtaken" | "refused"} outcome Another tab may have written first, or the browser may store nothing.
 * @property {Response} [response] If it is done.
 * @property {import("./rows.js").Row[]} rows Those that were newer than the order's base.
 */

export {};
