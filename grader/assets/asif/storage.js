// The browser's own storage. It may be set to keep nothing, and then it is always empty.

/** @param {string} prefix */
export function keysFrom(prefix) {
    try {
        return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    } catch {
        return [];
    }
}

/** @param {string} key */
export function stored(key) {
    return keysFrom(key).includes(key) ? localStorage.getItem(key) : null;
}

/**
 * @param {string} key
 * @param {string | null} text `null` removes it.
 * @returns {boolean} Whether the browser did as asked.
 */
export function store(key, text) {
    try {
        if (text === null) localStorage.removeItem(key);
        else localStorage.setItem(key, text);
        return true;
    } catch {
        return false;
    }
}
