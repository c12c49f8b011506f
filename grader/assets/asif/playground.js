// The playground: an inspector whose source can be edited.
//
// `#EXERCISE/QUESTION` in the URL names the draft, so that a program brought from an exercise never
// takes the place of the learner's own. Nor does one that came in a link.

import { all, complain, find, keepKeys, make, within } from "./dom.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { Inspector } from "./inspector.js";
import { ENGINE } from "./place.js";
import { isShared, linkTo, sharedName, sharedProgram } from "./site/link.js";
import { store, stored } from "./storage.js";
import { Versions } from "./versions.js";

/** @typedef {import("./inspector.js").Request} Request */

const SNIPPET = `#include <stdio.h>

// Put restrict before "out", and watch the loads of *step.
void fill(int *out, const int *step, int n) {
    for (int i = 0; i < n; i++)
        out[i] = *step * i;
}

int main(void) {
    static int out[1000];
    int step = 3;
    fill(out, &step, 1000);
    printf("%d\\n", out[999]);
}
`;

/** @type {Request} */
const FIRST = {
    files: [{ name: "snippet.c", text: SNIPPET }],
    flags: "-O2 -fno-inline",
    against: null,
    function: null,
    view: "code",
};

const PANE = `
    <header><div class="asif-files" role="group" aria-label="Files"></div></header>
    <div class="asif-editor">
        <textarea wrap="off" spellcheck="false" autocapitalize="off" aria-label="Source"></textarea>
    </div>
    <footer>
        <input type="text" aria-label="File name; .c is C and .cpp is C++" spellcheck="false"
            autocapitalize="off" title="The file's name: .c is C, .cpp is C++, .h is a header">
        <button type="button" data-action="add">Add a file</button>
        <button type="button" data-action="remove">Remove</button>
        <button type="button" data-action="restart">Start again</button>
        <button type="button" data-action="share" hidden>Share a link</button>
        <div class="asif-link" role="status"></div>
    </footer>`;

/** The browser keeps what an exercise handed over, and how the learner last looked at it. */
const [START, OUTLOOK] = ["asif-draft/playground-start", "asif-outlook"];

/**
 * Leaves a program for the playground to begin with, unless it has an edited draft of that name.
 * @param {string} name
 * @param {Request} request
 */
export function handOver(name, request) {
    store(`${START}#${name}`, JSON.stringify(request));
    store(`${OUTLOOK}#${name}`, null);
}

/**
 * @param {string | null} json
 * @returns {Partial<Request>}
 */
function parsed(json) {
    return JSON.parse(json ?? "{}");
}

/** Any other anchor is a heading's. */
function draftName() {
    if (isShared()) return sharedName();
    return location.hash.includes("/") ? location.hash : "";
}

/**
 * Only a site opens links, since under `asif serve` a stranger's program would run on the processor.
 * @param {HTMLElement} element
 */
export async function openPlayground(element) {
    // The page for printing has all the others in it.
    document.documentElement.classList.toggle("asif-playing", !document.querySelector(".asif-progress"));
    const name = draftName();
    addEventListener("hashchange", () => draftName() === name || location.reload());
    try {
        const first = ENGINE && isShared() ? await sharedProgram() : parsed(stored(START + name));
        new Playground(element, { ...FIRST, ...first }).start();
    } catch (error) {
        complain(element, error);
    }
}

class Playground {
    /**
     * @param {HTMLElement} element
     * @param {Request} first
     */
    constructor(element, first) {
        this.first = first;
        this.outlookKey = OUTLOOK + draftName();
        this.request = { ...structuredClone(this.first), ...parsed(stored(this.outlookKey)) };
        this.file = this.request.files[0];
        /** @type {Draft} Only a change to the files is saved in it, so that merely looking overwrites nothing. */
        this.draft = new Draft(`playground${draftName()}`, (isReplaced) => {
            if (isReplaced) this.replace({ ...this.first, ...parsed(this.draft.text), ...parsed(stored(this.outlookKey)) });
            this.versions.show();
        });
        this.versions = new Versions(this.draft, {
            work: () => this.work,
            restore: (text) => {
                this.replace(parsed(text));
                this.keep();
            },
        });
        /** @type {import("./inspector.js").Drawing | null} */
        this.drawing = null;

        this.pane = make("section", "asif-pane");
        this.pane.innerHTML = PANE;
        this.pane.ariaLabel = this.pane.dataset.pane = "Source";
        this.name = /** @type {HTMLInputElement} */ (find(this.pane, "footer input"));
        this.editor = new Editor(find(this.pane, ".asif-editor"), {
            edited: (text) => {
                this.file.text = text;
                this.keep();
            },
            paused: () => this.inspector.draw(),
            open: (name) => this.openNamed(name),
        });
        this.inspector = new Inspector(element, this.request, {
            pane: this.pane,
            chose: () => this.keepOutlook(),
            drew: (drawing) => {
                this.drawing = drawing;
                this.decorate();
            },
        });
        find(this.pane, "footer").append(...this.versions.elements);
        keepKeys(element);
    }

