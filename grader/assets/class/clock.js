// The server's clock, as well as a page can know it. Times are in milliseconds.

const MARGIN = 500;
const LONGEST_ALLOWANCE = 10000;

export class ServerClock {
    /** The least and the most by which the server can be ahead of this machine. */
    least = 0;
    most = NaN;
    roundTrip = 0;

    /**
     * The server read its clock at some moment between the request and the reply.
     * @param {number} now By the server's clock.
     * @param {number} sent By this machine's, as is `received`.
     * @param {number} received
     */
    set(now, sent, received) {
        this.least = now - received;
        const stillHolds = this.least <= this.most && this.most <= now - sent;
        if (!stillHolds) this.most = now - sent;
        this.roundTrip = received - sent;
    }

    /** Never later than the server's. */
    get now() {
        return Date.now() + this.least;
    }

    /**
     * How long an answer can still be typed and arrive in time, even behind another that is on its way.
     * @param {number} deadline
     */
    timeLeft(deadline) {
        return deadline - (Date.now() + this.most) - Math.min(2 * this.roundTrip, LONGEST_ALLOWANCE) - MARGIN;
    }
}
