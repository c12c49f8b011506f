// Colours C and C++, with the highlight.js that mdBook has loaded.

import { all, make } from "./dom.js";

/**
 * @typedef {object} Highlighter
 * @property {(language: string, code: string, lenient: boolean) => {value: string}} highlight
 * @property {(block: Element) => void} highlightBlock
 */

/** @type {Highlighter} */
const highlighter = Reflect.get(window, "hljs");

/**
 * Colours the code blocks that have come into `element` since the page was loaded.
 * @param {Element} element
 */
export function colourBlocks(element) {
    for (const block of all(element, "pre > [class*=language-]")) highlighter.highlightBlock(block);
}

/**
 * The pieces of each line of `text`. A comment that spans lines is cut at their ends.
 * @param {string} text
 * @returns {HTMLElement[][]}
 */
export function colouredLines(text) {
    const whole = document.createElement("div");
    whole.innerHTML = highlighter.highlight("cpp", text, true).value;
    /** @type {HTMLElement[][]} */
    const lines = [[]];
    const walker = document.createTreeWalker(whole, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
        // These two wrap a whole declaration, whose other words should keep the plain colour.
        const kind = node.parentElement?.className.replace(/hljs-(function|params)/, "") ?? "";
        for (const [index, piece] of (node.textContent ?? "").split("\n").entries()) {
            if (index > 0) lines.push([]);
            lines[lines.length - 1].push(make("span", kind, piece));
        }
    }
    return lines;
}
