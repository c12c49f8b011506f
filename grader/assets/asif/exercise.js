// An exercise in a chapter. A site's pages are the same for everybody, so there it is first drawn anew
// with the learner's own numbers.

import { colourBlocks } from "./colour.js";
import { all, complain, fill, find, keepKeys, make } from "./dom.js";
import { Outage } from "./outage.js";
import { Question } from "./question.js";
import { ask, engine, whenBack } from "./server.js";

const REDRAWN = "Your own numbers have taken the place of those that were first shown. Read the code again.";
/** Nobody has read an exercise so soon after it comes into sight. */
const GLANCE_MILLISECONDS = 2000;

/**
 * It is done when each question shows what is on record.
 * @param {HTMLElement} exercise
 * @returns {Promise<unknown>}
 */
export function startExercise(exercise) {
    const questions = all(exercise, ".asif-question[data-question]");
    if (engine) questions.forEach(anticipate);
    if (exercise.matches(".asif-provisional")) return drawOwn(exercise);
    keepKeys(exercise);
    return Promise.all(questions.map((element) => new Question(exercise, element).start()));
}

/**
 * Tells a site's engine when a question is likely to be answered soon.
 * @param {HTMLElement} question
 */
function anticipate(question) {
    const ids = idsOf(question);
    let timer = 0;
    const prepare = () => {
        clearTimeout(timer);
        if (question.dataset.state === "solved") return;
        engine?.prepare(ids, "verdict");
        timer = setTimeout(() => engine?.prepare(ids, "diagnosis"), GLANCE_MILLISECONDS);
    };
    new IntersectionObserver((sightings) => (sightings.at(-1)?.isIntersecting ? prepare() : clearTimeout(timer))).observe(question);
    question.addEventListener("focusin", prepare);
    question.addEventListener("input", () => {
        clearTimeout(timer);
        engine?.stopExperiments();
    });
    for (const type of ["focusin", "submit"]) question.addEventListener(type, () => engine?.attend(ids), true);
    question.addEventListener("asif-graded", () => {
        const open = all(document, "[data-question]:not([data-state=solved], :has(.asif-editor))");
        const next = open.find((it) => question.compareDocumentPosition(it) & Node.DOCUMENT_POSITION_FOLLOWING);
        if (next) engine?.prepare(idsOf(next), "verdict");
    });
}

/** @param {HTMLElement} question */
function idsOf(question) {
    return [question.closest("[data-exercise]")?.getAttribute("data-exercise") ?? "", question.dataset.question ?? ""];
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
    if (mayMislead(provisional, own)) {
        for (const form of all(own, "form")) form.before(make("p", "asif-invalid asif-redrawn", REDRAWN));
    }
    provisional.replaceWith(own);
    return startExercise(own);
}

/**
 * Whether the learner may have read numbers that are not theirs.
 * @param {HTMLElement} provisional
 * @param {HTMLElement} own
 */
function mayMislead(provisional, own) {
    const text = (/** @type {HTMLElement} */ it) => all(it, ":scope > p, .asif-source, [id^=ask-]").map((part) => part.textContent).join();
    const wasSeen = performance.now() > GLANCE_MILLISECONDS && provisional.getBoundingClientRect().top < innerHeight;
    return wasSeen && text(provisional) !== text(own);
}
