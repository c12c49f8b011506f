// One worker with the engine in it, which does one request at a time and can be stopped at any moment.

import { entriesOf } from "./rows.js";

/** @typedef {import("./messages.js").Work} Work */

/** A program's own time is counted in steps, so only the compiler can go on for this long. */
const MOST_SECONDS = 120;
/** A module never gives memory back, so one that has taken more is replaced. */
const MOST_KEPT_BYTES = 256 << 20;
const NOT_GRADED = "Nothing was graded, and what you typed is still here.";
const UNSTARTED = `The grader could not start: the network is down, or the site has changed. Reload the page. ${NOT_GRADED}`;

export class Lane {
    /** @type {Worker | null} */
    worker = null;
    hasEngine = false;
    /** The latest revision of the progress that its engine has been sent. */
    revision = 0;
    /** @type {(error: Error) => void} Ends the request that is under way. */
    fail = () => {};

    start() {
        this.worker ??= new Worker(new URL("../../workers/engine.js", import.meta.url), { type: "module" });
        this.worker.onerror = () => {
            this.retire();
            this.fail(new Error(UNSTARTED));
        };
        return this.worker;
    }

    /**
     * What the engine writes is stored before the response is given.
     * @param {Work} work
     * @param {import("./download.js").Parts} parts
     * @param {import("./database.js").Database} database
     */
    async carryOut(work, parts, database) {
        for (;;) {
            const [changed, base] = [entriesOf(database.since(this.revision)), database.revision];
            const order = { work, changed, base, database: database.isKept ? database.name : null };
            const { outcome, response, rows } = await this.exchange(order, parts);
            database.takeStored(rows);
            if (outcome === "refused") database.giveUp();
            else if (this.hasEngine) this.revision = base;
            if (response && (database.isKept || database.writeUnkept(response.writes, base))) return response;
        }
    }

    /**
     * @param {import("./messages.js").Order} order
     * @param {import("./download.js").Parts} parts
     * @returns {Promise<import("./messages.js").Report>}
     */
    exchange(order, parts) {
        const message = this.hasEngine ? order : { ...order, parts };
        const worker = this.start();
        this.hasEngine = true;
        return new Promise((resolve, reject) => {
            const overdue = new Error(`That took over ${MOST_SECONDS} seconds here, and was stopped. ${NOT_GRADED}`);
            const watch = setTimeout(() => this.fail(overdue), MOST_SECONDS * 1000);
            const finish = () => {
                clearTimeout(watch);
                this.fail = () => {};
            };
            this.fail = (error) => {
                finish();
                this.retire();
                reject(error);
            };
            worker.onmessage = ({ data: { report, bytes, trouble } }) => {
                if (trouble) return this.fail(new Error(`${trouble} ${NOT_GRADED}`));
                finish();
                if (bytes > MOST_KEPT_BYTES) this.retire();
                resolve(report);
            };
            worker.postMessage(message);
        });
    }

    retire() {
        if (this.worker) this.worker.onmessage = this.worker.onerror = null;
        this.worker?.terminate();
        [this.worker, this.hasEngine, this.revision] = [null, false, 0];
    }
}
