// A playground program as a link. It is all in the part after `#`, which no host is sent.

/** @typedef {import("../inspector.js").Request} Request */

/** The number is the version of the format: JSON, then gzip, then base64 for URLs. */
const PREFIX = "#shared-1/";
const MOST_BYTES = 256 << 10;
const TOO_LONG = `A link can hold a program of up to ${MOST_BYTES >> 10} KiB.`;
const DAMAGED = "This link is cut short or damaged, so its program cannot be read. Ask for it again.";

export function isShared() {
    return location.hash.startsWith("#shared-");
}

/** A short name for the link's program. gzip ends with a checksum. */
export function sharedName() {
    return `#shared/${location.hash.slice(-16)}`;
}

/** @param {Request} request */
export async function linkTo(request) {
    const json = new Blob([JSON.stringify(request)]);
    if (json.size > MOST_BYTES) throw new Error(TOO_LONG);
    const packed = await new Response(json.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
    const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
    const code = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
    return new URL(PREFIX + code, location.origin + location.pathname).href;
}

/** @returns {Promise<Request>} */
export async function sharedProgram() {
    if (!location.hash.startsWith(PREFIX)) throw new Error("This link needs a newer version of the site.");
    let length = 0;
    const limit = new TransformStream({
        transform(chunk, output) {
            length += chunk.length;
            if (length > MOST_BYTES) throw new Error(TOO_LONG);
            output.enqueue(chunk);
        },
    });
    try {
        // A message may have put a full stop or a bracket after it.
        const code = location.hash.slice(PREFIX.length).replace(/[^\w-]+$/, "");
        const packed = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
        const json = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(limit);
        return checked(await new Response(json).json());
    } catch {
        throw new Error(length > MOST_BYTES ? TOO_LONG : DAMAGED);
    }
}

/**
 * Anybody may have written the link.
 * @param {Request} request
 */
function checked(request) {
    const { files, flags, view, against, function: chosen } = request;
    const texts = [flags, view, against ?? "", chosen ?? "", ...files.flatMap((file) => [file.name, file.text])];
    if (files.length === 0 || texts.some((text) => typeof text !== "string")) throw new Error(DAMAGED);
    return { ...request, against: against ?? null, function: chosen ?? null };
}
