// The worker that fetches a site's engine and course, and unpacks them while the page is busy with its text.
// asif has compressed both, since the host may not.

/**
 * The body is unpacked as it arrives.
 * @param {string} path From the folder that this file is in.
 */
async function unpacking(path) {
    const response = await fetch(path);
    if (!response.ok) throw response;
    const body = response.body?.pipeThrough(new DecompressionStream("gzip"));
    return new Response(body, { headers: { "Content-Type": "application/wasm" } });
}

/** @param {string} engine */
async function download(engine) {
    if (!self.WebAssembly || !self.DecompressionStream) return { failure: "unusable" };
    try {
        const [module, bundle] = await Promise.all([
            unpacking(`../../${engine}`).then((response) => WebAssembly.compileStreaming(response)),
            unpacking("../course.bin").then((response) => response.arrayBuffer()),
        ]);
        return { module, bundle };
    } catch (error) {
        if (error instanceof WebAssembly.CompileError) return { failure: "unusable" };
        return { failure: error instanceof Response && error.status === 404 ? "replaced" : "unreached" };
    }
}

/** @type {Promise<object>} */
let outcome;

/** @param {MessageEvent<{engine: string, isAwaited?: boolean}>} message */
onmessage = async ({ data: { engine, isAwaited } }) => {
    outcome ??= download(engine);
    if (isAwaited) postMessage(await outcome);
};
