// Brings the book's pages to life. The server, or a site's own engine, grades, compiles and draws; the
// modules in `asif/` only send what the learner does and put the replies in place.

import { all } from "./asif/dom.js";
import { startExercise } from "./asif/exercise.js";
import { followTally } from "./asif/homework.js";
import { forgiveDoubleClicks, holdAnchor, keepArrows } from "./asif/page.js";
import { IS_CLASS } from "./asif/place.js";
import { openPlayground } from "./asif/playground.js";
import { Progress } from "./asif/progress.js";
import { followEdits } from "./asif/reload.js";
import { openReview } from "./asif/review.js";
import { engine } from "./asif/server.js";
import { keepOffline } from "./asif/site/offline.js";
import { warnWhenUnkept } from "./asif/site/unkept.js";
import { embedStepper } from "./asif/stepper.js";
import { offerSyntaxes } from "./asif/syntax.js";
import { respellTimes } from "./asif/times.js";

offerSyntaxes();
forgiveDoubleClicks();
keepArrows();
holdAnchor(all(document, ".asif-exercise").map(startExercise));
for (const element of all(document, ".asif-stepper")) embedStepper(element);
for (const element of all(document, ".asif-playground")) openPlayground(element);
for (const element of all(document, ".asif-progress")) new Progress(element).start();
for (const element of all(document, ".asif-review")) openReview(element);
if (engine) {
    if (document.querySelector(".asif-exercise")) engine.warmUp();
    warnWhenUnkept(engine.database);
    keepOffline(engine);
} else if (IS_CLASS) {
    respellTimes(document);
    for (const element of all(document, ".asif-tally")) followTally(element);
} else {
    followEdits();
}
