// A site's progress, in IndexedDB: named entries whose text only the engine understands. Pages and
// workers both use this.
//
// Each write gives its entry a new revision, higher than any before. So a reader can ask for just what
// has changed since it last looked, whichever tab changed it.

/** @typedef {{name: string, text: string, revision: number}} Row */
/** @typedef {Record<string, string>} Entries */

const VERSION = 1;
/** Every request depends on this entry. */
const SEEDS = "seeds";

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

/** @param {string} database */
function connect(database) {
    const opening = indexedDB.open(database, VERSION);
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
 * @param {string} database
 * @param {IDBTransactionMode} mode
 * @param {(rows: IDBObjectStore) => Promise<T>} work
 */
function transaction(database, mode, work) {
    const attempt = async () => {
        const whole = (await (connection ??= connect(database))).transaction("entries", mode);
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

/**
 * What any tab has written since the revision `known`. It fails if the browser refuses, or has cleared the rest.
 * @param {string} database
 * @param {number} known
 */
export async function readRows(database, known) {
    /** @type {Row[]} */
    const rows = await transaction(database, "readonly", (rows) => outcome(rows.getAll(IDBKeyRange.lowerBound(known))));
    if (known > 0 && rows.length === 0) throw new Error("the progress has been cleared");
    return rows.filter((row) => row.revision > known);
}

/** @param {Row[]} rows */
export function entriesOf(rows) {
    return Object.fromEntries(rows.map((row) => [row.name, row.text]));
}

/**
 * Whether `writes` were made without knowing of rows that bear on them.
 * @param {Entries} writes
 * @param {Row[]} newer
 */
export function collide(writes, newer) {
    return newer.some(({ name }) => name === SEEDS || name in writes);
}

/**
 * Writes all of them or, if one has changed since the revision that they were made from, none.
 * @param {string} database
 * @param {Entries} writes
 * @param {number} base
 * @returns {Promise<boolean>} Whether it did.
 */
export async function writeRows(database, writes, base) {
    if (Object.keys(writes).length === 0) return true;
    return transaction(database, "readwrite", async (rows) => {
        if (collide(writes, await outcome(rows.getAll(IDBKeyRange.lowerBound(base, true))))) return false;
        for (const [name, text] of Object.entries(writes)) {
            const earlier = await outcome(rows.index("name").getKey(name));
            if (earlier !== undefined) rows.delete(earlier);
            rows.add({ name, text });
        }
        return true;
    });
}
