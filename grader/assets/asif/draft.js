// Text that the learner is working on. It lives with their progress, and every open page follows it.
// What the server has yet to take waits in the browser, under `asif-draft/NAME`, then its writer and
// its base on further lines.

import { Outage } from "./outage.js";
import { onReturn } from "./page.js";
import { SCOPE } from "./place.js";
import { Latest, ask, whenBack } from "./server.js";
import { Unkept } from "./site/database.js";
import { keysFrom, store, stored } from "./storage.js";

/**
 * @typedef {object} Change
 * @property {string | null} text
 * @property {number} base The version that it was made from.
 * @property {string} writer
 * @property {"fresh" | "leftover" | "discarded"} claim
 */

/** The base of a text that was thrown away. */
const DISCARDED = -1;
const WRITER = uniqueName();
const neighbours = new BroadcastChannel(`${SCOPE}asif-drafts`);
const PREFIX = "asif-draft/";

/** `crypto.randomUUID` is missing from a page that came by plain HTTP. */
function uniqueName() {
    return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** Hands in whatever other pages left waiting in the browser. */
export async function collectLeftovers() {
    const keys = keysFrom(PREFIX).filter((key) => key.includes("\n"));
    for (const name of new Set(keys.map((key) => key.slice(PREFIX.length).split("\n")[0]))) {
        const draft = new Draft(name, () => {});
        draft.findLeftovers();
        await draft.sync();
    }
}

export class Draft {
    /** @type {string | null} */
    text = null;
    version = 0;
    /** @type {{text: string, time: number}[]} What was set aside, newest first. */
    earlier = [];
    /** @type {{text: string, time: number}[]} Those that only the browser has, since they are too long to send. */
    refused = [];
    /** @type {Map<string, Change>} By the keys under which they wait. */
    unsent = new Map();
    /** @type {string | null} The key of what is being typed here, if that is unsent. */
    ownKey = null;
    /** Why the text is nowhere but in this page, if so. */
    peril = "";
    /** The text is on record elsewhere, so the draft is to go. */
    isSpent = false;
    exchanges = new Latest();

    /**
     * @param {string} name
     * @param {(isReplaced: boolean) => void} changed Told whether `text` has come from elsewhere.
     */
    constructor(name, changed) {
        this.name = name;
        this.prefix = PREFIX + name;
        this.changed = changed;
    }

    findLeftovers() {
        for (const key of keysFrom(this.prefix)) {
            const [prefix, writer = "", base = "0"] = key.split("\n");
            if (prefix !== this.prefix) continue;
            const claim = Number(base) === DISCARDED ? "discarded" : "leftover";
            this.unsent.set(key, { text: stored(key), base: Number(base), writer, claim });
            if (claim === "leftover") this.text = stored(key);
        }
    }

    /** It is done when the server has been asked. */
    start() {
        this.findLeftovers();
        if (this.text !== null) this.changed(true);
        neighbours.addEventListener("message", ({ data }) => data === this.name && this.sync());
        onReturn(() => this.sync());
        addEventListener("beforeunload", (event) => this.peril && event.preventDefault());
        return this.sync();
    }

    /** @param {string | null} text `null` drops the draft. */
    keep(text) {
        this.text = text;
        this.isSpent = false;
        this.ownKey ??= `${this.prefix}\n${WRITER}\n${this.version}`;
        this.queue(this.ownKey, { text, base: this.version, writer: WRITER, claim: "fresh" });
    }

    /** Drops the draft once the server has all of it. Any sooner, a reload would bring back an older text. */
    retire() {
        this.isSpent = this.text !== null;
        if (this.isSpent) this.sync();
    }

    /** @param {string} text It becomes the newest of the earlier versions. */
    setAside(text) {
        this.earlier = [{ text, time: Date.now() / 1000 }, ...this.earlier.filter((it) => it.text !== text)];
        const writer = uniqueName();
        this.queue(`${this.prefix}\n${writer}\n${DISCARDED}`, { text, base: DISCARDED, writer, claim: "discarded" });
    }

    /**
     * @param {string} key
     * @param {Change} change
     */
    queue(key, change) {
        this.unsent.set(key, change);
        this.isStored = store(key, change.text);
        this.sync();
    }

    sync() {
        return this.exchanges.run(async () => {
            try {
                do await this.exchange();
                while (this.unsent.size > 0);
                this.peril = "";
            } catch (error) {
                const isUnkept = this.unsent.size > 0 && this.isStored === false;
                this.peril = isUnkept ? "This is not saved, and a reload will lose it." : "";
                if (error instanceof Outage) whenBack(this, () => this.sync());
                else if (error instanceof Error && !(error instanceof Unkept)) this.peril ||= `Only this browser has your text. ${error.message}`;
            }
            this.changed(false);
        });
    }

    /** Sends the oldest change, if there is one, and hears how the draft stands. */
    async exchange() {
        const [[key, change] = []] = this.unsent;
        const reply = await ask(["draft"], { name: this.name, change }).catch((error) => {
            if (error instanceof Outage || error instanceof Unkept || !key || !change?.text || key === this.ownKey) throw error;
            this.refused.push({ text: change.text, time: Date.now() / 1000 });
            this.unsent.delete(key);
            return ask(["draft"], { name: this.name });
        });
        if (change) neighbours.postMessage(this.name);
        if (key !== undefined && this.unsent.get(key) === change) {
            this.unsent.delete(key);
            store(key, null);
            if (key === this.ownKey) this.ownKey = null;
        }
        if (this.unsent.size > 0) return;
        const isReplaced = reply.text !== this.text;
        [this.text, this.version, this.earlier] = [reply.text, reply.version, [...this.refused, ...reply.earlier]];
        if (isReplaced) {
            this.isSpent = false;
            this.changed(true);
        } else if (this.isSpent) {
            this.keep(null);
        }
    }
}
