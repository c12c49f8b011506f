// Keeps a page that takes no answers up to date, without ever leaving it for an error page.

import { respellTimes } from "../asif/times.js";
import { request, sleep } from "./network.js";

/** @param {string} text Empty to say nothing. */
export function notify(text) {
    const notice = document.getElementById("notice");
    if (notice && notice.textContent !== text) notice.textContent = text;
}

/** @param {HTMLElement} part */
export async function keepFresh(part) {
    let shown = part.innerHTML;
    for (;;) {
        await sleep(Number(part.dataset.seconds) * 1000);
        if (document.hidden) continue;
        const { text } = await request(location.href);
        const fresh = new DOMParser().parseFromString(text, "text/html").getElementById(part.id);
        notify(fresh ? "" : "The server cannot be reached, so this page may be out of date.");
        if (!fresh) continue;
        respellTimes(fresh);
        part.dataset.seconds = fresh.dataset.seconds;
        if (fresh.innerHTML === shown) continue;
        shown = fresh.innerHTML;
        const open = [...part.querySelectorAll("details[id][open]")].map((it) => it.id);
        part.replaceChildren(...fresh.childNodes);
        for (const id of open) document.getElementById(id)?.toggleAttribute("open", true);
    }
}
