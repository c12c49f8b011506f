// Brings the live book's pages to life. The server grades, compiles and draws; the modules in
// `asif/` only send what the learner does and put the replies in place.

import { all, keepKeys } from "./asif/dom.js";
import { forgiveDoubleClicks, holdAnchor, keepArrows } from "./asif/page.js";
import { Playground } from "./asif/playground.js";
import { Progress } from "./asif/progress.js";
import { Question } from "./asif/question.js";
import { followEdits } from "./asif/reload.js";

forgiveDoubleClicks();
keepArrows();
const recalled = [];
for (const exercise of all(document, ".asif-exercise")) {
    keepKeys(exercise);
    for (const element of all(exercise, ".asif-question[data-question]")) {
        recalled.push(new Question(exercise, element).start());
    }
}
holdAnchor(recalled);
for (const element of all(document, ".asif-playground")) new Playground(element).start();
for (const element of all(document, ".asif-progress")) new Progress(element).start();
followEdits();
