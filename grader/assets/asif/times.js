// The server writes a time in its own zone. A deadline must be read in the reader's.

/** @param {ParentNode} parent */
export function respellTimes(parent) {
    for (const time of parent.querySelectorAll("time")) {
        time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    }
}
