// Text that the browser keeps across reloads.

export class Draft {
    /** @param {string} name */
    constructor(name) {
        this.key = `asif-draft/${name}`;
    }

    /** A browser may be set to store nothing, and then there is never a draft. */
    read() {
        try {
            return localStorage.getItem(this.key);
        } catch {
            return null;
        }
    }

    /**
     * @param {string | null} text `null` drops the draft.
     * @returns {boolean} Whether the browser did as asked.
     */
    keep(text) {
        try {
            if (text === null) localStorage.removeItem(this.key);
            else localStorage.setItem(this.key, text);
            return true;
        } catch {
            return false;
        }
    }
}
