// A site's progress, in IndexedDB: named entries whose text only the engine understands.
//
// Each write gives its entry a new revision, higher than any before. So a page can ask for just what
// has changed since it last looked, whichever tab changed it.

import { SCOPE } from "../place.js";

/** @typedef {{name: string, text: string, revision: number}} Row */
/** @typedef {Record<string, string>} Entries */

const VERSION = 1;
/** Every request depends on this entry. */
const SEEDS = "seeds";

/** What was asked is done, but only this page knows of it. */
export class Unkept extends Error {}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function outcome(request) {
    return new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
    });
}

/** @type {Promise<IDBDatabase> | null} */
let connection = null;

function connect() {
    const opening = indexedDB.open(`${SCOPE}asif-progress`, VERSION);
    opening.onupgradeneeded = () => {
        const rows = opening.result.createObjectStore("entries", { keyPath: "revision", autoIncrement: true });
        rows.createIndex("name", "name", { unique: true });
    };
    opening.addEventListener("success", () => (opening.result.onversionchange = () => opening.result.close()));
    return outcome(opening);
}

/**
 * It is tried twice, because a phone drops the connection of a page that is out of sight.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(rows: IDBObjectStore) => Promise<T>} work
 */
function transaction(mode, work) {
    const attempt = async () => {
        const whole = (await (connection ??= connect())).transaction("entries", mode);
        const committed = new Promise((resolve, reject) => {
            whole.oncomplete = resolve;
            whole.onabort = () => reject(whole.error);
        });
        return (await Promise.all([work(whole.objectStore("entries")), committed]))[0];
    };
    return attempt().catch(() => {
        connection = null;
        return attempt();
    });
}

/** It sends `unkept` when the browser refuses. From then on the entries are only in this page. */
export class Database extends EventTarget {
    /** @type {Map<string, Row>} */
    rows = new Map();
    /** The highest among them. */
    revision = 0;
    isKept = true;

    /** Takes in what any tab has written. */
    async refresh() {
        if (!this.isKept) return;
        const known = this.revision;
        try {
            /** @type {Row[]} */
            const rows = await transaction("readonly", (rows) => outcome(rows.getAll(IDBKeyRange.lowerBound(known))));
            const wasCleared = known > 0 && rows.length === 0;
            if (wasCleared) this.giveUp();
            for (const row of this.isKept ? rows : []) this.take(row);
        } catch {
            this.giveUp();
        }
    }

    /** @param {Row} row */
    take(row) {
        if (row.revision > (this.rows.get(row.name)?.revision ?? 0)) this.rows.set(row.name, row);
        this.revision = Math.max(this.revision, row.revision);
    }

    /**
     * @param {number} revision
     * @returns {Entries}
     */
    since(revision) {
        const newer = [...this.rows.values()].filter((row) => row.revision > revision);
        return Object.fromEntries(newer.map((row) => [row.name, row.text]));
    }

    /**
     * Writes all of them or, if one has changed since the revision that they were made from, none.
     * @param {Entries} writes
     * @param {number} base
     * @returns {Promise<boolean>} Whether it did.
     */
    async write(writes, base) {
        if (Object.keys(writes).length === 0) return true;
        const collides = (/** @type {string} */ name) => name === SEEDS || name in writes;
        /** @param {IDBObjectStore} rows */
        const replace = async (rows) => {
            /** @type {Row[]} */
            const newer = await outcome(rows.getAll(IDBKeyRange.lowerBound(base, true)));
            if (newer.some((row) => collides(row.name))) return false;
            for (const [name, text] of Object.entries(writes)) {
                const earlier = await outcome(rows.index("name").getKey(name));
                if (earlier !== undefined) rows.delete(earlier);
                rows.add({ name, text });
            }
            return true;
        };
        if (this.isKept) {
            try {
                return await transaction("readwrite", replace);
            } catch {
                await this.refresh();
                this.giveUp();
            }
        }
        if (Object.keys(this.since(base)).some(collides)) return false;
        for (const [name, text] of Object.entries(writes)) this.take({ name, text, revision: this.revision + 1 });
        return true;
    }

    giveUp() {
        if (!this.isKept) return;
        this.isKept = false;
        this.dispatchEvent(new Event("unkept"));
    }
}
