// The browser's own storage. It may be set to keep nothing, and then it is always empty.

import { SCOPE } from "./place.js";

/** @param {string} prefix */
export function keysFrom(prefix) {
    try {
        const keys = Object.keys(localStorage).filter((key) => key.startsWith(SCOPE + prefix));
        return keys.map((key) => key.slice(SCOPE.length));
    } catch {
        return [];
    }
}

/** @param {string} key */
export function stored(key) {
    return keysFrom(key).includes(key) ? localStorage.getItem(SCOPE + key) : null;
}

/**
 * @param {string} key
 * @param {string | null} text `null` removes it.
 * @returns {boolean} Whether the browser did as asked.
 */
export function store(key, text) {
    try {
        if (text === null) localStorage.removeItem(SCOPE + key);
        else localStorage.setItem(SCOPE + key, text);
        return true;
    } catch {
        return false;
    }
}
