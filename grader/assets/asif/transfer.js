// Saving progress to a file, and merging one in.

import { collectLeftovers } from "./draft.js";
import { complain, find, make } from "./dom.js";
import { IS_CLASS } from "./place.js";
import { ask, engine } from "./server.js";

const MOST_MEBIBYTES = 32;
const IN_THE_BROWSER =
    "Your progress is in this browser and nowhere else, and goes if you clear its data. Safari also " +
    "clears it after a week without a visit. ";
const IN_A_CLASS =
    "Your progress is on the class's server, and follows your link. A copy can be brought into asif elsewhere. " +
    "None can be brought in here, since only what the server has judged counts.";
const PANEL = `
    <h2>Take it with you</h2>
    <p>One file carries your attempts and drafts to another browser, or to
        <code class="hljs">asif progress import</code>. Bringing a file in adds to what is here, and loses nothing.</p>
    <p class="asif-buttons">
        <button type="button" data-transfer="save">Save to a file</button>
        <button type="button" data-transfer="choose">Bring in a file…</button>
        <input type="file" hidden>
    </p>
    <div role="status"></div>`;

export async function saveToFile() {
    await collectLeftovers();
    const { text } = await ask(["export"]);
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    Object.assign(make("a", ""), { href, download: "asif-progress.json" }).click();
}

/**
 * @param {File} file
 * @returns {Promise<string>} A sentence about what came of it.
 */
async function bringIn(file) {
    if (file.size > MOST_MEBIBYTES << 20) throw new Error(`Nothing was brought in from that file: it is over ${MOST_MEBIBYTES} MiB.`);
    // Unlike `file.text()`, this heeds a byte order mark.
    const reader = new FileReader();
    reader.readAsText(file);
    await new Promise((resolve) => (reader.onloadend = resolve));
    if (typeof reader.result !== "string") throw new Error(`That file cannot be read: ${reader.error?.message}`);
    return (await ask(["import"], reader.result)).text;
}

/** @param {() => void} merged */
export function transferPanel(merged) {
    const panel = make("section", "asif-transfer");
    panel.innerHTML = PANEL;
    if (engine) find(panel, "p").prepend(IN_THE_BROWSER);
    if (IS_CLASS) {
        find(panel, "p").textContent = IN_A_CLASS;
        find(panel, "[data-transfer=choose]").hidden = true;
    }
    const status = find(panel, "[role=status]");
    const chooser = /** @type {HTMLInputElement} */ (find(panel, "input"));
    /** @param {Promise<string>} outcome */
    const report = (outcome) =>
        outcome.then((text) => status.replaceChildren(make("p", "asif-correct", text)), (error) => complain(status, error));
    find(panel, "[data-transfer=save]").addEventListener("click", () => {
        report(saveToFile().then(() => "The file is among your downloads."));
    });
    find(panel, "[data-transfer=choose]").addEventListener("click", () => chooser.click());
    chooser.addEventListener("change", async () => {
        const file = chooser.files?.[0];
        if (file) await report(bringIn(file));
        chooser.value = "";
        merged();
    });
    return panel;
}
