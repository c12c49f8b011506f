// The inspector's controls. The server draws what they ask for.

import { colouredLines } from "./colour.js";
import { all, complain, fill, find, stepFor, within } from "./dom.js";
import { Links } from "./links.js";
import { Outage } from "./outage.js";
import { PassPages } from "./passes.js";
import { Latest, ask, whenBack } from "./server.js";
import { Stepper } from "./stepper.js";

/**
 * @typedef {object} Request
 * @property {{name: string, text: string}[]} files
 * @property {string} flags
 * @property {string | null} against The flags of a second build.
 * @property {string | null} function
 * @property {string} view
 */

/**
 * @typedef {object} Drawing
 * @property {{key: string, place: {file: string}, is_deleted: boolean}[]} functions
 * @property {string | null} function
 * @property {import("./editor.js").Note[]} notes
 * @property {string} summary_html
 * @property {string} source_html
 * @property {string} panes_html
 */

/**
 * What stands in for the source pane when the source can be edited.
 * @typedef {object} Host
 * @property {HTMLElement} pane
 * @property {() => void} chose Called when a control has changed the request.
 * @property {(drawing: Drawing) => void} drew
 */

/** How many drawings may be under way, so that a mended program does not wait for a slow one. */
const LANES = 3;
const SLOW_MILLISECONDS = 1000;
const SLOW = "Still compiling and running. A program that does not end is stopped after some seconds.";

const VIEWS = ["Code", "Passes", "Frame", "Graph", "Data", "Run", "Step"];
const FLAGS = 'type="text" spellcheck="false" autocapitalize="off" list="asif-usual-flags"';
const USUAL_FLAGS = [
    "-O0",
    "-Og",
    "-O1",
    "-O2",
    "-O2 -fwrapv",
    "-O2 -fno-strict-aliasing",
    "-O2 -fno-inline",
    "-O2 -ftrivial-auto-var-init=pattern",
    "-O2 --disable-pass licm",
];

const SHELL = `
    <form class="asif-controls" autocomplete="off">
        <div role="tablist" aria-label="View">
            ${VIEWS.map((name) => `<button type="button" role="tab" value="${name.toLowerCase()}">${name}</button>`).join("")}
        </div>
        <label><span>Function</span> <select name="function"></select></label>
        <label class="asif-wide"><span>Flags</span> <input name="flags" ${FLAGS}></label>
        <div class="asif-comparison">
            <label><input type="checkbox" name="compare"> <span>Compare</span></label>
            <input name="against" aria-label="Flags to compare with" ${FLAGS}>
        </div>
        <button type="submit" hidden></button>
        <datalist id="asif-usual-flags">${USUAL_FLAGS.map((flags) => `<option value="${flags}">`).join("")}</datalist>
    </form>
    <div class="asif-verdict" role="alert"></div>
    <div class="asif-summary"></div>
    <div class="asif-panes" role="tabpanel"><div></div><div></div></div>
    <p class="asif-status" role="status"></p>`;

export class Inspector {
    /**
     * @param {HTMLElement} element
     * @param {Request} request It is changed in place as the learner chooses.
     * @param {Host} [host]
     */
    constructor(element, request, host) {
        element.classList.add("asif-inspector");
        element.innerHTML = SHELL;
        this.element = element;
        this.request = request;
        this.host = host;
        this.latest = new Latest(LANES);
        this.drawings = 0;
        this.slow = 0;
        this.tabs = /** @type {HTMLButtonElement[]} */ (all(element, "[role=tab]"));
        this.panel = find(element, ".asif-panes");
        this.source = find(this.panel, ":scope > :first-child");
        this.panes = find(this.panel, ":scope > :last-child");
        if (host) this.source.append(host.pane);
        this.links = new Links(this.panel, find(element, ".asif-status"));
        this.passes = new PassPages(this.panel);
        /** @type {Stepper | null} */
        this.stepper = null;
        this.listen(find(element, "form"));
        this.showControls();
    }

    /** @param {string} name */
    field(name) {
        return /** @type {HTMLInputElement} */ (find(this.element, `form [name=${name}]`));
    }

