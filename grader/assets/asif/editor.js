// A code editor: a transparent text area over a coloured copy of its text, with line numbers and the
// compiler's notes at their lines. Typing, undoing and reading aloud are all the text area's own.

import { colouredLines } from "./colour.js";
import { make } from "./dom.js";

/**
 * @typedef {object} Note
 * @property {string} file
 * @property {number} line
 * @property {"error" | "warning"} severity
 * @property {string} message
 */

/** How long typing must pause before the text is compiled. */
const PAUSE_MILLISECONDS = 450;
const INDENT = "    ";

export class Editor {
    /**
     * @param {HTMLElement} element It holds a text area, and names the file in `data-file`.
     * @param {{edited?(text: string): void, paused(): void, open?(file: string): void}} listener
     */
    constructor(element, listener) {
        this.element = element;
        this.listener = listener;
        this.area = /** @type {HTMLTextAreaElement} */ (element.querySelector("textarea"));
        this.gutter = make("div", "asif-numbers");
        this.copy = make("div", "asif-copy");
        this.gutter.ariaHidden = this.copy.ariaHidden = "true";
        this.list = make("div", "asif-notes");
        this.list.ariaLive = "polite";
        const sheet = make("div", "asif-sheet", this.gutter, this.copy, this.area);
        element.replaceChildren(make("div", "asif-window", sheet), this.list);

        let timer = 0;
        this.area.addEventListener("input", () => {
            this.draw();
            listener.edited?.(this.area.value);
            clearTimeout(timer);
            timer = setTimeout(() => listener.paused(), PAUSE_MILLISECONDS);
        });
        this.area.addEventListener("keydown", (event) => this.indent(event));
        this.draw();
    }

    get text() {
        return this.area.value;
    }

    /** The copy of the line that the caret is on. */
    get caretRow() {
        const before = this.text.slice(0, this.area.selectionStart);
        return /** @type {HTMLElement} */ (this.copy.children[before.split("\n").length - 1]);
    }

    /** @param {string} text */
    show(text) {
        this.area.value = text;
        this.draw();
        this.list.replaceChildren();
    }

    /**
     * Replaces the text as typing would, so that it can be undone.
     * @param {string} text
     */
    retype(text) {
        this.area.focus();
        this.area.select();
        document.execCommand("insertText", false, text);
    }

    /** @param {Note[]} notes Those about other files are listed, and lead there if that can be opened. */
    annotate(notes) {
        this.draw();
        const items = notes.map((note) => this.mark(note));
        // Saying the same again would have a screen reader repeat it at every pause.
        if (items.map((item) => item.textContent).join("") !== this.list.textContent) {
            this.list.replaceChildren(...items);
        }
    }

    /** @param {Note} note */
    mark({ file, line, severity, message }) {
        const isOwn = file === this.element.dataset.file;
        const row = isOwn ? this.copy.children[line - 1] : undefined;
        if (row && !row.classList.contains("asif-error")) {
            row.querySelector(".asif-aside")?.remove();
            row.append(make("span", "asif-aside", message));
            for (const it of [row, this.gutter.children[line - 1]]) it.className = `asif-${severity}`;
        }
        const where = make("b", "", `${isOwn ? "Line" : `${file}, line`} ${line}, ${severity}: `);
        const words = message.split("`").map((part, at) => (at % 2 ? make("code", "", part) : part));
        if (!isOwn && !this.listener.open) return make("p", `asif-${severity}`, where, ...words);
        const button = make("button", `asif-${severity}`, where, ...words);
        button.type = "button";
        button.addEventListener("click", () => {
            if (!isOwn) this.listener.open?.(file);
            if (file === this.element.dataset.file) this.goTo(line);
        });
        return button;
    }

    /** @param {number} line */
    goTo(line) {
        const before = this.text.split("\n").slice(0, line - 1);
        const offset = before.reduce((sum, text) => sum + text.length + 1, 0);
        this.area.setSelectionRange(offset, offset);
        this.area.focus({ preventScroll: true });
        this.gutter.children[line - 1]?.scrollIntoView({ block: "nearest" });
    }

    draw() {
        const rows = colouredLines(this.text).map((pieces) => make("div", "", ...pieces));
        rows.forEach((row, index) => (row.dataset.place = `${this.element.dataset.file}:${index + 1}`));
        this.copy.replaceChildren(...rows);
        this.gutter.replaceChildren(...rows.map((_, index) => make("div", "", `${index + 1}`)));
    }

    /**
     * Enter keeps the indentation. Tab is left alone, since it is how a keyboard leaves the editor.
     * @param {KeyboardEvent} event
     */
    indent(event) {
        if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
        const { selectionStart, selectionEnd } = this.area;
        const line = this.text.slice(0, selectionStart).split("\n").pop() ?? "";
        if (event.key === "Enter") {
            event.preventDefault();
            const deeper = line.trimEnd().endsWith("{") ? INDENT : "";
            document.execCommand("insertText", false, `\n${line.match(/^\s*/)?.[0]}${deeper}`);
        } else if (event.key === "}" && line.endsWith(INDENT) && !line.trim()) {
            this.area.setSelectionRange(selectionStart - INDENT.length, selectionEnd);
        }
    }
}
