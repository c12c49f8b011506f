// An exercise in a chapter. A site's pages are the same for everybody, so there it is first drawn anew
// with the learner's own numbers.

import { colourBlocks } from "./colour.js";
import { all, complain, fill, find, keepKeys, make } from "./dom.js";
import { Outage } from "./outage.js";
import { Question } from "./question.js";
import { ask, engine, whenBack } from "./server.js";

/**
 * It is done when each question shows what is on record.
 * @param {HTMLElement} exercise
 * @returns {Promise<unknown>}
 */
export function startExercise(exercise) {
    const questions = all(exercise, ".asif-question[data-question]");
    if (engine) questions.forEach((element) => anticipate(exercise, element));
    if (exercise.matches(".asif-provisional")) return drawOwn(exercise);
    keepKeys(exercise);
    return Promise.all(questions.map((element) => new Question(exercise, element).start()));
}

/**
 * Tells a site's engine when a question is likely to be answered soon.
 * @param {HTMLElement} exercise
 * @param {HTMLElement} question
 */
function anticipate(exercise, question) {
    const ids = [exercise.dataset.exercise ?? "", question.dataset.question ?? ""];
    const prepare = () => question.dataset.state === "solved" || engine?.prepare(ids);
    new IntersectionObserver((sightings) => sightings.at(-1)?.isIntersecting && prepare()).observe(question);
    question.addEventListener("focusin", prepare);
    for (const type of ["focusin", "submit"]) question.addEventListener(type, () => engine?.attend(ids), true);
}

/**
 * @param {HTMLElement} provisional
 * @returns {Promise<unknown>}
 */
async function drawOwn(provisional) {
    for (const form of all(provisional, "form")) form.inert = true;
    const holder = make("div", "");
    try {
        fill(holder, (await ask([provisional.dataset.exercise ?? "", "draw"], {})).html);
    } catch (error) {
        for (const verdict of all(provisional, ".asif-verdict")) complain(verdict, error);
        if (error instanceof Outage) whenBack(provisional, () => drawOwn(provisional));
        return;
    }
    const own = find(holder, ".asif-exercise");
    colourBlocks(own);
    const files = all(own, ".asif-file");
    for (const [index, file] of all(provisional, ".asif-file").entries()) {
        files[index]?.toggleAttribute("open", file.hasAttribute("open"));
    }
    provisional.replaceWith(own);
    return startExercise(own);
}
