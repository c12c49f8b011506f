// Steps through the passes. Every step is in the page already, and a radio button chooses one.

import { all, find, within } from "./dom.js";

export class Steppers {
    /** @type {{pass: string, turn: number}[]} For each build, the pass that was chosen, and which of its turns. */
    chosen = [];

    /** @param {HTMLElement} panel Where steppers come and go. */
    constructor(panel) {
        this.panel = panel;
        panel.addEventListener("change", (event) => {
            const stepper = within(event, ".asif-stepper");
            if (stepper) this.step(stepper, 0);
        });
        panel.addEventListener("click", (event) => {
            const [stepper, button] = [within(event, ".asif-stepper"), within(event, "[data-step]")];
            if (stepper && button) this.step(stepper, Number(button.dataset.step));
        });
    }

    /**
     * @param {HTMLElement} stepper
     * @param {number} distance From the step that is checked.
     */
    step(stepper, distance) {
        const index = radiosOf(stepper).findIndex((radio) => radio.checked) + distance;
        const passes = passesOf(stepper);
        if (passes[index] === undefined) return;
        const turn = passes.slice(0, index).filter((pass) => pass === passes[index]).length;
        this.chosen[all(this.panel, ".asif-stepper").indexOf(stepper)] = { pass: passes[index], turn };
        show(stepper, index);
    }

    /** Brings steppers that were drawn anew back to the passes that were chosen. */
    restore() {
        all(this.panel, ".asif-stepper").forEach((stepper, column) => {
            const { pass, turn } = this.chosen[column] ?? { pass: "", turn: 0 };
            const places = passesOf(stepper).flatMap((it, index) => (it === pass ? [index] : []));
            if (places.length > 0) show(stepper, places[Math.min(turn, places.length - 1)]);
        });
    }
}

/** @param {HTMLElement} stepper */
function radiosOf(stepper) {
    return /** @type {HTMLInputElement[]} */ (all(stepper, "input"));
}

/** @param {HTMLElement} stepper */
function passesOf(stepper) {
    return all(stepper, "label").map((label) => label.textContent?.split(" ")[0] ?? "");
}

/**
 * @param {HTMLElement} stepper
 * @param {number} index
 */
function show(stepper, index) {
    const [radio, chips] = [radiosOf(stepper)[index], find(stepper, ".asif-steps")];
    radio.checked = true;
    all(stepper, ".asif-step").forEach((page, at) => (page.hidden = at !== index));
    const [chip, view] = [radio, chips].map((it) => it.getBoundingClientRect());
    chips.scrollTop += Math.max(0, chip.bottom - view.bottom) + Math.min(0, chip.top - view.top);
}