    /** The program, if it differs from the one that the playground began with. */
    get work() {
        const isEdited = JSON.stringify(this.request.files) !== JSON.stringify(this.first.files);
        return isEdited ? JSON.stringify(this.request) : null;
    }

    async start() {
        for (const [action, act] of Object.entries({ add: this.add, remove: this.remove, restart: this.restart })) {
            find(this.pane, `[data-action=${action}]`).addEventListener("click", () => {
                act.call(this);
                this.keep();
                this.editor.area.focus();
            });
        }
        this.name.addEventListener("change", () => {
            this.file.name = this.name.value.trim();
            this.keep();
            this.redraw();
        });
        const chooser = this.inspector.field("function");
        chooser.addEventListener("change", () => {
            this.openNamed(this.drawing?.functions.find((it) => it.key === chooser.value)?.place.file);
        });
        this.inspector.panes.addEventListener("click", (event) => {
            this.openNamed(within(event, "[data-place]")?.dataset.place?.replace(/:\d+$/, ""));
        });
        for (const type of ["click", "keyup"]) {
            this.editor.area.addEventListener(type, () => this.inspector.links.pin(this.editor.caretRow));
        }
        const share = find(this.pane, "[data-action=share]");
        share.hidden = ENGINE === null;
        share.addEventListener("click", () => this.share());
        this.open(this.file);
        await this.draft.start();
        if (this.inspector.drawings === 0) this.inspector.draw();
    }

    async share() {
        const place = find(this.pane, ".asif-link");
        try {
            const value = await linkTo(this.request);
            const isCopied = await navigator.clipboard?.writeText(value).then(() => true, () => false);
            const field = Object.assign(make("input", ""), { type: "text", readOnly: true, ariaLabel: "Link", value });
            place.replaceChildren(isCopied ? "Copied:" : "Copy this:", field);
            field.select();
        } catch (error) {
            complain(place, error);
        }
    }

    add() {
        const { files } = this.request;
        const extension = files[0].name.match(/\.\w+$/)?.[0] ?? ".c";
        let number = 2;
        while (files.some((file) => file.name === `unit${number}${extension}`)) number++;
        this.file = { name: `unit${number}${extension}`, text: "" };
        files.push(this.file);
        this.redraw();
    }

    remove() {
        this.versions.setAside(JSON.stringify(this.request));
        this.replace({ files: this.request.files.filter((it) => it !== this.file) });
    }

    restart() {
        this.versions.setAside();
        this.replace(this.first);
    }

    /** @param {Partial<Request>} request */
    replace(request) {
        Object.assign(this.request, structuredClone(request));
        this.file = this.request.files.find((it) => it.name === this.file.name) ?? this.request.files[0];
        this.inspector.showControls();
        this.redraw();
    }

    redraw() {
        this.drawing = null;
        this.open(this.file);
        this.inspector.draw();
    }

    /** @param {string | undefined} name */
    openNamed(name) {
        const file = this.request.files.find((it) => it.name === name);
        if (file && file !== this.file) this.open(file);
    }

    /** @param {Request["files"][number]} file */
    open(file) {
        this.file = file;
        this.name.value = this.editor.element.dataset.file = file.name;
        this.editor.show(file.text);
        this.decorate();
        const buttons = this.request.files.map((each) => {
            const button = make("button", "", each.name);
            button.ariaPressed = String(each === file);
            button.addEventListener("click", () => {
                this.open(each);
                find(this.pane, "[aria-pressed=true]").focus();
            });
            return button;
        });
        find(this.pane, ".asif-files").replaceChildren(...buttons);
        find(this.pane, "[data-action=remove]").hidden = buttons.length === 1;
    }

    /** Gives the editor's lines their notes, and the colours that link them to the other panes. */
    decorate() {
        if (!this.drawing) return;
        this.editor.annotate(this.drawing.notes);
        const drawn = new DOMParser().parseFromString(this.drawing.source_html, "text/html");
        const hues = new Map(all(drawn, "[data-hue]").map((it) => [it.dataset.place, it.dataset.hue]));
        for (const row of all(this.editor.copy, "[data-place]")) {
            if (hues.has(row.dataset.place)) row.dataset.hue = hues.get(row.dataset.place);
        }
    }

    keep() {
        this.draft.keep(this.work);
        this.keepOutlook();
    }

    keepOutlook() {
        find(this.pane, ".asif-link").replaceChildren();
        store(this.outlookKey, JSON.stringify({ ...this.request, files: undefined }));
    }
}
