// One worker with the engine in it, which does one request at a time and can be stopped at any moment.

/** @typedef {{kind: "api", path: string, body?: string} | {kind: "prepare", exercise: string, question: string}} Work */
/** @typedef {{status: number, body: string, writes: import("./database.js").Entries}} Response */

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
        this.worker ??= new Worker(new URL("../../workers/engine.js", import.meta.url));
        this.worker.onerror = () => {
            this.retire();
            this.fail(new Error(UNSTARTED));
        };
        return this.worker;
    }

    /**
     * Stores what the engine writes before it gives the response.
     * @param {Work} work
     * @param {import("./download.js").Parts} parts
     * @param {import("./database.js").Database} database
     */
    async carryOut(work, parts, database) {
        for (;;) {
            await database.refresh();
            const [changed, base] = [database.since(this.revision), database.revision];
            this.revision = base;
            // A seed that cannot be kept would give other numbers on every visit.
            const seed = database.isKept ? crypto.getRandomValues(new Uint32Array(1))[0] >>> 1 : 0;
            const request = JSON.stringify({ work, changed, seed, now: Math.floor(Date.now() / 1000) });
            const response = await this.exchange(request, parts);
            if (await database.write(response.writes, base)) return response;
        }
    }

    /**
     * @param {string} request
     * @param {import("./download.js").Parts} parts
     * @returns {Promise<Response>}
     */
    exchange(request, parts) {
        const message = this.hasEngine ? { request } : { request, ...parts };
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
            worker.onmessage = ({ data: { response, bytes, trouble } }) => {
                if (trouble) return this.fail(new Error(`${trouble} ${NOT_GRADED}`));
                finish();
                if (bytes > MOST_KEPT_BYTES) this.retire();
                resolve(JSON.parse(response));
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
