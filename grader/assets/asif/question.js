// One question of an exercise: its form, its hints, its verdict and its evidence.

import { colourBlocks } from "./colour.js";
import { inspect } from "./dialog.js";
import { all, complain, fill, find } from "./dom.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { Latest, ask } from "./server.js";

/**
 * @typedef {object} Update
 * @property {"correct" | "incorrect" | "invalid" | null} verdict
 * @property {keyof typeof STATE_LABELS} state
 * @property {string | null} answer The learner's answer on record.
 * @property {number} hints_left
 * @property {boolean} may_inspect
 * @property {string} hints_html
 * @property {string} verdict_html
 * @property {string} result_html
 */

/** @typedef {"recall" | "answer" | "hint" | "reveal"} Action */

const STATE_LABELS = { new: "", missed: "Try again", revealed: "Revealed", solved: "✓ Solved" };

export class Question {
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
        this.draft = new Draft(this.ids.join("/"));
        const [editor] = all(element, ".asif-editor");
        this.editor = editor ? new Editor(editor, { paused: () => this.annotate("notes") }) : null;
        this.annotations = new Latest();
        /** Requests go one at a time, so that replies cannot overtake each other. */
        this.queue = Promise.resolve();
    }

    get answer() {
        return new FormData(this.form).getAll("answer").join(", ");
    }

    /** @param {string} action */
    button(action) {
        return find(this.form, `[data-action=${action}]`);
    }

    start() {
        const draft = this.draft.read();
        if (draft !== null) this.restore(draft);
        this.form.addEventListener("input", () => this.draft.keep(this.answer));
        this.form.addEventListener("submit", (event) => {
            event.preventDefault();
            this.send("answer");
        });
        this.form.addEventListener("reset", (event) => {
            event.preventDefault();
            this.editor?.retype(this.editor.area.defaultValue);
        });
        this.form.addEventListener("keydown", (event) => {
            if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
                event.preventDefault();
                this.send("answer");
            }
        });
        this.button("hint").addEventListener("click", () => this.send("hint"));
        this.button("reveal").addEventListener("click", () => this.send("reveal"));
        this.button("inspect").addEventListener("click", () => this.inspect());
        this.send("recall");
    }

    /** @param {Action} action */
    send(action) {
        const { answer, ids } = this;
        this.enqueue(async () => {
            const update = await (action === "recall" ? ask(ids) : ask([...ids, action], { answer }));
            this.show(action, update);
            const isGraded = update.verdict === "correct" || update.verdict === "incorrect";
            // The record now has it. A rewrite is worked on further, so its draft stays.
            if (isGraded && !this.editor && answer === this.answer) this.draft.keep(null);
            if (action === "answer") this.annotate(isGraded ? "faults" : "notes");
            else if (action === "recall" && this.draft.read() !== null) this.annotate("notes");
        });
    }

    inspect() {
        this.enqueue(async () => {
            const request = await ask([...this.ids, "program"], { answer: this.answer });
            inspect(request, find(this.exercise, ".asif-title").innerText, this.ids.join("/"));
        });
    }

    /** @param {() => Promise<void>} work */
    enqueue(work) {
        this.queue = this.queue.then(async () => {
            this.form.setAttribute("aria-busy", "true");
            await work().catch((error) => complain(this.verdict, error));
            this.form.removeAttribute("aria-busy");
        });
    }

    /**
     * Marks the editor's lines. If the server is gone, the next Check will say so.
     * @param {"notes" | "faults"} kind
     */
    annotate(kind) {
        const { editor, answer } = this;
        if (!editor) return;
        this.annotations.run(async () => {
            const notes = await ask([...this.ids, kind], { answer }).catch(() => []);
            if (answer === this.answer) editor.annotate(notes);
        });
    }

    /**
     * @param {Action} action
     * @param {Update} update
     */
    show(action, update) {
        const hints = find(this.element, ".asif-hints");
        if (action === "hint" || action === "recall") fill(hints, update.hints_html);
        if (action !== "hint") fill(this.verdict, update.verdict_html);
        if (action !== "hint" && (update.verdict !== "invalid" || update.result_html)) {
            const result = find(this.element, ".asif-result");
            fill(result, update.result_html);
            colourBlocks(result);
        }
        const isUntouched = this.draft.read() === null && (this.editor || !this.answer);
        if (action === "recall" && update.answer !== null && isUntouched) this.restore(update.answer);

        const isOpen = update.state === "new" || update.state === "missed";
        this.offer("hint", isOpen && update.hints_left > 0);
        this.offer("reveal", update.state === "missed");
        this.offer("inspect", update.may_inspect);
        this.button("hint").textContent = hints.hasChildNodes() ? "Another hint" : "Hint";
        this.element.dataset.state = update.state;
        find(this.element, ".asif-state").textContent = STATE_LABELS[update.state];
        const count = (/** @type {string} */ selector) => all(this.exercise, selector).length;
        const score = `${count("[data-state=solved]")} of ${count("[data-question]")} solved`;
        find(this.exercise, ".asif-score").textContent = score;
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

    /** @param {string} answer */
    restore(answer) {
        if (this.editor) return this.editor.show(answer);
        const letters = answer.toLowerCase().split(/[\s,]+/);
        for (const field of this.fields) {
            if (field.closest("fieldset")) field.checked = letters.includes(field.value);
            else field.value = answer;
        }
    }
}
