// A student's page of one quiz. Every few seconds it asks what the server holds, so that it follows
// the student's other pages and the instructor's changes of time.

import { AnswerForm } from "./answer.js";
import { ServerClock } from "./clock.js";
import { contentOf, request, sleep } from "./network.js";
import { Outbox } from "./outbox.js";
import { notify } from "./refresh.js";

/**
 * @typedef {object} Snapshot
 * @property {number} now
 * @property {string} outline When this changes, the page must be loaded again.
 * @property {boolean} is_running
 * @property {number | null} deadline
 * @property {string} rules_html
 * @property {number} edition
 * @property {number | null} started
 * @property {number} revision
 * @property {Record<string, import("./answer.js").Held> | null} answers
 */

const POLL_MILLISECONDS = 3000;
const TICK_MILLISECONDS = 200;
const URGENT_MILLISECONDS = 120000;
/** From this long before the end, every keystroke is sent at once. */
const ENDING_MILLISECONDS = 8000;
/** Then, too, a save that has stalled for this long beyond the usual is sent again. */
const STALL_MILLISECONDS = 1000;
/** How long handing in may take before the student is told that it has not happened. */
const HANDING_IN_MILLISECONDS = 3000;
/** In the address of a page that was loaded again in the middle of handing in. */
const INTERRUPTED = "#not-handed-in";

export class Sitting {
    clock = new ServerClock();
    /** Why the server does not answer, or empty if it does. */
    trouble = "";
    /** @type {"no" | "trying" | "stopped"} */
    handingIn = "no";
    handingInSince = 0;
    isLeaving = false;
    /** @type {Promise<void> | null} */
    asking = null;

    /** @param {HTMLElement} element */
    constructor(element) {
        this.url = element.dataset.url ?? "";
        /** @type {Snapshot} */
        this.snapshot = JSON.parse(element.dataset.snapshot ?? "");
        this.outline = this.snapshot.outline;
        /** @type {number | null} That of the sheet, if every form shows what it holds. */
        this.revision = this.snapshot.revision;
        this.outbox = new Outbox(this.url, element.dataset.sheet ?? "", (letter, fate, reason) => {
            const isOwn = !this.outbox.foreign.has(letter);
            if (isOwn) this.forms.find((form) => form.name === letter.question)?.hear(letter, fate, reason);
            if (fate === "delayed" || (isOwn && fate !== "superseded" && fate !== "late")) return;
            this.revision = null;
            this.ask();
        });
        /** @type {AnswerForm[]} */
        this.forms = [...element.querySelectorAll("form")].filter((it) => it.matches(".answer")).map((it) => new AnswerForm(it, this));
    }

    get timeLeft() {
        const { deadline } = this.snapshot;
        return deadline === null ? Infinity : this.clock.timeLeft(deadline);
    }

    get isEnding() {
        return this.timeLeft < ENDING_MILLISECONDS;
    }

    get isCutOff() {
        return this.trouble !== "";
    }

    get isHeldUp() {
        return this.isCutOff || Date.now() - this.handingInSince > HANDING_IN_MILLISECONDS;
    }

    async start() {
        const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
        if (location.hash === INTERRUPTED && this.snapshot.is_running) this.handingIn = "stopped";
        history.replaceState(null, "", location.pathname);
        const origin = Date.now() - performance.now();
        this.clock.set(this.snapshot.now, origin + load.fetchStart, origin + load.responseEnd);
        for (const form of this.forms) if (this.snapshot.answers) form.start(this.snapshot.answers[form.name]);
        this.outbox.sendAll();
        document.getElementById("submit")?.addEventListener("submit", (event) => {
            event.preventDefault();
            this.handIn();
        });
        addEventListener("beforeunload", (event) => {
            this.outbox.sendAll();
            if (!this.isLeaving && this.outbox.waiting.length > 0) event.preventDefault();
        });
        document.addEventListener("visibilitychange", () => (document.hidden ? this.outbox.sendAll() : this.ask()));
        addEventListener("online", () => this.ask());
        setInterval(() => {
            const patience = STALL_MILLISECONDS + 2 * this.clock.roundTrip;
            if (this.isEnding && this.timeLeft > -patience) this.outbox.sendAll(patience);
            this.show();
        }, TICK_MILLISECONDS);
        this.show();
        for (;;) {
            this.outbox.sendAll();
            if (this.snapshot.is_running || !document.hidden) await this.ask();
            await sleep(this.timeLeft <= 0 ? POLL_MILLISECONDS / 4 : POLL_MILLISECONDS);
        }
    }

    /** One request at a time, so that an old snapshot never follows a newer. */
    ask() {
        return (this.asking ??= this.fetchSnapshot().finally(() => (this.asking = null)));
    }