    /** @param {HTMLElement} form */
    listen(form) {
        this.field("function").addEventListener("change", () => (this.links.pinned = undefined));
        form.addEventListener("change", () => this.choose({}));
        form.addEventListener("submit", (event) => {
            event.preventDefault();
            this.choose({});
        });
        form.addEventListener("click", (event) => {
            const view = within(event, "[role=tab]")?.getAttribute("value");
            if (view) this.choose({ view });
        });
        find(form, "[role=tablist]").addEventListener("keydown", (event) => {
            const current = this.tabs.findIndex((tab) => tab.value === this.request.view);
            const next = stepFor(event, ["ArrowLeft", "ArrowRight"], current, this.tabs.length);
            if (next === null) return;
            this.tabs[next].focus();
            this.choose({ view: this.tabs[next].value });
        });
    }

    /** @param {Partial<Request>} change Beyond what the fields say. */
    choose(change) {
        const flags = this.field("flags").value;
        const against = this.field("against").value || (flags.includes("-O0") ? "-O2" : "-O0");
        Object.assign(this.request, change, {
            flags,
            against: this.field("compare").checked ? against : null,
            function: this.field("function").value || this.request.function,
        });
        this.showControls();
        this.host?.chose();
        this.draw();
    }

    showControls() {
        const { view, flags, against } = this.request;
        for (const tab of this.tabs) {
            tab.ariaSelected = String(tab.value === view);
            tab.tabIndex = tab.value === view ? 0 : -1;
        }
        this.panel.ariaLabel = this.panel.dataset.view = view;
        this.field("flags").value = flags;
        this.field("compare").checked = against !== null;
        if (against !== null) this.field("against").value = against;
        this.field("against").hidden = against === null;
    }

    draw() {
        const trouble = find(this.element, ".asif-verdict");
        const number = ++this.drawings;
        this.element.ariaBusy = "true";
        clearTimeout(this.slow);
        this.slow = setTimeout(() => (this.links.status.textContent = SLOW), SLOW_MILLISECONDS);
        this.latest.run(async () => {
            const sent = JSON.stringify(this.request);
            const outcome = await ask(["inspect"], this.request).catch((error) => error);
            if (number !== this.drawings) return;
            clearTimeout(this.slow);
            this.links.describe();
            this.element.ariaBusy = "false";
            if (outcome instanceof Outage) whenBack(this, () => this.draw());
            if (outcome instanceof Error) return complain(trouble, outcome);
            trouble.replaceChildren();
            if (sent === JSON.stringify(this.request)) this.show(outcome);
        });
    }

    /** @param {Drawing} drawing */
    show(drawing) {
        if (drawing.summary_html) this.offerFunctions(drawing);
        fill(find(this.element, ".asif-summary"), drawing.summary_html);
        fill(this.panes, drawing.panes_html);
        this.passes.restore();
        this.showStepper();
        if (this.host) this.host.drew(drawing);
        else this.showSource(drawing.source_html);
        for (const scroller of all(this.panes, ".asif-scroller:has(> .asif-graph)")) {
            const entry = scroller.querySelector(".asif-block")?.getBoundingClientRect();
            const view = scroller.getBoundingClientRect();
            if (entry) scroller.scrollLeft = entry.x - view.x + (entry.width - view.width) / 2;
        }
        this.links.refresh(document.activeElement);
    }

    /** The stepper keeps its place for as long as its program stays the same. */
    showStepper() {
        const [drawn] = all(this.panes, ".asif-stepper");
        if (!drawn) return;
        if (drawn.dataset.request === this.stepper?.element.dataset.request && this.stepper) {
            drawn.replaceWith(this.stepper.element);
        } else {
            this.stepper = new Stepper(drawn);
            this.stepper.start();
        }
    }

    /** @param {Drawing} drawing */
    offerFunctions({ functions, function: chosen }) {
        /** @type {Map<string, HTMLOptGroupElement>} */
        const files = new Map();
        for (const { key, place, is_deleted } of functions) {
            const group = files.get(place.file) ?? document.createElement("optgroup");
            group.label = place.file;
            group.append(new Option(is_deleted ? `${key} (deleted)` : key, key, false, key === chosen));
            files.set(place.file, group);
        }
        this.field("function").replaceChildren(...files.values());
    }

    /** @param {string} html */
    showSource(html) {
        fill(this.source, html);
        for (const unit of all(this.source, ".asif-unit")) {
            const rows = all(unit, ".asif-text");
            const lines = colouredLines(rows.map((row) => row.textContent).join("\n"));
            rows.forEach((row, index) => row.replaceChildren(...(lines[index] ?? [])));
        }
        for (const start of all(this.source, ".asif-start")) {
            const scroller = find(this.source, ".asif-scroller");
            if (start.offsetTop > scroller.clientHeight / 3) scroller.scrollTop = start.offsetTop - 48;
        }
    }
}
