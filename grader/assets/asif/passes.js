// Steps through the passes. Every step is in the page already, and a radio button chooses one.

import { all, find, within } from "./dom.js";

export class PassPages {
    /** @type {{pass: string, turn: number}[]} For each build, the pass that was chosen, and which of its turns. */
    chosen = [];

    /** @param {HTMLElement} panel Where lists come and go. */
    constructor(panel) {
        this.panel = panel;
        panel.addEventListener("change", (event) => {
            const list = within(event, ".asif-passes");
            if (list) this.step(list, 0);
        });
        panel.addEventListener("click", (event) => {
            const [list, button] = [within(event, ".asif-passes"), within(event, "[data-step]")];
            if (list && button) this.step(list, Number(button.dataset.step));
        });
    }

    /**
     * @param {HTMLElement} list
     * @param {number} distance From the step that is checked.
     */
    step(list, distance) {
        const index = radiosOf(list).findIndex((radio) => radio.checked) + distance;
        const passes = passesOf(list);
        if (passes[index] === undefined) return;
        const turn = passes.slice(0, index).filter((pass) => pass === passes[index]).length;
        this.chosen[all(this.panel, ".asif-passes").indexOf(list)] = { pass: passes[index], turn };
        show(list, index);
    }

    /** Brings lists that were drawn anew back to the passes that were chosen. */
    restore() {
        all(this.panel, ".asif-passes").forEach((list, column) => {
            const { pass, turn } = this.chosen[column] ?? { pass: "", turn: 0 };
            const places = passesOf(list).flatMap((it, index) => (it === pass ? [index] : []));
            if (places.length > 0) show(list, places[Math.min(turn, places.length - 1)]);
        });
    }
}

/** @param {HTMLElement} list */
function radiosOf(list) {
    return /** @type {HTMLInputElement[]} */ (all(list, "input"));
}

/** @param {HTMLElement} list */
function passesOf(list) {
    return all(list, "label").map((label) => label.textContent?.split(" ")[0] ?? "");
}

/**
 * @param {HTMLElement} list
 * @param {number} index
 */
function show(list, index) {
    const [radio, chips] = [radiosOf(list)[index], find(list, ".asif-steps")];
    radio.checked = true;
    all(list, ".asif-step").forEach((page, at) => (page.hidden = at !== index));
    const [chip, view] = [radio, chips].map((it) => it.getBoundingClientRect());
    chips.scrollTop += Math.max(0, chip.bottom - view.bottom) + Math.min(0, chip.top - view.top);
}
