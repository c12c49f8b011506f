// The review page. The server chooses and draws the questions, which are then answered like any others.

import { colourBlocks } from "./colour.js";
import { all, complain, fill, within } from "./dom.js";
import { startExercise } from "./exercise.js";
import { Outage } from "./outage.js";
import { ask, whenBack } from "./server.js";

/** @param {HTMLElement} page */
export function openReview(page) {
    page.addEventListener("click", (event) => {
        const button = within(event, ".asif-review > p button");
        if (button) load(page, button.hasAttribute("data-early")).then(() => page.scrollIntoView());
    });
    load(page, false);
}

/**
 * @param {HTMLElement} page
 * @param {boolean} early
 */
async function load(page, early) {
    try {
        fill(page, (await ask(["review"], { early })).html);
    } catch (error) {
        complain(page, error);
        if (error instanceof Outage) whenBack(page, () => load(page, early));
    }
    colourBlocks(page);
    all(page, ".asif-exercise").forEach(startExercise);
}
