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
    /** @type {Set<string>} The questions that have a letter on its way. */
    sending = new Set();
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
        this.store(() => {
            const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
            this.letters = keys.map((key) => JSON.parse(localStorage[key]));
            this.letters.sort((one, other) => one.typed - other.typed);
        });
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

    sendAll() {
        for (const { question } of this.waiting) this.send(question);
    }

    /** @param {string} question */
    async send(question) {
        if (this.sending.has(question)) return;
        this.sending.add(question);
        for (let letter; (letter = this.waiting.find((it) => it.question === question)); ) {
            const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(letter) };
            const { status, text } = await request(`${this.url}/answers/${question}`, options);
            const fate = FATES[status] ?? "delayed";
            if (fate === "refused") this.refused.add(letter);
            else if (fate !== "delayed") this.remove(letter);
            this.report(letter, fate, text);
            if (fate === "delayed") await sleep(RETRY_MILLISECONDS);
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
