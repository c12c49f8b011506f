// One question of an exercise: its form, its hints, its verdict and its evidence.

import { colourBlocks } from "./colour.js";
import { inspect } from "./dialog.js";
import { all, complain, fill, find, make } from "./dom.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { showText, textOf } from "./fields.js";
import { Outage } from "./outage.js";
import { onReturn } from "./page.js";
import { IS_CLASS } from "./place.js";
import { Latest, ask, engine, whenBack } from "./server.js";
import { respellTimes } from "./times.js";
import { Versions } from "./versions.js";

/**
 * @typedef {object} Update
 * @property {string} seed That of the variant which it is about.
 * @property {"correct" | "incorrect" | "invalid" | null} verdict
 * @property {keyof typeof STATE_LABELS} state
 * @property {string | null} answer The learner's answer on record.
 * @property {number} hints_left
 * @property {boolean} may_inspect
 * @property {boolean} may_reveal
 * @property {string} account_html In a class, what the question counts for.
 * @property {string} hints_html
 * @property {string} verdict_html
 * @property {string} result_html
 */

/** @typedef {"recall" | "answer" | "hint" | "reveal"} Action */

const STATE_LABELS = { new: "", missed: "Try again", revealed: "Revealed", solved: "✓ Solved" };
/** The same answer again within this time is a slip of the finger, and no attempt. */
const ECHO_MILLISECONDS = 1000;
const SLOW_MILLISECONDS = 1000;
/** A phone takes a while to lay out so many characters of evidence, so the verdict is painted first. */
const LONG_RESULT = 20_000;
const OTHER_NUMBERS = "Your numbers for this exercise have changed since this page was opened. Reload it.";

/**
 * What of an update can change while the page is out of sight.
 * @param {Update | null} update
 */
function recordOf(update) {
    return JSON.stringify([update?.seed, update?.state, update?.answer, update?.hints_left, update?.may_reveal, update?.account_html]);
}

export class Question {
    /** @type {Update | null} */
    update = null;
    /** The verdict, and the answer that it is about. */
    judged = { html: "", answer: /** @type {string | null} */ (null), isCorrect: false };
    /** What the place of the verdict holds. */
    said = "";
    lastSent = { answer: "", until: 0 };
    /** The text that was last graded, whose undefined behaviour is marked too. */
    graded = /** @type {string | null} */ (null);
    annotations = new Latest();
    /** Requests go one at a time, so that replies cannot overtake each other. */
    queue = Promise.resolve();

    /**
     * @param {HTMLElement} exercise
     * @param {HTMLElement} element
     */
    constructor(exercise, element) {
        this.exercise = exercise;
        this.element = element;
        this.ids = [exercise.dataset.exercise ?? "", element.dataset.question ?? ""];
        this.form = /** @type {HTMLFormElement} */ (find(element, "form"));
        this.fields = /** @type {HTMLInputElement[]} */ (all(this.form, "[name=answer]"));
        this.verdict = find(element, ".asif-verdict");
        this.account = make("p", "asif-account");
        if (IS_CLASS) this.form.before(this.account);
        const [editor] = all(element, ".asif-editor");
        this.original = editor?.dataset.original ?? "";
        this.editor = editor ? new Editor(editor, { paused: () => this.annotate() }) : null;
        this.editor?.show(this.original);
        /** @type {Draft} */
        this.draft = new Draft(this.ids.join("/"), (isReplaced) => {
            if (isReplaced) this.restore();
            this.versions.show();
        });
        this.versions = new Versions(this.draft, {
            work: () => (this.answer === this.original ? null : this.answer),
            restore: (text) => {
                this.draft.keep(text);
                this.restore();
            },
        });
        const buttons = find(this.form, ".asif-buttons");
        buttons.append(...this.versions.elements);
        // Notes come and go a moment after typing stops, just as the pointer is on its way to Check.
        if (this.editor) buttons.after(this.editor.list);
    }

