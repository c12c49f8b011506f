// Answers on their way to the server. Each waits in the browser's storage until the server has
// decided its fate, so it outlasts an outage, a reload and the deadline.

import { request, sleep } from "./network.js";

/**
 * @typedef {object} Letter
 * @property {string} question
 * @property {string} answer
 * @property {number} typed When, by the server's clock. It puts the letters of all pages in order.
 * @property {boolean} is_unchecked
 * @property {number} edition
 * @property {number | null} started When the sheet that it is meant for was started.
 */

/** @typedef {"saved" | "late" | "superseded" | "refused" | "delayed"} Fate */

/** @type {Record<number, Fate>} Any other status is worth another try. */
const FATES = { 204: "saved", 409: "late", 412: "superseded", 413: "refused", 422: "refused" };
const RETRY_MILLISECONDS = 1000;

export class Outbox {
    /** @type {Letter[]} Oldest first. */
    letters = [];
    /** @type {Set<Letter>} Those that the server will not take. They are kept until they are retyped. */
    refused = new Set();
    /** @type {WeakSet<Letter>} Those that another tab has left since this page was loaded. */
    foreign = new WeakSet();
    /** @type {Map<string, {since: number}>} The questions that have a letter on its way. */
    sending = new Map();
    canStore = true;

    /**
     * @param {string} url The quiz's.
     * @param {string} sheet Tells this student's sheet from others that the browser has seen.
     * @param {(letter: Letter, fate: Fate, reason: string) => void} report
     */
    constructor(url, sheet, report) {
        this.url = url;
        this.prefix = `asif-outbox-1 ${sheet} `;
        this.report = report;
        this.collect();
    }

    /** Takes up the stored letters that this page does not have, and returns them. */
    collect() {
        /** @type {Letter[]} */
        let found = [];
        this.store(() => {
            const known = this.letters.map((letter) => this.key(letter));
            const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix) && !known.includes(key));
            found = keys.map((key) => JSON.parse(localStorage[key]));
        });
        this.letters = [...this.letters, ...found].sort((one, other) => one.typed - other.typed);
        return found;
    }

    /** @param {string} question */
    newest(question) {
        return this.letters.filter((letter) => letter.question === question).pop();
    }

    get waiting() {
        return this.letters.filter((letter) => !this.refused.has(letter));
    }

    /**
     * @param {Letter} letter
     * @param {(older: Letter) => boolean} replaces Asked of the question's other letters.
     */
    put(letter, replaces) {
        this.store(() => localStorage.setItem(this.key(letter), JSON.stringify(letter)));
        for (const older of this.letters.filter((it) => it.question === letter.question)) {
            if (replaces(older) || this.refused.has(older)) this.remove(older);
        }
        this.letters.push(letter);
    }

    /** @param {number} patience After this many milliseconds, a request is taken for lost. */
    sendAll(patience = Infinity) {
        for (const letter of this.collect()) this.foreign.add(letter);
        for (const { question } of this.waiting) this.send(question, patience);
    }

    /** @param {string} question */
    async send(question, patience = Infinity) {
        const rival = this.sending.get(question);
        if (rival && Date.now() - rival.since < patience) return;
        const turn = { since: 0 };
        this.sending.set(question, turn);
        for (let letter; (letter = this.waiting.find((it) => it.question === question)); ) {
            turn.since = Date.now();
            const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(letter) };
            const { status, text } = await request(`${this.url}/answers/${question}`, options);
            if (this.sending.get(question) !== turn) return;
            const fate = FATES[status] ?? "delayed";
            if (fate === "refused") this.refused.add(letter);
            else if (fate !== "delayed") this.remove(letter);
            this.report(letter, fate, fate !== "delayed" || status === 404 || status === 500 ? text : "");
            if (fate === "delayed") await sleep(RETRY_MILLISECONDS);
            if (this.sending.get(question) !== turn) return;
        }
        this.sending.delete(question);
    }

    /** @param {Letter} letter */
    remove(letter) {
        this.letters = this.letters.filter((it) => it !== letter);
        this.store(() => localStorage.removeItem(this.key(letter)));
    }

    /** @param {Letter} letter */
    key({ question, typed }) {
        return `${this.prefix}${question} ${typed}`;
    }

    /**
     * A browser may be set to store nothing.
     * @param {() => void} work
     */
    store(work) {
        try {
            work();
        } catch {
            this.canStore = false;
        }
    }
}
