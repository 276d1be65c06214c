// Gets an answer from the server however bad the connection, and says what is wrong for just as long as it is.

import { Refusal } from "./api.js";

// In milliseconds.
const patience = 2500;
const retryDelay = 1000;

const slow = "The server is slow to answer. Still waiting…";
const silent = "The server does not answer. Is trashgym serve still running? Trying again…";

/** Carries one request at a time. A request that is replaced or hung up on never settles. */
export class Line {
  #current = new AbortController();

  /** @param {(trouble: string) => void} report is given "" when the trouble is over */
  constructor(report) {
    this.report = report;
  }

  hangUp() {
    this.#current.abort();
  }

  /**
   * Sends a request until it is answered, so a repeat must do no harm. A slow one is left
   * open beside its repeats, since an agent may be thinking.
   * @template T
   * @param {(signal: AbortSignal) => Promise<T>} send
   * @returns {Promise<T | Refusal>}
   */
  ask(send) {
    this.hangUp();
    const controller = (this.#current = new AbortController());
    const { signal } = controller;
    let troubled = false;
    return new Promise((resolve) => {
      /** @param {T | Refusal} answer */
      const finish = (answer) => {
        if (signal.aborted) return;
        controller.abort();
        if (troubled) this.report("");
        resolve(answer);
      };
      /** @param {string} trouble */
      const complain = (trouble) => {
        troubled = true;
        if (!signal.aborted) this.report(trouble);
      };
      /** @param {number} wait */
      const attempt = (wait) => {
        if (signal.aborted) return;
        let repeated = false;
        const timer = setTimeout(() => {
          repeated = true;
          complain(slow);
          attempt(2 * wait);
        }, wait);
        send(signal).then(finish, (error) => {
          if (error instanceof Refusal) return finish(error);
          clearTimeout(timer);
          complain(silent);
          if (!repeated) setTimeout(attempt, retryDelay, patience);
        });
      };
      attempt(patience);
    });
  }
}
