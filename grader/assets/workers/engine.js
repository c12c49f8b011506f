// The worker in which the engine runs. `grader/browser/src/exports.rs` is the other side.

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

/** @param {MessageEvent<{request: string, module?: WebAssembly.Module, bundle: ArrayBuffer}>} message */
onmessage = ({ data: { request, module, bundle } }) => {
    try {
        if (module) {
            engine = /** @type {Exports} */ (new WebAssembly.Instance(module).exports);
            put(new Uint8Array(bundle));
            engine.asif_open();
        }
        put(new TextEncoder().encode(request));
        engine.asif_respond();
        postMessage({ response: new TextDecoder().decode(buffer()), bytes: engine.memory.buffer.byteLength });
    } catch (error) {
        postMessage({ trouble: trouble(error) });
    }
};
