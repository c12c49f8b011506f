// The stepper's controls. The page keeps the place in each build's run; the server finds the next one and
// draws it.

import { all, complain, fill, find, make, within } from "./dom.js";
import { Outage } from "./outage.js";
import { ask, whenBack } from "./server.js";

/** @typedef {{stride: string, direction: string}} Move */

/**
 * @typedef {object} Reply
 * @property {{time: number, last: number, html: string, account: string}[]} builds
 * @property {string[]} objects
 * @property {string} said_html
 */

/** A key that is held down runs no further ahead of the drawing than this. */
const MOST_WAITING = 8;
const SLOW_MILLISECONDS = 500;

/**
 * A stepper in a chapter shows its first moment already, and asks for nothing until it is near.
 * @param {HTMLElement} element
 */
export function embedStepper(element) {
    const stepper = new Stepper(element);
    const watcher = new IntersectionObserver((sightings) => {
        if (!sightings.some((it) => it.isIntersecting)) return;
        watcher.disconnect();
        stepper.start();
    });
    watcher.observe(element);
}

export class Stepper {
    /** @type {number[]} For each build. It is empty until the first reply. */
    times = [];
    /** @type {Map<number, number>} Where sliders have been put since the last request went. */
    sought = new Map();
    /** @type {(Move | null)[]} `null` only draws again. */
    waiting = [];
    isBusy = false;

    /** @param {HTMLElement} element */
    constructor(element) {
        this.element = element;
        this.program = JSON.parse(element.dataset.request ?? "{}");
        this.said = find(element, ".asif-said");
        this.chooser = /** @type {HTMLSelectElement} */ (find(element, "select"));
        this.builds = all(element, ".asif-builds > section");
        this.sliders = /** @type {HTMLInputElement[]} */ (all(element, "[type=range]"));
        element.classList.add("asif-live");
        element.addEventListener("click", (event) => this.clicked(event));
        element.addEventListener("keydown", (event) => this.pressed(event));
        this.chooser.addEventListener("change", () => this.request(null));
        this.sliders.forEach((slider, build) => slider.addEventListener("input", () => this.seek(build, slider.valueAsNumber)));
    }

    start() {
        this.request(null);
    }

    /** @param {MouseEvent} event */
    clicked(event) {
        const [button, named] = [within(event, "[data-step]"), within(event, "[data-object]")];
        const picture = within(event, ".asif-strip svg");
        if (button) {
            this.request({ stride: button.getAttribute("value") ?? "", direction: button.dataset.step ?? "" });
        } else if (named) {
            this.offer([named.dataset.object ?? ""], named.dataset.object ?? "");
            this.request(null);
        } else if (picture) {
            const [{ x, width }, from, to] = [picture.getBoundingClientRect(), Number(picture.dataset.from), Number(picture.dataset.to)];
            const share = Math.min(1, Math.max(0, (event.clientX - x) / width));
            this.seek(this.builds.findIndex((it) => it.contains(picture)), Math.round(from + share * (to - from)));
        }
        // What was clicked is about to be drawn anew, and would take the focus with it.
        if (within(event, ".asif-moment")) this.element.focus({ preventScroll: true });
    }

    /** @param {KeyboardEvent} event */
    pressed(event) {
        if (event.key !== "Escape") event.stopPropagation();
        if (event.altKey || event.ctrlKey || event.metaKey || within(event, "select, input")) return;
        const key = event.key.length === 1 ? event.key.toUpperCase() : (event.shiftKey ? "Shift+" : "") + event.key;
        const button = all(this.element, "[aria-keyshortcuts]").find((it) => it.getAttribute("aria-keyshortcuts") === key);
        if (!button) return;
        event.preventDefault();
        button.click();
    }

    /**
     * @param {number} build
     * @param {number} time
     */
    seek(build, time) {
        this.sought.set(build, time);
        this.request(null);
    }

    /** @param {Move | null} move */
    async request(move) {
        const isRepeat = move === null && this.waiting.at(-1) === null;
        if (!isRepeat && this.waiting.length < MOST_WAITING) this.waiting.push(move);
        if (this.isBusy) return;
        this.isBusy = true;
        this.element.ariaBusy = "true";
        while (this.waiting.length > 0) await this.make(this.waiting.shift() ?? null);
        this.isBusy = false;
        this.element.ariaBusy = "false";
    }

    /** @param {Move | null} move */
    async make(move) {
        const times = this.times.map((time, build) => this.sought.get(build) ?? time);
        this.sought.clear();
        const slow = setTimeout(() => (this.said.textContent = "Running the program, to record it…"), SLOW_MILLISECONDS);
        try {
            this.show(await ask(["step"], { ...this.program, times, move, object: this.chooser.value || null }));
        } catch (error) {
            this.waiting = [];
            complain(this.said, error);
            if (error instanceof Outage) whenBack(this, () => this.request(null));
        }
        clearTimeout(slow);
    }

    /** @param {Reply} reply */
    show({ builds, objects, said_html }) {
        this.times = builds.map((it) => it.time);
        builds.forEach(({ time, last, html, account }, build) => {
            fill(find(this.builds[build], ".asif-moment"), html);
            const slider = this.sliders[build];
            slider.max = String(last);
            slider.ariaValueText = account;
            if (!this.sought.has(build)) slider.valueAsNumber = time;
        });
        this.offer(objects, this.chooser.value);
        fill(this.said, said_html);
        this.said.append(make("span", "asif-unseen", ` ${builds.map((it) => it.account).join(" ")}`));
    }

    /**
     * Adds to the list of objects, which must not be rebuilt while it is open.
     * @param {string[]} keys
     * @param {string} chosen
     */
    offer(keys, chosen) {
        const known = new Set([...this.chooser.options].map((it) => it.value));
        this.chooser.append(...keys.filter((key) => !known.has(key)).map((key) => new Option(key, key)));
        this.chooser.value = chosen;
    }
}
