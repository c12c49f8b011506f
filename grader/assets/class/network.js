// Requests that never throw and never hang.

const PATIENCE_MILLISECONDS = 15000;

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * The status is 0 if no whole reply came, and 303 for any redirection.
 * @param {string} url
 * @param {RequestInit} [options]
 * @returns {Promise<{status: number, text: string}>}
 */
export async function request(url, options) {
    try {
        const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
        const response = await fetch(url, { signal, redirect: "manual", ...options });
        return { status: response.type === "opaqueredirect" ? 303 : response.status, text: await response.text() };
    } catch {
        return { status: 0, text: "" };
    }
}

/**
 * A network's own login page may answer in the server's place.
 * @param {{status: number, text: string}} reply
 * @returns {any} `null` unless the reply is good JSON.
 */
export function contentOf({ status, text }) {
    try {
        return status === 200 ? JSON.parse(text) : null;
    } catch {
        return null;
    }
}
