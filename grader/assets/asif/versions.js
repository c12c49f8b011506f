// The way back from whatever discards typing. Going back sets the present text aside in its turn.

import { make } from "./dom.js";

/**
 * @typedef {object} Owner
 * @property {() => string | null} work What would be lost now, or `null` if nothing would.
 * @property {(text: string) => void} restore
 */

export class Versions {
    /** @type {string | null} What the button brings back. */
    undone = null;
    listed = "";

    /**
     * @param {import("./draft.js").Draft} draft
     * @param {Owner} owner
     */
    constructor(draft, owner) {
        this.draft = draft;
        this.owner = owner;
        this.button = Object.assign(make("button", "", "Undo"), { type: "button", hidden: true });
        this.button.dataset.action = "undo";
        this.button.addEventListener("click", () => {
            const wasUndo = this.button.textContent === "Undo";
            if (this.undone !== null) this.restore(this.undone);
            if (wasUndo) this.button.textContent = "Redo";
        });
        this.list = Object.assign(make("select", "asif-versions"), { ariaLabel: "Earlier versions", hidden: true });
        this.list.addEventListener("input", (event) => event.stopPropagation());
        this.list.addEventListener("change", () => this.restore(this.list.value));
        this.warning = make("span", "asif-incorrect");
        this.elements = [this.button, this.list, this.warning];
    }

    /** To be called before the learner's text is replaced. */
    setAside(work = this.owner.work()) {
        if (work === null) return;
        this.undone = work;
        this.button.textContent = "Undo";
        this.draft.setAside(work);
        this.show();
    }

    /** @param {string} text */
    restore(text) {
        this.undone = null;
        this.setAside();
        this.owner.restore(text);
        this.list.selectedIndex = 0;
        this.show();
    }

    show() {
        const { earlier, peril } = this.draft;
        this.button.hidden = this.undone === null;
        this.list.hidden = earlier.length === 0;
        this.warning.textContent = peril;
        this.warning.hidden = peril === "";
        const texts = JSON.stringify(earlier.map((it) => it.text));
        if (texts === this.listed) return;
        this.listed = texts;
        const options = earlier.map(({ text, time }) => {
            const moment = new Date(time * 1000).toLocaleString([], { dateStyle: "short", timeStyle: "medium" });
            return new Option(`Set aside ${moment}`, text);
        });
        const title = Object.assign(new Option(`Earlier versions (${earlier.length})`, "", true, true), { disabled: true });
        this.list.replaceChildren(title, ...options);
    }
}
