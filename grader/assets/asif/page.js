// What holds for a whole page: stray clicks and keys, the place that a link leads to, and coming back.

import { within } from "./dom.js";

const PARTS = ":is(.asif-exercise, .asif-inspector, .asif-dialog, .asif-progress)";
const DOUBLE_CLICK_MILLISECONDS = 500;
const DOUBLE_CLICK_PIXELS = 5;

/** A double click is one click, whatever the first has put under the pointer. */
export function forgiveDoubleClicks() {
    /** @type {{event: MouseEvent, control: Element} | null} */
    let last = null;
    /** @param {MouseEvent} event */
    const listen = (event) => {
        const control = within(event, `${PARTS} :is(button, summary, a):not([data-step], [role=tab])`);
        // A key's click has a `detail` of 0.
        if (!control || event.detail === 0) return;
        const hasSlid =
            last !== null &&
            last.control !== control &&
            event.timeStamp - last.event.timeStamp < DOUBLE_CLICK_MILLISECONDS &&
            Math.hypot(event.screenX - last.event.screenX, event.screenY - last.event.screenY) < DOUBLE_CLICK_PIXELS;
        last = { event, control };
        if (event.detail === 1 && !hasSlid) return;
        event.preventDefault();
        event.stopPropagation();
    };
    addEventListener("click", listen, true);
}

/** To mdBook an arrow means another chapter, even when a redrawn inspector has just lost the focus. */
export function keepArrows() {
    document.body.addEventListener("keydown", (event) => {
        if (event.key.startsWith("Arrow") && document.querySelector(".asif-inspector")) event.stopPropagation();
    });
}

/**
 * Keeps the place that the address names in view while what is above it grows, until the learner moves.
 * @param {Promise<unknown>[]} growths
 */
export function holdAnchor(growths) {
    // The element itself may be drawn anew.
    let id = document.querySelector(":target")?.id ?? location.hash.slice(1);
    for (const type of ["wheel", "touchstart", "keydown", "pointerdown"]) {
        addEventListener(type, () => (id = ""), { capture: true, passive: true });
    }
    const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    if (load.type !== "navigate") return;
    for (const growth of growths) growth.then(() => document.getElementById(id)?.scrollIntoView({ behavior: "instant" }));
}

/**
 * Work gets done in other tabs and in the terminal, and Back brings a page up as it was left.
 * @param {() => void} refresh
 */
export function onReturn(refresh) {
    document.addEventListener("visibilitychange", () => document.hidden || refresh());
    addEventListener("focus", () => refresh());
}
