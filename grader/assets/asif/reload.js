// Reloads the page when its author has edited the course, and shows any faults above the chapter.

const PAUSE_MILLISECONDS = 1000;

/** @returns {Promise<{ stamp: string | null, faults: string[] } | null>} */
function edition() {
    return fetch("/api/edition").then((response) => response.json()).catch(() => null);
}

export async function followEdits() {
    const own = await edition();
    if (!own?.stamp) return;
    if (own.faults.length > 0) {
        const report = document.createElement("pre");
        Object.assign(report, { className: "asif-faults", role: "alert", textContent: own.faults.join("\n\n") });
        document.querySelector("main")?.prepend(report);
    }
    for (;;) {
        await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
        const latest = document.hidden ? null : await edition();
        if (latest && latest.stamp !== own.stamp) return location.reload();
    }
}
