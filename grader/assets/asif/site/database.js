// The page's copy of a site's progress. If the browser refuses to store that, this is the only one.

import { SCOPE } from "../place.js";
import { collide, readRows } from "./rows.js";

/** @typedef {import("./rows.js").Row} Row */

/** What was asked is done, but only this page knows of it. */
export class Unkept extends Error {}

/** It sends `unkept` when the browser refuses. */
export class Database extends EventTarget {
    name = `${SCOPE}asif-progress`;
    /** @type {Map<string, Row>} */
    rows = new Map();
    /** The highest among them. */
    revision = 0;
    isKept = true;

    /** Takes in what any tab has written. */
    refresh() {
        return readRows(this.name, this.revision).then((rows) => this.takeStored(rows), () => this.giveUp());
    }

    /** @param {Row[]} rows */
    takeStored(rows) {
        for (const row of this.isKept ? rows : []) this.take(row);
    }

    /** @param {Row} row */
    take(row) {
        if (row.revision > (this.rows.get(row.name)?.revision ?? 0)) this.rows.set(row.name, row);
        this.revision = Math.max(this.revision, row.revision);
    }

    /** @param {number} revision */
    since(revision) {
        return [...this.rows.values()].filter((row) => row.revision > revision);
    }

    /**
     * As `writeRows`, but only in this page.
     * @param {import("./rows.js").Entries} writes
     * @param {number} base
     */
    writeUnkept(writes, base) {
        if (Object.keys(writes).length > 0 && collide(writes, this.since(base))) return false;
        for (const [name, text] of Object.entries(writes)) this.take({ name, text, revision: this.revision + 1 });
        return true;
    }

    giveUp() {
        if (!this.isKept) return;
        this.isKept = false;
        this.dispatchEvent(new Event("unkept"));
    }
}
