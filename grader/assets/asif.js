// Brings the book's exercises to life. The server grades, and draws its reply as HTML; this file only
// sends what the learner does and puts the reply in place.

/**
 * @typedef {object} Update
 * @property {"correct" | "incorrect" | "invalid" | null} verdict
 * @property {keyof typeof STATE_LABELS} state
 * @property {string | null} answer The learner's answer on record.
 * @property {number} hints_left
 * @property {string} hints_html
 * @property {string} verdict_html
 * @property {string} result_html
 */

/** @typedef {"recall" | "answer" | "hint" | "reveal"} Action */

const STATE_LABELS = { new: "", missed: "Try again", revealed: "Revealed", solved: "✓ Solved" };

const STOPPED =
    "asif is not answering. Start it again with “asif serve”, then try once more. " +
    "What you typed is still here.";

/**
 * @param {Element} parent
 * @param {string} selector
 * @returns {HTMLElement}
 */
function find(parent, selector) {
    const element = parent.querySelector(selector);
    if (!(element instanceof HTMLElement)) throw new Error(`the exercise has no ${selector}`);
    return element;
}

/**
 * Replaces what `element` holds with HTML from the server, styled like the code around it.
 * @param {HTMLElement} element
 * @param {string} html
 */
function fill(element, html) {
    element.innerHTML = html;
    for (const code of element.querySelectorAll("code")) code.classList.add("hljs");
}

/** The text area of a rewrite question: it numbers its lines, and keeps a draft across reloads. */
class Editor {
    /**
     * @param {HTMLElement} element
     * @param {string} name Under which the draft is kept.
     */
    constructor(element, name) {
        this.gutter = find(element, ".asif-gutter");
        this.area = /** @type {HTMLTextAreaElement} */ (find(element, "textarea"));
        this.key = `asif-draft/${name}`;
        this.show(localStorage.getItem(this.key) ?? this.area.defaultValue);
        this.area.addEventListener("input", () => this.keep(this.area.value));
        this.area.form?.addEventListener("reset", () => this.keep(this.area.defaultValue));
    }

    /** @param {string} text */
    show(text) {
        if (this.area.value !== text) this.area.value = text;
        const lines = text.split("\n");
        this.area.rows = lines.length;
        this.gutter.textContent = lines.map((_, index) => index + 1).join("\n");
    }

    /** @param {string} text */
    keep(text) {
        this.show(text);
        localStorage.setItem(this.key, text);
    }

    /** @param {string} answer The one on record, which a draft overrides. */
    restore(answer) {
        if (localStorage.getItem(this.key) === null) this.show(answer);
    }
}

class Question {
    /**
     * @param {HTMLElement} exercise
     * @param {HTMLElement} element
     */
    constructor(exercise, element) {
        this.exercise = exercise;
        this.element = element;
        this.form = /** @type {HTMLFormElement} */ (find(element, "form"));
        this.fields = /** @type {NodeListOf<HTMLInputElement>} */ (
            this.form.querySelectorAll("[name=answer]")
        );
        this.hintButton = find(element, "[data-action=hint]");
        this.revealButton = find(element, "[data-action=reveal]");
        const editor = element.querySelector(".asif-editor");
        const name = `${exercise.dataset.exercise}/${element.dataset.question}`;
        this.editor = editor instanceof HTMLElement ? new Editor(editor, name) : null;
        /** Requests go one at a time, so that replies cannot overtake each other. */
        this.queue = Promise.resolve();
    }

    start() {
        this.form.addEventListener("submit", (event) => {
            event.preventDefault();
            this.send("answer");
        });
        this.form.addEventListener("keydown", (event) => {
            if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
                event.preventDefault();
                this.send("answer");
            }
        });
        this.hintButton.addEventListener("click", () => this.send("hint"));
        this.revealButton.addEventListener("click", () => this.send("reveal"));
        this.send("recall");
    }

    /** @param {Action} action */
    send(action) {
        const answer = new FormData(this.form).getAll("answer").join(", ");
        this.queue = this.queue.then(async () => {
            this.form.setAttribute("aria-busy", "true");
            try {
                const response = await this.request(action, answer);
                if (response.ok) this.show(action, await response.json());
                else this.complain(await response.text());
            } catch {
                this.complain(STOPPED);
            }
            this.form.removeAttribute("aria-busy");
        });
    }

    /**
     * @param {Action} action
     * @param {string} answer
     * @returns {Promise<Response>}
     */
    request(action, answer) {
        const ids = [this.exercise.dataset.exercise ?? "", this.element.dataset.question ?? ""];
        const url = `/api/${ids.map(encodeURIComponent).join("/")}`;
        if (action === "recall") return fetch(url);
        return fetch(`${url}/${action}`, {
            method: "POST",
            headers: { "Content-Type": "application/json" },
            body: JSON.stringify({ answer }),
        });
    }

    /**
     * @param {Action} action
     * @param {Update} update
     */
    show(action, update) {
        const hints = find(this.element, ".asif-hints");
        if (action === "hint" || action === "recall") fill(hints, update.hints_html);
        if (action !== "hint") fill(find(this.element, ".asif-verdict"), update.verdict_html);
        if (action !== "hint" && (update.verdict !== "invalid" || update.result_html)) {
            fill(find(this.element, ".asif-result"), update.result_html);
        }
        if (action === "recall" && update.answer !== null) this.restore(update.answer);

        const isOpen = update.state === "new" || update.state === "missed";
        this.offer(this.hintButton, isOpen && update.hints_left > 0);
        this.offer(this.revealButton, update.state === "missed");
        this.hintButton.textContent = hints.hasChildNodes() ? "Another hint" : "Hint";
        this.element.dataset.state = update.state;
        find(this.element, ".asif-state").textContent = STATE_LABELS[update.state];
        showScore(this.exercise);
    }

    /**
     * Shows or hides a button, without letting the keyboard's focus vanish with it.
     * @param {HTMLElement} button
     * @param {boolean} isOffered
     */
    offer(button, isOffered) {
        if (!isOffered && document.activeElement === button) this.fields[0].focus();
        button.hidden = !isOffered;
    }

    /**
     * Puts the recorded answer back, unless the learner has begun another.
     * @param {string} answer
     */
    restore(answer) {
        if (this.editor) return this.editor.restore(answer);
        if (new FormData(this.form).get("answer")) return;
        const letters = answer.toLowerCase().split(/[\s,]+/);
        for (const field of this.fields) {
            if (field.closest("fieldset")) field.checked = letters.includes(field.value);
            else field.value = answer;
        }
    }

    /** @param {string} message Plain text. */
    complain(message) {
        const paragraph = document.createElement("p");
        paragraph.className = "asif-invalid asif-trouble";
        paragraph.textContent = message;
        find(this.element, ".asif-verdict").replaceChildren(paragraph);
    }
}

/** @param {HTMLElement} exercise */
function showScore(exercise) {
    const all = exercise.querySelectorAll("[data-question]").length;
    const solved = exercise.querySelectorAll("[data-state=solved]").length;
    find(exercise, ".asif-score").textContent = `${solved} of ${all} solved`;
}

for (const element of document.querySelectorAll(".asif-question[data-question]")) {
    const exercise = element.closest(".asif-exercise");
    if (exercise instanceof HTMLElement && element instanceof HTMLElement) {
        new Question(exercise, element).start();
    }
}
