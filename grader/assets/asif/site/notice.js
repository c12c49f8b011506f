// Something about the whole site, which stays in view until it is closed.

import { make } from "../dom.js";

/**
 * @param {string} text
 * @param {string} label That of the button that does something about it.
 * @param {() => void} act
 */
export function notify(text, label, act) {
    const [action, close] = [label, "Close"].map((it) => Object.assign(make("button", "", it), { type: "button" }));
    const notice = make("div", "asif-notice", make("p", "", text), action, close);
    notice.role = "alert";
    action.addEventListener("click", act);
    close.addEventListener("click", () => notice.remove());
    document.body.append(notice);
}
