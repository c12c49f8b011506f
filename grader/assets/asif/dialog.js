// The inspector as a dialog over a chapter, whose column of text is too narrow for it.

import { find, keepKeys, make } from "./dom.js";
import { Inspector } from "./inspector.js";
import { ROOT } from "./place.js";
import { handOver } from "./playground.js";

const SHELL = `
    <header>
        <span class="asif-kicker">Inspector</span>
        <span class="asif-title" role="heading" aria-level="2"></span>
        <a>Edit in the playground</a>
        <button type="button">Close</button>
    </header>
    <div></div>`;

/**
 * @param {import("./inspector.js").Request} request
 * @param {string} title
 * @param {string} name Under which the playground keeps its draft of this program.
 */
export function inspect(request, title, name) {
    const dialog = make("dialog", "asif-dialog");
    dialog.innerHTML = SHELL;
    dialog.ariaLabel = `Inspector: ${title}`;
    find(dialog, ".asif-title").textContent = title;
    const inspector = new Inspector(find(dialog, ":scope > div"), request);
    const link = find(dialog, "a");
    link.setAttribute("href", `${ROOT}playground.html#${name}`);
    // Opening the link in a new tab is not a click.
    for (const type of ["click", "pointerdown"]) {
        link.addEventListener(type, () => handOver(name, inspector.request));
    }
    keepKeys(dialog);
    // mdBook cancels every form's submission, so a form cannot close it.
    find(dialog, "header > button").addEventListener("click", () => dialog.close());
    const { classList } = document.documentElement;
    dialog.addEventListener("close", () => {
        dialog.remove();
        classList.toggle("asif-under-dialog", document.querySelector(".asif-dialog[open]") !== null);
    });
    classList.add("asif-under-dialog");
    document.body.append(dialog);
    dialog.showModal();
    find(dialog, "[role=tab][aria-selected=true]").focus();
    inspector.draw();
}
