// What stands in for the server on a static site: it decides which request goes next, and in which lane.
//
// One lane does nearly everything, since it remembers its runs. Another is opened only for a request that
// would otherwise wait behind a slow one.

import { Database, Unkept } from "./database.js";
import { download } from "./download.js";
import { Lane } from "./lane.js";

/**
 * @typedef {object} Job
 * @property {import("./lane.js").Work} work
 * @property {string} name The request's path or, for a preparation, its question's.
 * @property {(response: import("./lane.js").Response) => void} resolve
 * @property {(error: unknown) => void} reject
 * @property {boolean} isSlow It has been running for a while.
 */

const MOST_LANES = 3;
const SLOW_MILLISECONDS = 1000;
/** In the order in which requests go. The last two never get a lane opened for them. */
const [AWAITED, CLERICAL, RECALLED, PREPARATORY] = [0, 1, 2, 3];

export class Engine {
    database = new Database();
    /** @type {Promise<import("./download.js").Parts> | null} */
    parts = null;
    lanes = Array.from({ length: MOST_LANES }, () => new Lane());
    /** @type {Map<Lane, Job>} */
    running = new Map();
    /** @type {Job[]} */
    waiting = [];
    /** The path of the question that the learner is at. */
    attended = "";

    /** @param {URL} url */
    constructor(url) {
        this.url = url;
    }

    /** After a failure, the next call tries again. */
    download() {
        return (this.parts ??= download(this.url).catch((error) => {
            this.parts = null;
            throw error;
        }));
    }

    /**
     * @param {string} path
     * @param {string} [body]
     */
    async send(path, body) {
        const response = await this.enqueue({ kind: "api", path, body }, path);
        // The draft must then stay wherever else it is waiting.
        if (path === "draft" && !this.database.isKept && JSON.parse(body ?? "").change) throw new Unkept();
        return response;
    }

    /**
     * Puts a question's requests first. While the learner thinks, its programs are run in advance.
     * @param {string[]} ids
     */
    async attend(ids) {
        const path = ids.map(encodeURIComponent).join("/");
        if (path === this.attended) return;
        this.attended = path;
        let response;
        do response = await this.enqueue({ kind: "prepare", question: ids.join("/") }, path).catch(() => null);
        while (response?.body === "false" && path === this.attended);
    }

    /**
     * @param {import("./lane.js").Work} work
     * @param {string} name
     * @returns {Promise<import("./lane.js").Response>}
     */
    async enqueue(work, name) {
        const parts = await this.download();
        return new Promise((resolve, reject) => {
            this.waiting.push({ work, name, resolve, reject, isSlow: false });
            this.dispatch(parts);
        });
    }

    /** @param {Job} job */
    urgency({ work, name }) {
        if (work.kind === "prepare") return PREPARATORY;
        if (name === "draft" || name === "draw") return work.body?.includes(JSON.stringify(this.attended)) ? AWAITED : CLERICAL;
        const isRecall = name.includes("/") && work.body === undefined;
        return isRecall && name !== this.attended ? RECALLED : AWAITED;
    }

    /** @param {import("./download.js").Parts} parts */
    dispatch(parts) {
        const [job] = this.waiting.sort((one, other) => this.urgency(one) - this.urgency(other));
        const lane = job && this.laneFor(job);
        if (!lane) return;
        this.waiting.shift();
        this.running.set(lane, job);
        const slow = setTimeout(() => {
            job.isSlow = true;
            this.dispatch(parts);
        }, SLOW_MILLISECONDS);
        lane.carryOut(job.work, parts, this.database).then(job.resolve, job.reject).finally(() => {
            clearTimeout(slow);
            this.running.delete(lane);
            // Whoever was waiting for this response may have a more urgent request to follow it.
            queueAfterward(() => this.dispatch(parts));
        });
    }

    /** @param {Job} job */
    laneFor(job) {
        for (const lane of this.lanes) {
            const ahead = this.running.get(lane);
            if (!ahead) return lane;
            // A preparation is doing what its question's answer would have to do anyway.
            const helps = ahead.work.kind === "prepare" && job.name === `${ahead.name}/answer`;
            if (!ahead.isSlow || helps || this.urgency(job) >= RECALLED) return null;
            if (ahead.name === "inspect" && job.name === "inspect") {
                lane.fail(new Error("A later drawing has taken this one's place."));
                return null;
            }
        }
        return null;
    }
}

/**
 * Unlike a timer, this is not slowed in a tab that is out of sight.
 * @param {() => void} work
 */
function queueAfterward(work) {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
        port1.close();
        work();
    };
    port2.postMessage(null);
}