    async fetchSnapshot() {
        const [sent, events] = [Date.now(), this.forms.map((form) => form.events)];
        const reply = await request(`${this.url}/state${this.revision === null ? "" : `?revision=${this.revision}`}`);
        /** @type {Snapshot | null} */
        const snapshot = contentOf(reply);
        this.trouble = snapshot ? "" : reply.status === 404 ? "This link no longer works." : "The server cannot be reached.";
        if (!snapshot) return this.show();
        this.clock.set(snapshot.now, sent, Date.now());
        if (snapshot.outline !== this.outline) return this.follow(snapshot);
        const rules = document.getElementById("rules");
        if (rules && snapshot.rules_html !== this.snapshot.rules_html) rules.innerHTML = snapshot.rules_html;
        this.snapshot = snapshot;
        const { answers } = snapshot;
        if (answers) {
            const still = this.forms.filter((form, index) => form.events === events[index]);
            const idle = still.filter((form) => !form.letter);
            const isBusy = still.length < this.forms.length || this.outbox.waiting.length > 0;
            for (const form of idle) form.adopt(answers[form.name]);
            this.revision = isBusy ? null : snapshot.revision;
        }
        this.show();
    }

    /**
     * Loads the page again, once the answers are out and somebody is there to see it.
     * @param {Snapshot} snapshot
     */
    follow(snapshot) {
        if (this.snapshot.is_running) this.snapshot.deadline = snapshot.is_running ? snapshot.deadline : 0;
        this.outbox.sendAll();
        this.show();
        if (this.outbox.waiting.length > 0 || document.hidden || this.isLeaving) return;
        // What has happened is told at the top.
        if (!snapshot.is_running) scrollTo(0, 0);
        if (snapshot.is_running && this.handingIn === "trying") history.replaceState(null, "", INTERRUPTED);
        this.isLeaving = true;
        location.reload();
    }

    /** Hands in exactly what the page showed when the student agreed to it, or nothing. */
    async handIn() {
        if (this.handingIn === "trying") return;
        const open = this.forms.filter((form) => !form.isAnswered).length + this.outbox.letters.length - this.outbox.waiting.length;
        const warning = open > 0 ? `Questions with no answer, or one that cannot be saved: ${open}. ` : "";
        if (!confirm(`${warning}Hand in? You cannot change anything afterwards.`)) return;
        const agreed = this.forms.map((form) => form.text);
        const isAsAgreed = () => this.forms.every((form, index) => form.isSpent || form.text === agreed[index]);
        this.handingIn = "trying";
        this.handingInSince = Date.now();
        while (isAsAgreed() && !this.isLeaving) {
            this.outbox.sendAll();
            await this.ask();
            if (isAsAgreed() && !this.isCutOff && this.revision !== null && this.outbox.waiting.length === 0) {
                const { status } = await request(`${this.url}/submit?revision=${this.revision}`, { method: "POST" });
                if (status === 303) await this.ask();
            }
            await sleep(this.isHeldUp ? POLL_MILLISECONDS / 2 : TICK_MILLISECONDS);
        }
        if (!this.isLeaving) this.handingIn = "stopped";
        this.show();
    }

    show() {
        const [progress, timer] = ["progress", "timer"].map((id) => document.getElementById(id));
        const { timeLeft, forms } = this;
        for (const form of forms) form.lock(timeLeft <= 0);
        if (progress && forms.length > 0) {
            const answered = forms.filter((form) => form.isAnswered).length;
            const isStuck = forms.some((form) => form.letter && form.status.querySelector(".asif-incorrect"));
            const text = `${answered} of ${forms.length} answered${isStuck ? "; some not saved" : ""}`;
            if (progress.textContent !== text) progress.textContent = text;
            progress.classList.toggle("urgent", isStuck);
        }
        if (timer) {
            timer.textContent = timeLeft === Infinity ? "" : timeLeft > 0 ? spelled(timeLeft) : "Time is up";
            timer.classList.toggle("urgent", timeLeft <= URGENT_MILLISECONDS);
        }
        notify(this.notice());
    }

    notice() {
        const sentences = [];
        if (this.handingIn === "stopped") sentences.push("Not handed in, because the quiz or an answer has changed. Look it over, and hand in again.");
        if (this.handingIn === "trying") sentences.push(this.isHeldUp ? "Not handed in yet; this page keeps trying." : "Handing in…");
        if (this.isCutOff) sentences.push(this.trouble);
        if (this.isCutOff && this.outbox.waiting.length > 0) {
            sentences.push(this.outbox.canStore ? "Your answers wait in this browser, and go as soon as they can." : "Do not leave this page: your answers are only here.");
            if (this.timeLeft <= 0) sentences.push("They will be late, so tell your instructor, who can accept them.");
        }
        return sentences.join(" ");
    }
}

/** @param {number} milliseconds It is rounded down. */
function spelled(milliseconds) {
    const left = Math.floor(milliseconds / 1000);
    const [days, hours, minutes] = [Math.floor(left / 86400), Math.floor(left / 3600) % 24, Math.floor(left / 60) % 60];
    if (days > 0) return `${days} d ${hours} h left`;
    return hours > 0 ? `${hours} h ${minutes} min left` : `${minutes} min ${left % 60} s left`;
}
