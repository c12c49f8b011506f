// Requests to a server, or to a site's own engine. Each failure becomes an error whose message is
// for the learner.

import { Outage } from "./outage.js";
import { ENGINE, IS_CLASS, ROOT } from "./place.js";
import { Engine, pathOf } from "./site/engine.js";

const STOPPED = IS_CLASS
    ? "The class's server cannot be reached. What you typed is still here; check it again once the server is back."
    : "asif is not answering. Start it again with “asif serve”, then try once more. What you typed is still here.";
/** What a proxy says when the server behind it is away. */
const GATEWAY_FAILURES = [502, 503, 504];
const RETRY_MILLISECONDS = 1000;

export const engine = ENGINE === null ? null : new Engine(ENGINE);

/**
 * @param {string[]} parts Those of the URL after `/api`.
 * @param {object | string} [body] With one, the request is a POST. A string is JSON already.
 * @returns {Promise<any>}
 */
export async function ask(parts, body) {
    const path = pathOf(parts);
    const json = typeof body === "object" ? JSON.stringify(body) : body;
    const reply = await (engine ? engine.send(path, json) : sendToServer(path, json));
    if (reply.status !== 200) throw new Error(reply.body);
    return JSON.parse(reply.body);
}

/**
 * @param {string} path
 * @param {string} [body]
 */
async function sendToServer(path, body) {
    const post = { method: "POST", headers: { "Content-Type": "application/json" }, body };
    try {
        const response = await fetch(new URL(`api/${path}`, ROOT), body === undefined ? {} : post);
        if (!GATEWAY_FAILURES.includes(response.status)) return { status: response.status, body: await response.text() };
    } catch {
        // There was no reply at all.
    }
    throw new Outage(STOPPED);
}

function isBack() {
    return (engine ? engine.download() : ask(["edition"])).then(() => true, (error) => !(error instanceof Outage));
}

/** @type {Map<object, () => void>} */
const waiters = new Map();

/**
 * Calls `resume` once the outage is over.
 * @param {object} owner Each has one call waiting at most.
 * @param {() => void} resume
 */
export async function whenBack(owner, resume) {
    const isWatched = waiters.size > 0;
    waiters.set(owner, resume);
    if (isWatched) return;
    do await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    while (!(await isBack()));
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
