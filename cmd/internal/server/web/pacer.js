// The clock of the playback.

import { recall, remember } from "./memory.js";

/** At this many milliseconds a beat, or more, the player turns their own cards. */
const leisurely = 500;

export class Pacer {
  /** Whether the player has asked to pass over what is being played back. */
  skipping = false;
  /** Ends the wait in hand. */
  wake = () => {};

  /** @param {HTMLSelectElement} select of the milliseconds that a beat lasts */
  constructor(select) {
    this.select = select;
    const kept = recall("pace");
    if ([...select.options].some(({ value }) => value === kept)) select.value = kept;
    select.onchange = () => {
      remember("pace", select.value);
      if (!this.handsOn) this.wake();
    };
  }

  get beat() {
    return Number(this.select.value);
  }

  get handsOn() {
    return this.beat >= leisurely;
  }

  skip() {
    this.skipping = true;
    this.wake();
  }

  /**
   * Waits until it is woken or the beats are over, and then for as long as a dialog is open.
   * @param {number} [beats]
   */
  async wait(beats) {
    await new Promise((resolve) => {
      this.wake = () => resolve(undefined);
      if (beats) setTimeout(resolve, beats * this.beat);
    });
    const dialog = document.querySelector("dialog[open]");
    if (dialog) await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  }
}
