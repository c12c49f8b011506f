// The progress page. The server draws it; this keeps it fresh, and sends its resets.

import { all, complain, fill, make, within } from "./dom.js";
import { ask } from "./server.js";

export class Progress {
    /** @param {HTMLElement} element */
    constructor(element) {
        this.status = make("div", "asif-verdict");
        this.status.role = "status";
        this.status.tabIndex = -1;
        this.page = make("div", "");
        element.replaceChildren(this.status, this.page);
    }

    start() {
        this.page.addEventListener("click", (event) => {
            const button = within(event, "button");
            if (button) this.reset(button);
        });
        // Questions get answered in other tabs and in the terminal.
        document.addEventListener("visibilitychange", () => document.hidden || this.load());
        this.load();
    }

    async load() {
        try {
            this.show(await ask(["progress"]));
            this.status.replaceChildren();
        } catch (error) {
            complain(this.status, error);
        }
    }

    /** @param {HTMLElement} button */
    async reset(button) {
        const { resetChapter: chapter, exerciseId: exercise, questionId: question } = button.dataset;
        const link = button.closest("li")?.querySelector("a");
        try {
            this.show(await ask(["reset"], { chapter, exercise, question }));
            this.status.replaceChildren(make("p", "asif-correct", "Those questions are new again."));
            if (link) location.assign(link.href);
        } catch (error) {
            complain(this.status, error);
        }
        this.status.focus();
    }

    /** @param {{html: string}} drawn */
    show({ html }) {
        const open = all(this.page, "[data-chapter][open]").map((it) => it.dataset.chapter);
        fill(this.page, html);
        for (const chapter of all(this.page, "[data-chapter]")) {
            chapter.toggleAttribute("open", open.includes(chapter.dataset.chapter));
        }
    }
}
