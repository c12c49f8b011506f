// Starts whatever a page of the class needs. The server decides what is saved and when time is up.

import { respellTimes } from "../asif/times.js";
import { takeOrders } from "./orders.js";
import { keepFresh } from "./refresh.js";
import { Sitting } from "./sitting.js";

respellTimes(document);
takeOrders();
const [quiz, refreshed] = ["quiz", "refreshed"].map((id) => document.getElementById(id));
if (quiz) new Sitting(quiz).start();
if (refreshed) keepFresh(refreshed);
