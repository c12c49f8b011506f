// The desk's forms. An objection appears under its form, which keeps what was typed. After a change
// the page is loaded again, with the receipt at its top.

const RECEIPT = "asif-receipt";
const NO_REPLY = "The server did not reply, so this may not have been done. It is safe to send it again.";

export function takeOrders() {
    const receipt = document.getElementById("receipt");
    if (!receipt) return;
    receipt.textContent = history.state?.[RECEIPT] ?? "";
    history.replaceState(null, "");
    if (receipt.textContent) receipt.scrollIntoView({ block: "center" });
    document.addEventListener("submit", (event) => {
        const form = event.target;
        if (!(form instanceof HTMLFormElement) || !form.matches(".order")) return;
        event.preventDefault();
        if (!form.hasAttribute("aria-busy")) send(form, new FormData(form, event.submitter));
    });
}

/**
 * @param {HTMLFormElement} form
 * @param {FormData} fields
 */
async function send(form, fields) {
    const outcome = /** @type {HTMLElement} */ (form.querySelector(".outcome"));
    const url = form.getAttribute("action") ?? "";
    const body = new URLSearchParams([...fields].map(([name, value]) => [name, String(value)]));
    body.set("zone", Intl.DateTimeFormat().resolvedOptions().timeZone);
    form.setAttribute("aria-busy", "true");
    outcome.className = "outcome";
    outcome.textContent = "Working…";
    // Checking a chapter or regrading a class takes as long as it takes.
    const reply = await fetch(url, { method: "POST", body })
        .then(async (response) => ({ isDone: response.ok, text: await response.text() }))
        .catch(() => ({ isDone: false, text: NO_REPLY }));
    if (reply.isDone && !fields.has("preview") && !url.endsWith("/preview")) {
        history.replaceState({ [RECEIPT]: reply.text }, "");
        return location.reload();
    }
    form.removeAttribute("aria-busy");
    outcome.classList.toggle("asif-incorrect", !reply.isDone);
    outcome.textContent = reply.text;
    if (reply.isDone && url.endsWith("/preview")) {
        outcome.replaceChildren(Object.assign(document.createElement("a"), { href: reply.text, textContent: "Open the stand-in's page" }));
    }
}