    get answer() {
        return textOf(this.fields);
    }

    /** @param {string} action */
    button(action) {
        return find(this.form, `[data-action=${action}]`);
    }

    /** It is done when the question shows what is on record. */
    start() {
        const isTypedAlready = this.answer !== this.original;
        if (isTypedAlready) this.draft.keep(this.answer);
        this.form.addEventListener("input", () => {
            this.draft.keep(this.answer);
            this.showVerdict();
        });
        this.form.addEventListener("submit", (event) => {
            event.preventDefault();
            this.check();
        });
        this.form.addEventListener("reset", (event) => {
            event.preventDefault();
            this.versions.setAside();
            this.editor?.retype(this.original);
        });
        this.form.addEventListener("keydown", (event) => {
            if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
                event.preventDefault();
                this.check();
            }
        });
        this.button("hint").addEventListener("click", () => this.send("hint"));
        this.button("reveal").addEventListener("click", () => this.send("reveal"));
        this.button("inspect").addEventListener("click", () => this.inspect());
        onReturn(() => this.send("recall"));
        this.queue = this.draft.start();
        return this.send("recall");
    }

    async check() {
        const { answer, lastSent } = this;
        if (answer === lastSent.answer && Date.now() < lastSent.until) return;
        const sent = (this.lastSent = { answer, until: Infinity });
        // What it waits behind may be slow too, as when a site's engine is still on its way.
        const slow = setTimeout(() => this.say("<p>Still checking…</p>"), SLOW_MILLISECONDS);
        await this.send("answer");
        clearTimeout(slow);
        sent.until = this.judged.answer === answer ? Date.now() + ECHO_MILLISECONDS : 0;
    }

    /** @param {Action} action */
    send(action) {
        const { answer, ids } = this;
        const { seed } = this.exercise.dataset;
        const { digest } = this.exercise.parentElement?.dataset ?? {};
        // A diagnosis takes many runs. On a phone, the verdict should not wait for them.
        const isBrief = action === "answer" && Boolean(engine) && !this.editor;
        return this.enqueue(async () => {
            // Recalling runs the answer on record again, and a class shares its server.
            const mayBeCurrent = action === "recall" && IS_CLASS && this.update;
            if (mayBeCurrent && recordOf(await ask([...ids, "standing"], {})) === recordOf(this.update)) return;
            /** @type {Update} */
            const update = await (action === "recall" ? ask(ids) : ask([...ids, isBrief ? "judge" : action], { answer, seed, digest }));
            if (seed !== undefined && seed !== update.seed) throw new Error(OTHER_NUMBERS);
            if (action === "recall" && recordOf(update) === recordOf(this.update)) return;
            this.update = update;
            const isGraded = update.verdict === "correct" || update.verdict === "incorrect";
            // The record now has it. A rewrite is worked on further, so its draft stays.
            if (this.answer.trim() === update.answer?.trim() && !this.editor) this.draft.retire();
            this.show(action, update, answer);
            if (isGraded) this.graded = answer;
            if (isGraded) this.element.dispatchEvent(new Event("asif-graded", { bubbles: true }));
            if (action !== "hint") await this.showResult(update);
            if (action === "answer") this.annotate();
            if (isBrief && update.verdict === "incorrect") await this.diagnose(answer);
        });
    }

    /** @param {string} answer It has just been found wrong. */
    async diagnose(answer) {
        this.showVerdict();
        /** @type {Update} */
        const update = await ask([...this.ids, "diagnose"], { answer });
        if (!update.verdict) return;
        this.show("answer", update, answer);
        await this.showResult(update);
    }

    inspect() {
        this.enqueue(async () => {
            const request = await ask([...this.ids, "program"], { answer: this.answer });
            if (document.querySelector(".asif-dialog[open]")) return;
            inspect(request, find(this.exercise, ".asif-title").innerText, this.ids.join("/"));
        });
    }

    /** @param {() => Promise<void>} work */
    enqueue(work) {
        return (this.queue = this.queue.then(async () => {
            this.form.setAttribute("aria-busy", "true");
            try {
                await work();
                this.showVerdict();
            } catch (error) {
                complain(this.verdict, error);
                this.said = "trouble";
                if (error instanceof Outage) whenBack(this, () => this.send("recall"));
            }
            this.form.removeAttribute("aria-busy");
        }));
    }

    /** Marks the editor's lines. If the server is gone, the next Check will say so. */
    annotate() {
        const { editor, answer } = this;
        if (!editor) return;
        const kind = answer === this.graded ? "faults" : "notes";
        this.annotations.run(async () => {
            const notes = await ask([...this.ids, kind], { answer }).catch(() => []);
            if (answer === this.answer) editor.annotate(notes);
        });
    }

    /**
     * @param {Action} action
     * @param {Update} update
     * @param {string} sent
     */
    show(action, update, sent) {
        const hints = find(this.element, ".asif-hints");
        if (action === "hint" || action === "recall") fill(hints, update.hints_html);
        if (action !== "hint") {
            const onRecord = update.state === "revealed" ? null : update.answer;
            const isCorrect = update.verdict ? update.verdict === "correct" : update.state === "solved";
            this.judged = { html: update.verdict_html, answer: action === "answer" ? sent : onRecord, isCorrect };
        }
        if (action === "recall" && this.draft.text === null) this.restore();

        const isOpen = update.state === "new" || update.state === "missed";
        this.offer("hint", isOpen && update.hints_left > 0);
        this.offer("reveal", update.may_reveal);
        this.offer("inspect", update.may_inspect);
        this.button("hint").textContent = hints.hasChildNodes() ? "Another hint" : "Hint";
        fill(this.account, update.account_html);
        respellTimes(this.account);
        this.element.dataset.state = update.state;
        find(this.element, ".asif-state").textContent = STATE_LABELS[update.state];
        const count = (/** @type {string} */ selector) => all(this.exercise, selector).length;
        const score = `${count("[data-state=solved]")} of ${count("[data-question]")} solved`;
        find(this.exercise, ".asif-score").textContent = score;
    }

    /** @param {Update} update */
    async showResult({ verdict, result_html }) {
        if (verdict === "invalid" && !result_html) return;
        if (verdict && result_html.length > LONG_RESULT) {
            this.showVerdict();
            await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        }
        const result = find(this.element, ".asif-result");
        fill(result, result_html);
        colourBlocks(result);
    }

    /** A verdict never seems to be about other text than was graded. */
    showVerdict() {
        const { html, answer, isCorrect } = this.judged;
        if (answer === null || answer.trim() === this.answer.trim()) return this.say(html);
        const note = (/** @type {string} */ text) => make("p", "asif-form-note", `This is not checked yet. ${text}`).outerHTML;
        this.say(isCorrect ? note("Your earlier answer was right.") : note("Of your earlier answer:") + html);
    }

    /** @param {string} html Saying the same again would have a screen reader repeat it. */
    say(html) {
        if (html !== this.said) fill(this.verdict, html);
        this.said = html;
    }

    /**
     * Shows or hides a button, without letting the keyboard's focus vanish with it.
     * @param {string} action
     * @param {boolean} isOffered
     */
    offer(action, isOffered) {
        const button = this.button(action);
        if (!isOffered && document.activeElement === button) this.fields[0].focus();
        button.hidden = !isOffered;
    }

    /** Fills the form with the draft, or else the answer on record. */
    restore() {
        const answer = this.draft.text ?? this.update?.answer ?? this.original;
        if (answer !== this.answer && this.editor) {
            this.editor.show(answer);
            this.annotate();
        } else if (answer !== this.answer) {
            showText(this.fields, answer);
        }
        if (this.said !== "trouble") this.showVerdict();
    }
}
