// Standard output belongs to the protocol. What a game prints, often at each move, goes elsewhere.

import { format } from "node:util";

const MOST_MESSAGES = 10;

export class Output {
  /** Of a host's many copies, only the one that describes the game speaks. */
  speaks = false;
  #messages = 0;
  #write = process.stdout.write.bind(process.stdout);

  constructor() {
    process.stdout.write = process.stderr.write.bind(process.stderr);
    for (const method of /** @type {const} */ (["log", "info", "debug", "warn", "error", "dir", "table", "trace"])) {
      console[method] = (/** @type {unknown[]} */ ...parts) => this.#relay(parts);
    }
  }

  /** @param {string} line */
  answer(line) {
    this.#write(`${line}\n`);
  }

  /** @param {string} message */
  warn(message) {
    if (this.speaks) process.stderr.write(`warning: ${message}\n`);
  }

  /** @param {unknown[]} parts */
  #relay(parts) {
    if (!this.speaks || this.#messages > MOST_MESSAGES) return;
    const text = format(...parts);
    if (text.startsWith("ERROR: invalid move:")) return; // the engine's, for which there is one warning
    this.#messages++;
    process.stderr.write(this.#messages > MOST_MESSAGES ? "(the game's further messages are left out)\n" : `${text}\n`);
  }
}
