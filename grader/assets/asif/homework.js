// The score at the top of a homework's page, which follows each answer.

import { onReturn } from "./page.js";
import { Latest } from "./server.js";
import { respellTimes } from "./times.js";

/** @param {HTMLElement} tally */
export function followTally(tally) {
    const requests = new Latest();
    const refresh = () =>
        requests.run(async () => {
            try {
                const response = await fetch(tally.dataset.url ?? "");
                if (response.ok) tally.innerHTML = await response.text();
                respellTimes(tally);
            } catch {
                // The questions tell of an outage.
            }
        });
    document.addEventListener("asif-graded", refresh);
    onReturn(refresh);
}
