// The list of what has happened at a table.

import { h } from "./dom.js";

/** @import { GameEvent } from "./api.js" */
/** @import { Scene } from "./scene.js" */

/** As many as the server keeps. */
const maxLines = 2000;

export class Log {
  list = h("ol", { id: "log", tabindex: 0, "aria-label": "What has happened" });
  element = h("aside", "", h("h2", "", "What has happened"), this.list);

  /** @param {Scene} scene @param {string[]} warnings which head it */
  constructor(scene, warnings) {
    this.scene = scene;
    this.warnings = warnings;
  }

  /** Starts afresh from the events so far. @param {GameEvent[]} events */
  restore(events) {
    this.list.replaceChildren(...this.warnings.map((text) => h("li", "", text)));
    for (const event of events) this.add(event);
    this.age();
  }

  /** Marks all its lines as old news. */
  age() {
    for (const line of this.list.querySelectorAll(".new")) line.classList.remove("new");
  }

  /** @param {GameEvent} event */
  add(event) {
    const { scene, list } = this;
    const minor = scene.beats(event) === 0;
    if (!minor) scene.said.set(event.seat, event);
    list.append(h("li", { class: minor ? "new minor" : "new", "--seat": scene.colour(event.seat) }, scene.words(event.text)));
    if (list.childElementCount > maxLines) list.firstChild?.remove();
  }
}
