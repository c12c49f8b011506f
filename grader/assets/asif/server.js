// Requests to `asif serve`. Each failure becomes an error whose message is for the learner.

const STOPPED =
    "asif is not answering. Start it again with “asif serve”, then try once more. " +
    "What you typed is still here.";
const TOO_LARGE = "That is too long: a page may send up to 256 KiB at a time.";

/**
 * @param {string[]} path The parts of the URL after `/api`.
 * @param {object} [body] With one, the request is a POST.
 * @returns {Promise<any>}
 */
export async function ask(path, body) {
    const post = {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(body),
    };
    const url = `/api/${path.map(encodeURIComponent).join("/")}`;
    let response, text;
    try {
        response = await fetch(url, body && post);
        text = await response.text();
    } catch {
        throw new Error(STOPPED);
    }
    if (!response.ok) throw new Error(response.status === 413 ? TOO_LARGE : text);
    return JSON.parse(text);
}

/** Runs one piece of work at a time. Of those that arrive meanwhile, only the last is run. */
export class Latest {
    /** @type {(() => Promise<void>) | null} */
    waiting = null;
    isBusy = false;

    /** @param {() => Promise<void>} work It handles its own errors. */
    async run(work) {
        this.waiting = work;
        if (this.isBusy) return;
        this.isBusy = true;
        while (this.waiting) {
            const next = this.waiting;
            this.waiting = null;
            await next();
        }
        this.isBusy = false;
    }
}
