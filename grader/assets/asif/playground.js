// The playground: an inspector whose source can be edited.
//
// The part of the URL after `#` names the draft, so that a program brought from an exercise never
// takes the place of the learner's own.

import { all, complain, find, keepKeys, make } from "./dom.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { Inspector } from "./inspector.js";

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
        <button type="button" data-action="undo" hidden>Undo</button>
    </footer>`;

const UNKEPT = "This browser stores nothing for the page, so a reload will lose your text.";

/**
 * Leaves a program for the playground to begin with, unless it has an edited draft of that name.
 * @param {string} name
 * @param {Request} request
 */
export function handOver(name, request) {
    const [start, draft] = ["playground-start", "playground"].map((it) => new Draft(`${it}#${name}`));
    const [given, kept] = [start, draft].map((it) => JSON.stringify(stored(it)?.files));
    if (given === kept) draft.keep(null);
    start.keep(JSON.stringify(request));
}

/**
 * @param {Draft} draft
 * @returns {Request | null}
 */
function stored(draft) {
    try {
        const request = JSON.parse(draft.read() ?? "");
        return request.files.length > 0 ? { ...FIRST, ...request } : null;
    } catch {
        return null;
    }
}

export class Playground {
    /** @param {HTMLElement} element */
    constructor(element) {
        this.draft = new Draft(`playground${location.hash}`);
        this.first = stored(new Draft(`playground-start${location.hash}`)) ?? FIRST;
        this.request = stored(this.draft) ?? structuredClone(this.first);
        this.file = this.request.files[0];
        /** @type {Request | null} As it was before a file was removed, or all of them replaced. */
        this.undone = null;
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
        });
        this.inspector = new Inspector(element, this.request, {
            pane: this.pane,
            chose: () => this.keep(),
            drew: (drawing) => {
                this.drawing = drawing;
                this.decorate();
            },
        });
        keepKeys(element);
    }

    start() {
        const actions = { add: this.add, remove: this.remove, restart: this.restart, undo: this.undo };
        for (const [action, act] of Object.entries(actions)) {
            find(this.pane, `[data-action=${action}]`).addEventListener("click", () => {
                act.call(this);
                this.changed();
                this.editor.area.focus();
            });
        }
        this.name.addEventListener("change", () => {
            this.file.name = this.name.value.trim();
            this.changed();
        });
        for (const type of ["click", "keyup"]) {
            this.editor.area.addEventListener(type, () => this.inspector.links.pin(this.editor.caretRow));
        }
        window.addEventListener("hashchange", () => location.reload());
        this.open(this.file);
        this.inspector.draw();
    }

    add() {
        const { files } = this.request;
        const extension = files[0].name.match(/\.\w+$/)?.[0] ?? ".c";
        let number = 2;
        while (files.some((file) => file.name === `unit${number}${extension}`)) number++;
        this.file = { name: `unit${number}${extension}`, text: "" };
        files.push(this.file);
    }

    remove() {
        this.replace({ ...this.request, files: this.request.files.filter((it) => it !== this.file) });
    }

    restart() {
        this.replace(this.first);
    }

    undo() {
        if (this.undone) this.replace(this.undone);
        this.undone = null;
    }

    /** @param {Request} request */
    replace(request) {
        this.undone = structuredClone(this.request);
        Object.assign(this.request, structuredClone(request));
        this.file = this.request.files[0];
        this.inspector.showControls();
    }

    changed() {
        this.drawing = null;
        this.keep();
        this.open(this.file);
        this.inspector.draw();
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
        find(this.pane, "[data-action=undo]").hidden = this.undone === null;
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
        const isKept = this.draft.keep(JSON.stringify(this.request));
        if (!isKept) complain(find(this.inspector.element, ".asif-status"), UNKEPT);
    }
}
