// The progress page. The server draws it; this keeps it fresh, and sends its resets.

import { all, complain, fill, make, within } from "./dom.js";
import { Outage } from "./outage.js";
import { onReturn } from "./page.js";
import { ask, whenBack } from "./server.js";
import { transferPanel } from "./transfer.js";

export class Progress {
    html = "";

    /** @param {HTMLElement} element */
    constructor(element) {
        this.status = make("div", "asif-verdict");
        this.status.role = "status";
        this.status.tabIndex = -1;
        this.page = make("div", "");
        element.replaceChildren(this.status, this.page, transferPanel(() => this.load()));
    }

    start() {
        this.page.addEventListener("click", (event) => {
            const button = within(event, "button");
            if (button) this.reset(button);
        });
        onReturn(() => this.load());
        this.load();
    }

    async load() {
        try {
            this.show(await ask(["progress"]));
            this.status.replaceChildren();
        } catch (error) {
            this.fail(error);
        }
    }

    /** @param {unknown} error */
    fail(error) {
        complain(this.status, error);
        if (error instanceof Outage) whenBack(this, () => this.load());
    }

    /** @param {HTMLElement} button */
    async reset(button) {
        const { resetChapter: chapter, exerciseId: exercise, questionId: question, undo } = button.dataset;
        const link = button.closest("li")?.querySelector("a");
        try {
            this.show(await ask(["reset"], undo ? { undo: Number(undo) } : { chapter, exercise, question }));
            const outcome = undo ? "The reset is undone." : "Those questions are new again.";
            this.status.replaceChildren(make("p", "asif-correct", outcome));
            if (link) location.assign(link.href);
        } catch (error) {
            this.fail(error);
        }
        this.status.focus();
    }

    /** @param {{html: string}} drawn */
    show({ html }) {
        // Drawing the same page anew would swallow a click that is half made.
        if (html === this.html) return;
        this.html = html;
        const open = all(this.page, "[data-chapter][open]").map((it) => it.dataset.chapter);
        fill(this.page, html);
        for (const chapter of all(this.page, "[data-chapter]")) {
            chapter.toggleAttribute("open", open.includes(chapter.dataset.chapter));
        }
    }
}
