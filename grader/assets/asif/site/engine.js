// What stands in for the server on a static site: it decides which request goes next, and in which lane.
//
// One lane does nearly everything, since it remembers its runs. Another is opened only for a request that
// would otherwise wait behind a slow one.

import { Database, Unkept } from "./database.js";
import { download } from "./download.js";
import { Lane } from "./lane.js";

/**
 * @typedef {object} Job
 * @property {import("./messages.js").Work} work
 * @property {string} name The request's path or, for a preparation, its question's.
 * @property {(response: import("./messages.js").Response) => void} resolve
 * @property {(error: unknown) => void} reject
 * @property {boolean} isSlow It has been running for a while.
 */

const MOST_LANES = 3;
/** Both stages of about a screenful. Whatever was scrolled past before those is forgotten. */
const MOST_UPCOMING = 8;
const SLOW_MILLISECONDS = 1000;
/** Typing is safe in the browser meanwhile, and a Check that follows it should go first. */
const DRAFT_MILLISECONDS = 200;
const WARM_UP = `#include <stdio.h>
int main(int n, char **v) { int sum = 0; while (n--) sum += *v[n]; printf("%d", sum); }`;
/** How the paths of the requests that grade an answer end. */
const GRADING = /\/(answer|judge|diagnose)$/;
/** In the order in which requests go. Only the first kind gets a lane opened for it. */
const [AWAITED, IN_SIGHT, OUT_OF_SIGHT, PREPARATORY] = [0, 1, 2, 3];

/** @param {string[]} parts Those of a request's URL after `/api`. */
export function pathOf(parts) {
    return parts.map(encodeURIComponent).join("/");
}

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
    /** @type {{ids: string[], stage: import("./messages.js").Stage}[]} What to prepare, the next one last. */
    upcoming = [];
    isPreparing = false;
    /** @type {Promise<boolean> | undefined} */
    persistence;

    /** @param {string} file */
    constructor(file) {
        this.file = file;
        this.lanes[0].start();
    }

    /** After a failure, the next call tries again. */
    download() {
        return (this.parts ??= download(this.file).catch((error) => {
            this.parts = null;
            throw error;
        }));
    }

    /**
     * @param {string} path
     * @param {string} [body]
     */
    async send(path, body) {
        const changesDraft = path === "draft" && Boolean(JSON.parse(body ?? "").change);
        if (changesDraft) await new Promise((resolve) => setTimeout(resolve, DRAFT_MILLISECONDS));
        const response = await this.enqueue({ kind: "api", path, body }, path);
        // The draft must then stay wherever else it is waiting.
        if (changesDraft && !this.database.isKept) throw new Unkept();
        // Otherwise a browser that is short of space may delete the progress.
        if (GRADING.test(path)) this.persistence ??= navigator.storage?.persist().catch(() => false);
        return response;
    }

    /**
     * A browser compiles each function of the engine when it is first called, for all lanes at once. So
     * another lane goes through the compiler while the first is still reading the course.
     */
    async warmUp() {
        const lane = new Lane();
        lane.start();
        const body = JSON.stringify({ files: [{ name: "warm.c", text: WARM_UP }], flags: "-O2", view: "data" });
        const work = /** @type {const} */ ({ kind: "api", path: "inspect", body });
        await this.download().then((parts) => lane.exchange({ work, changed: {}, base: 0, database: null }, parts)).catch(() => {});
        lane.retire();
    }

    /**
     * Puts a question's requests before all others.
     * @param {string[]} ids
     */
    attend(ids) {
        this.attended = pathOf(ids);
    }

    /**
     * While the learner thinks about a question, its programs are run in advance, one at a time.
     * @param {string[]} ids
     * @param {import("./messages.js").Stage} stage
     */
    async prepare(ids, stage) {
        const others = this.upcoming.filter((it) => pathOf(it.ids) !== pathOf(ids) || it.stage !== stage);
        this.upcoming = [...others, { ids, stage }].slice(-MOST_UPCOMING);
        if (this.isPreparing) return;
        this.isPreparing = true;
        while (this.upcoming.length > 0) {
            const verdicts = this.upcoming.filter((it) => it.stage === "verdict");
            const due = verdicts.length > 0 ? verdicts : this.upcoming;
            const next = due.find((it) => pathOf(it.ids) === this.attended) ?? due[due.length - 1];
            const [exercise, question] = next.ids;
            const response = await this.enqueue({ kind: "prepare", exercise, question, stage: next.stage }, pathOf(next.ids)).catch(() => null);
            if (response?.body !== "false") this.upcoming = this.upcoming.filter((it) => it !== next);
        }
        this.isPreparing = false;
    }

    /** An answer is about to come, and its verdict must not wait for an experiment. */
    stopExperiments() {
        this.upcoming = this.upcoming.filter((it) => it.stage === "verdict");
    }

    /**
     * @param {import("./messages.js").Work} work
     * @param {string} name
     * @returns {Promise<import("./messages.js").Response>}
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
        const question = name === "draft" ? JSON.parse(work.body ?? "").name : name;
        const isAsked = name !== "draft" && !name.endsWith("/draw") && (work.body !== undefined || !name.includes("/"));
        if (isAsked || question === this.attended) return AWAITED;
        const isInSight = this.upcoming.some(({ ids }) => [pathOf(ids), `${ids[0]}/draw`].includes(question));
        return isInSight || question.startsWith("playground") ? IN_SIGHT : OUT_OF_SIGHT;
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
            const helps = ahead.work.kind === "prepare" && GRADING.test(job.name) && job.name.replace(GRADING, "") === ahead.name;
            if (!ahead.isSlow || helps || this.urgency(job) !== AWAITED) return null;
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
