// Finding, making and filling elements.

/**
 * @param {ParentNode} parent
 * @param {string} selector
 * @returns {HTMLElement}
 */
export function find(parent, selector) {
    const element = parent.querySelector(selector);
    if (!(element instanceof HTMLElement)) throw new Error(`the page has no ${selector}`);
    return element;
}

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
export function all(parent, selector) {
    return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
}

/**
 * The element that `event` happened in, or the nearest around it, that matches `selector`.
 * @param {Event} event
 * @param {string} selector
 */
export function within(event, selector) {
    const target = event.target instanceof Element ? event.target.closest(selector) : null;
    return /** @type {HTMLElement | null} */ (target);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children A string stays text.
 */
export function make(tag, className, ...children) {
    const element = document.createElement(tag);
    element.className = className;
    element.append(...children);
    return element;
}

/**
 * Replaces what `element` holds with HTML from the server, styled like the code around it.
 * @param {HTMLElement} element
 * @param {string} html
 */
export function fill(element, html) {
    element.innerHTML = html;
    for (const code of element.querySelectorAll("code")) code.classList.add("hljs");
}

/**
 * Replaces what `element` holds with the message of an error.
 * @param {HTMLElement} element
 * @param {unknown} error
 */
export function complain(element, error) {
    const message = error instanceof Error ? error.message : String(error);
    element.replaceChildren(make("p", "asif-invalid asif-trouble", message));
}

/**
 * Keeps the keys pressed in `element` from mdBook, to which an arrow means another chapter.
 * @param {HTMLElement} element
 */
export function keepKeys(element) {
    element.addEventListener("keydown", (event) => event.stopPropagation());
}

/**
 * Where the arrow, Home or End key leads from one of `count` places, or `null` for any other key.
 * @param {KeyboardEvent} event
 * @param {[string, string]} arrows The keys for back and forward.
 * @param {number} index
 * @param {number} count
 */
export function stepFor(event, [back, forward], index, count) {
    const wanted = { [back]: index - 1, [forward]: index + 1, Home: 0, End: count - 1 }[event.key];
    if (wanted === undefined || event.altKey || event.ctrlKey || event.metaKey) return null;
    event.preventDefault();
    return Math.max(0, Math.min(count - 1, wanted));
}
