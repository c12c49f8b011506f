// One question of a running quiz: its fields, and the line under them that says how they stand.

import { showText, textOf } from "../asif/fields.js";
import { contentOf, request, sleep } from "./network.js";

/**
 * What the server holds.
 * @typedef {object} Held
 * @property {string} text
 * @property {number} typed
 * @property {boolean} is_unchecked
 */

/** An answer is sent when typing pauses, or after the longer time if it never does. */
const PAUSE_MILLISECONDS = 600;
const LONGEST_WAIT_MILLISECONDS = 2000;
const RETRY_MILLISECONDS = 1500;

export class AnswerForm {
    /** @type {Held} */
    held = { text: "", typed: 0, is_unchecked: false };
    /** Counts what has happened here, so that a reply that set out before it is known to be stale. */
    events = 0;
    stamp = 0;
    timer = 0;
    /** @type {number | null} */
    unsentSince = null;
    wasChecked = false;
    isSpent = false;

    /**
     * @param {HTMLFormElement} form
     * @param {import("./sitting.js").Sitting} sitting
     */
    constructor(form, sitting) {
        this.form = form;
        this.sitting = sitting;
        this.name = form.dataset.name ?? "";
        this.isImmediate = "immediate" in form.dataset;
        this.fields = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name=answer]")]);
        this.status = /** @type {HTMLElement} */ (form.querySelector(".status"));
        this.aside = form.appendChild(Object.assign(document.createElement("p"), { className: "note replaced" }));
    }

    /** @param {Held} held */
    start(held) {
        this.held = held;
        const isTypedAlready = this.fields.some((it) => it.checked !== it.defaultChecked || it.value !== it.defaultValue);
        if (isTypedAlready) this.post("soon");
        else if (this.letter) this.text = this.letter.answer;
        if (this.letter) this.say("Saving…");
        else if (this.isAnswered) this.describe();
        this.form.addEventListener("input", () => this.post("soon"));
        this.form.addEventListener("submit", (event) => {
            event.preventDefault();
            this.post("now");
        });
        this.form.addEventListener("keydown", (event) => {
            if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
            event.preventDefault();
            this.post("now");
        });
    }

    get text() {
        return textOf(this.fields);
    }

    set text(text) {
        showText(this.fields, text);
    }

    /** What was typed here last, if the server does not have it. */
    get letter() {
        return this.sitting.outbox.newest(this.name);
    }

    get isAnswered() {
        return this.wasChecked || (this.letter?.answer ?? this.held.text).trim() !== "";
    }

    /**
     * With immediate feedback, an attempt is spent only when the student asks for it.
     * @param {"now" | "soon"} when
     */
    post(when) {
        const { outbox, clock, snapshot } = this.sitting;
        this.events += 1;
        this.stamp = Math.round(Math.max(clock.now, this.stamp + 1, this.held.typed + 1, (this.letter?.typed ?? 0) + 1));
        const is_unchecked = this.isImmediate && when === "soon";
        const letter = { question: this.name, answer: this.text, typed: this.stamp, is_unchecked, edition: snapshot.edition, started: snapshot.started };
        outbox.put(letter, (older) => older.is_unchecked || !this.isImmediate);
        this.aside.replaceChildren();
        if (!this.sitting.isCutOff) this.say(when === "now" ? "Saving…" : "Not saved yet.");
        else this.sayDelayed();

        this.unsentSince ??= Date.now();
        const latest = this.unsentSince + LONGEST_WAIT_MILLISECONDS - Date.now();
        const wait = when === "now" || this.sitting.isEnding ? 0 : Math.min(PAUSE_MILLISECONDS, latest);
        clearTimeout(this.timer);
        this.timer = setTimeout(() => {
            this.unsentSince = null;
            outbox.send(this.name);
        }, wait);
    }

    /**
     * @param {import("./outbox.js").Letter} letter
     * @param {import("./outbox.js").Fate} fate
     * @param {string} reason
     */
    hear({ answer, typed, is_unchecked }, fate, reason) {
        if (fate === "delayed") return this.sayDelayed(reason);
        this.events += 1;
        // If it was superseded, the next snapshot differs from this and so replaces it.
        if (fate === "saved" || fate === "superseded") this.held = { text: answer, typed, is_unchecked };
        if (this.letter && this.letter.typed !== typed) return;
        if (fate === "saved") this.describe();
        else this.say(`Not saved. ${reason}`, "asif-incorrect");
    }

    /**
     * Shows what the server holds.
     * @param {Held} held
     */
    adopt(held) {
        const [was, shown] = [this.held, this.text];
        const isCleared = this.isImmediate && was.typed === held.typed && was.text.trim() === "";
        if (isCleared) return;
        this.held = held;
        const isSame = was.text.trim() === held.text.trim();
        if (isSame && was.is_unchecked === held.is_unchecked && was.typed === held.typed) return;
        if (!isSame) {
            this.text = held.text || (this.form.dataset.blank ?? "");
            if (was.text.trim() !== "") this.offer(shown);
        }
        this.events += 1;
        this.describe();
    }

    /** @param {string} replaced */
    offer(replaced) {
        const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Put back what was here" });
        button.addEventListener("click", () => {
            this.text = replaced;
            this.post("soon");
        });
        this.aside.replaceChildren("This is your newer answer, from another page. ", button);
    }

    /** A verdict is shown only under the answer that earned it. */
    async describe() {
        const { events, held } = this;
        const isBlank = held.text.trim() === "";
        if (this.isImmediate && (isBlank || held.is_unchecked)) this.say(isBlank ? "Nothing to check." : "Saved, but not checked yet.");
        else this.say(isBlank ? "No answer is saved." : "Saved. Looking at it…");
        for (let tries = 1; events === this.events; tries++) {
            const reply = await request(this.form.dataset.url ?? "");
            const told = contentOf(reply);
            if (events !== this.events) return;
            if (told) return this.show(told);
            if (reply.status === 500 && !isBlank) this.say(`Saved. ${reply.text}`, "asif-invalid");
            await sleep(RETRY_MILLISECONDS * (reply.status === 500 ? tries : 1));
        }
    }

    /** @param {{answer: string | null, attempts_left: number | null, html: string}} told */
    show(told) {
        this.wasChecked = this.isImmediate && told.answer !== null;
        this.isSpent = told.attempts_left === 0;
        if (this.isSpent && told.answer !== null) this.text = told.answer;
        if (this.isSpent || told.answer === this.held.text) this.status.innerHTML = told.html;
        this.sitting.show();
    }

    /** @param {boolean} isOver */
    lock(isOver) {
        for (const field of this.form.elements) field.toggleAttribute("disabled", isOver || this.isSpent);
    }

    /** @param {string} reason The server's, if it gave one. */
    sayDelayed(reason = "") {
        const kept = this.sitting.outbox.canStore ? "It is kept in this browser" : "Do not leave this page";
        this.say(`Not saved yet. ${reason || "The server cannot be reached."} ${kept}. Trying again…`, "asif-incorrect");
    }

    /** @param {string} text */
    say(text, className = "saved") {
        if (this.status.textContent === text) return;
        this.status.replaceChildren(Object.assign(document.createElement("p"), { className, textContent: text }));
        this.sitting.show();
    }
}
