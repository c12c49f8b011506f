/** Whatever answers the page cannot be reached for now. The message is for the learner. */
export class Outage extends Error {}
