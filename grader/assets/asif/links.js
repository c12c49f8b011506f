// Links the inspector's panes. Pointing at a row lights all that share its line of source; a click
// or the arrow keys pin them and bring them into view. A click on a name follows it through its pane.

import { all, stepFor, within } from "./dom.js";

const INVITATION =
    "Choose a line, by a click or the arrow keys, to find it in the other panes. " +
    "Click a value or a register to follow it.";

export class Links {
    /**
     * @param {HTMLElement} panel
     * @param {HTMLElement} status Where the pinned line is described.
     */
    constructor(panel, status) {
        this.panel = panel;
        this.status = status;
        /** @type {string | undefined} */
        this.pinned = undefined;
        panel.addEventListener("pointerover", (event) => {
            this.mark("asif-lit", this.sharing(within(event, "[data-place]")?.dataset.place));
        });
        panel.addEventListener("pointerleave", () => this.mark("asif-lit", []));
        panel.addEventListener("click", (event) => {
            const row = within(event, "[data-place], .asif-row");
            if (row) this.pin(row);
            this.follow(within(event, ".asif-value"));
        });
        panel.addEventListener("keydown", (event) => this.move(event));
    }

    /**
     * Marks the pinned line, in panes that may have been drawn anew, and brings it into view.
     * @param {Element | null} origin Its own pane is left where it is.
     */
    refresh(origin) {
        this.mark("asif-pinned", this.sharing(this.pinned));
        this.describe();
        for (const scroller of all(this.panel, ".asif-step, .asif-scroller, .asif-window")) {
            const first = all(scroller, ".asif-pinned").find((it) => it.checkVisibility());
            if (first && !scroller.contains(origin)) reveal(first, scroller);
        }
    }

    /** @param {HTMLElement} row */
    pin(row) {
        this.pinned = row.dataset.place;
        this.refresh(row);
        this.select(row);
    }

    /** @param {KeyboardEvent} event */
    move(event) {
        const rows = all(within(event, ".asif-listing") ?? new DocumentFragment(), ".asif-row");
        if (rows.length === 0) return;
        const selected = rows.findIndex((row) => row.ariaSelected === "true");
        const start = rows.findIndex((row) => row.matches(".asif-pinned, .asif-start"));
        const current = selected >= 0 ? selected : Math.max(start, 0) - 1;
        const next = stepFor(event, ["ArrowUp", "ArrowDown"], current, rows.length);
        if (next === null) return;
        this.pin(rows[next]);
        rows[next].scrollIntoView({ block: "nearest" });
    }

    /**
     * Tells a screen reader which row of a listing is the current one.
     * @param {HTMLElement} row
     */
    select(row) {
        for (const old of all(this.panel, "#asif-current")) {
            old.closest(".asif-listing")?.removeAttribute("aria-activedescendant");
            old.removeAttribute("id");
            old.ariaSelected = null;
        }
        const listing = row.closest(".asif-listing");
        if (!listing) return;
        row.id = "asif-current";
        row.ariaSelected = "true";
        listing.setAttribute("aria-activedescendant", row.id);
    }

    /** @param {HTMLElement | null} value */
    follow(value) {
        const pane = value?.closest(".asif-pane");
        const isAssembly = pane?.getAttribute("data-pane") === "Assembly";
        const name = (/** @type {Element} */ it) => {
            const text = (it.textContent ?? "").replace("%", "");
            return isAssembly ? wholeRegister(text) : text;
        };
        const values = value && pane ? all(pane, ".asif-value") : [];
        this.mark("asif-followed", values.filter((it) => value && name(it) === name(value)));
    }

    describe() {
        const parts = all(this.panel, "[data-pane=IR], [data-pane=Assembly]").map((pane) => {
            const { length } = all(pane, ".asif-pinned");
            const name = pane.ariaLabel?.replace("Assembly", "assembly");
            return `${length} line${length === 1 ? "" : "s"} of ${name}`;
        });
        const where = this.pinned?.replace(/^(.*):(\d+)$/, "Line $2 of $1");
        const account = parts.length > 0 ? `: ${parts.join(", ")}` : "";
        this.status.textContent = where ? `${where}${account}.` : INVITATION;
    }

    /** @param {string | undefined} place */
    sharing(place) {
        return place ? all(this.panel, `[data-place="${CSS.escape(place)}"]`) : [];
    }

    /**
     * Gives a class to these elements and to no others, and to all of them the hue that any has.
     * @param {string} className
     * @param {HTMLElement[]} elements
     */
    mark(className, elements) {
        for (const old of all(this.panel, `.${className}`)) old.classList.remove(className);
        const hued = elements.find((element) => element.dataset.hue);
        const hue = hued ? getComputedStyle(hued).getPropertyValue("--hue") : null;
        for (const element of elements) {
            element.classList.add(className);
            element.style.setProperty("--hue", hue);
        }
    }
}

/**
 * One name for all the widths of a register: `eax` and `rax` are both `a`.
 * @param {string} name
 */
function wholeRegister(name) {
    return name.replace(/^(?:[re]?([a-d])[xl]|[re]?([sd]i|[bs]p)l?|(r\d+)[dwb]?)$/, "$1$2$3");
}

/**
 * Scrolls one pane, and never the page, so that `element` can be seen.
 * @param {Element} element
 * @param {Element} scroller
 */
function reveal(element, scroller) {
    const [inner, outer] = [element, scroller].map((it) => it.getBoundingClientRect());
    if (inner.top < outer.top || inner.bottom > outer.bottom) {
        scroller.scrollTop += inner.top - outer.top - outer.height / 3;
    }
}
