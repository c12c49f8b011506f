// Requests to `asif serve`. Each failure becomes an error whose message is for the learner.

const STOPPED =
    "asif is not answering. Start it again with “asif serve”, then try once more. " +
    "What you typed is still here.";
const RETRY_MILLISECONDS = 1000;

export class Outage extends Error {}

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
        throw new Outage(STOPPED);
    }
    if (!response.ok) throw new Error(text);
    return JSON.parse(text);
}

/** @type {Map<object, () => void>} */
const waiters = new Map();

/**
 * Calls `resume` once the server answers again.
 * @param {object} owner Each has one call waiting at most.
 * @param {() => void} resume
 */
export async function whenBack(owner, resume) {
    const isWatched = waiters.size > 0;
    waiters.set(owner, resume);
    if (isWatched) return;
    do await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    while (!(await ask(["edition"]).catch(() => null)));
    const due = [...waiters.values()];
    waiters.clear();
    for (const call of due) call();
}

/** Runs so many pieces of work at a time. Of those that arrive meanwhile, only the last is run. */
export class Latest {
    /** @type {(() => Promise<void>) | null} */
    waiting = null;

    constructor(lanes = 1) {
        this.freeLanes = lanes;
    }

    /** @param {() => Promise<void>} work It handles its own errors. */
    async run(work) {
        this.waiting = work;
        if (this.freeLanes === 0) return;
        this.freeLanes -= 1;
        while (this.waiting) {
            const next = this.waiting;
            this.waiting = null;
            await next();
        }
        this.freeLanes += 1;
    }
}
