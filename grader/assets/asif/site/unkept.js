// Tells the learner when the browser will not keep their progress.

import { saveToFile } from "../transfer.js";
import { notify } from "./notice.js";

const UNKEPT =
    "This browser is not keeping your progress: its storage is turned off, full or just cleared. " +
    "You are still graded, but what you do is lost when you leave this page.";

/** @param {import("./database.js").Database} database */
export function warnWhenUnkept(database) {
    database.addEventListener("unkept", () => notify(UNKEPT, "Save it to a file", saveToFile));
    database.refresh();
}
