// The choice between AT&T and Intel syntax. Each instruction comes in both, and the page's class says
// which shows. The choice holds for every listing, and is kept.

import { within } from "./dom.js";
import { store, stored } from "./storage.js";

const KEY = "syntax";
const CLASS = "asif-in-intel";

export function offerSyntaxes() {
    const { classList } = document.documentElement;
    classList.add("asif-scripted");
    classList.toggle(CLASS, stored(KEY) === "intel");
    document.addEventListener("click", (event) => {
        if (within(event, ".asif-syntax")) store(KEY, classList.toggle(CLASS) ? "intel" : null);
    });
}
