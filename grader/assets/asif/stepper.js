// Steps through the passes. Every step is in the page already, and a radio button chooses one.

import { all, within } from "./dom.js";

/** @param {HTMLElement} panel Where steppers come and go. */
export function driveSteppers(panel) {
    panel.addEventListener("change", (event) => {
        const stepper = within(event, ".asif-stepper");
        if (stepper) step(stepper, 0);
    });
    panel.addEventListener("click", (event) => {
        const [stepper, button] = [within(event, ".asif-stepper"), within(event, "[data-step]")];
        if (stepper && button) step(stepper, Number(button.dataset.step));
    });
}

/**
 * @param {HTMLElement} stepper
 * @param {number} distance From the step that is checked.
 */
function step(stepper, distance) {
    const radios = /** @type {HTMLInputElement[]} */ (all(stepper, "input"));
    const index = radios.findIndex((radio) => radio.checked) + distance;
    if (!radios[index]) return;
    radios[index].checked = true;
    all(stepper, ".asif-step").forEach((page, at) => (page.hidden = at !== index));
}
