// Saves a student's answers as they are given, and shows the time left. The server decides both what
// is saved and when time is up; this script only reports it.

const TYPING_PAUSE_MILLISECONDS = 600;
const RETRY_MILLISECONDS = 1500;
const URGENT_SECONDS = 120;
/** A timer cannot wait for much longer than this. */
const A_DAY_IN_SECONDS = 86400;

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Asks until the server answers. Every request may be repeated safely.
 * @param {string} url
 * @param {RequestInit} options
 * @param {() => void} onDelay
 */
async function insist(url, options, onDelay) {
    for (;;) {
        const response = await fetch(url, options).catch(() => null);
        if (response && response.status !== 429 && response.status <= 500) return response;
        onDelay();
        await sleep(RETRY_MILLISECONDS);
    }
}

class Question {
    /** Saves go one at a time, so that an older answer cannot overtake a newer. */
    saving = Promise.resolve();
    pending = 0;
    typing = 0;

    /** @param {HTMLFormElement} form */
    constructor(form) {
        this.form = form;
        this.url = form.dataset.url ?? "";
        this.status = /** @type {HTMLElement} */ (form.querySelector(".status"));
        this.isImmediate = "immediate" in form.dataset;
        /** What the server has, or what the form began with. */
        this.saved = this.value();
        this.isAnswered = "saved" in form.dataset;
        form.addEventListener("submit", (event) => {
            event.preventDefault();
            this.save();
        });
        form.addEventListener("input", () => this.edited());
        form.addEventListener("keydown", (event) => {
            if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
        });
    }

    value() {
        const fields = /** @type {NodeListOf<HTMLInputElement>} */ (
            this.form.querySelectorAll("[type=text], textarea, :checked")
        );
        return [...fields].map((field) => field.value).join(", ");
    }

    isUnsaved() {
        return this.pending > 0 || this.value() !== this.saved;
    }

    /** An attempt is spent only when the student asks for it. */
    edited() {
        this.say(this.isImmediate ? "Not checked yet." : "Not saved yet.");
        clearTimeout(this.typing);
        if (!this.isImmediate) this.typing = setTimeout(() => this.save(), TYPING_PAUSE_MILLISECONDS);
    }

    save() {
        clearTimeout(this.typing);
        const answer = this.value();
        this.pending += 1;
        this.say("Saving…");
        this.saving = this.saving.then(() => this.send(answer));
    }

    /** @param {string} answer */
    async send(answer) {
        const headers = { "Content-Type": "application/json" };
        const options = { method: "POST", headers, body: JSON.stringify({ answer }) };
        const response = await insist(this.url, options, () => {
            this.say("Not saved yet: the server cannot be reached. Trying again…", "asif-incorrect");
        });
        this.pending -= 1;
        if (!response.ok) return this.say(`Not saved. ${await response.text()}`, "asif-incorrect");
        [this.saved, this.isAnswered] = [answer, answer.trim() !== ""];
        if (this.isUnsaved()) return;
        this.say(this.isAnswered ? "Saved. Looking at it…" : "No answer is saved.");
        if (this.isAnswered) this.look();
    }

    async look() {
        const answer = this.saved;
        const response = await insist(this.url, {}, () => {});
        const told = response.ok ? await response.json() : await response.text();
        if (answer !== this.saved) return;
        if (!response.ok) return this.say(`Saved. ${told}`, "asif-invalid");
        if (!this.isUnsaved()) this.status.innerHTML = told.html;
        if (told.attempts_left === 0) {
            for (const field of this.form.elements) field.toggleAttribute("disabled", true);
        }
    }

    /** @param {string} text */
    say(text, className = "saved") {
        const line = Object.assign(document.createElement("p"), { className, textContent: text });
        this.status.replaceChildren(line);
        showProgress();
    }
}

const forms = /** @type {NodeListOf<HTMLFormElement>} */ (document.querySelectorAll("form.answer"));
const questions = [...forms].map((form) => new Question(form));
let isLeaving = false;

function showProgress() {
    const progress = document.querySelector("#progress");
    const answered = questions.filter((question) => question.isAnswered).length;
    const isStuck = questions.some((it) => it.isUnsaved() && it.status.querySelector(".asif-incorrect"));
    progress?.replaceChildren(`${answered} of ${questions.length} answered${isStuck ? "; some not saved" : ""}`);
    progress?.classList.toggle("urgent", isStuck);
}

/** Sends what is still being typed. */
function flush() {
    for (const question of questions) {
        if (!question.isImmediate && question.isUnsaved()) question.save();
    }
    return Promise.all(questions.map((question) => question.saving));
}

/** @param {HTMLFormElement} form */
async function handIn(form) {
    await flush();
    const open = questions.filter((question) => !question.isAnswered || question.isUnsaved()).length;
    const warning = open > 0 ? `Questions with no answer, or an unsaved one: ${open}. ` : "";
    isLeaving = confirm(`${warning}Hand in? You cannot change anything afterwards.`);
    if (isLeaving) form.submit();
}

/** Reloading at zero shows whatever the server says: the end, or time that was added. */
async function countDown(/** @type {HTMLElement} */ timer) {
    const end = Date.now() + Number(timer.dataset.seconds) * 1000;
    for (let left; (left = Math.ceil((end - Date.now()) / 1000)) > 0; await sleep(500)) {
        const [hours, minutes, seconds] = [Math.floor(left / 3600), Math.floor(left / 60) % 60, left % 60];
        const parts = [hours > 0 ? `${hours} h` : "", `${minutes} min`, hours > 0 ? "" : `${seconds} s`];
        timer.textContent = `${parts.join(" ").trim()} left`;
        timer.classList.toggle("urgent", left <= URGENT_SECONDS);
        if (left <= 2) flush();
    }
    timer.textContent = "Time is up";
    await flush();
    isLeaving = true;
    location.reload();
}

for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}
const waiting = /** @type {HTMLElement | null} */ (document.querySelector("[data-reload-in]"));
if (waiting) {
    setTimeout(() => location.reload(), Math.min(Number(waiting.dataset.reloadIn), A_DAY_IN_SECONDS) * 1000);
}
const timer = document.getElementById("timer");
if (timer) countDown(timer);
document.getElementById("submit")?.addEventListener("submit", (event) => {
    event.preventDefault();
    handIn(/** @type {HTMLFormElement} */ (event.target));
});
addEventListener("beforeunload", (event) => {
    if (!isLeaving && questions.some((question) => question.isUnsaved())) event.preventDefault();
});
showProgress();
for (const question of questions.filter((it) => it.isAnswered)) await question.look();
