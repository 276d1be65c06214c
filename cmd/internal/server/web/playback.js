// The server sends a view only when the player has to decide, so what lies between is played back from its events.

/** @import { GameEvent, Table } from "./api.js" */
/** @import { Pacer } from "./pacer.js" */
/** @import { Chore, Scene } from "./scene.js" */

/** @typedef {{view: unknown, event?: GameEvent} & ({chore: Chore, beats?: undefined} | {chore?: undefined, event: GameEvent, beats: number})} Moment event is what has just happened */

/**
 * Gives the moments to stop at: for some beats after an event, or before a chore until the player
 * has done it. A skip passes on to the next chore, and a skip at a chore passes over them all.
 * @param {Table} table
 * @param {unknown} earlier the view before its events, if the player has had one
 * @param {Scene} scene
 * @param {Pacer} pacer
 * @param {(event: GameEvent) => void} note is told of each event as it happens
 * @returns {Generator<Moment>}
 */
export function* moments(table, earlier, scene, pacer, note) {
  const { events } = table;
  const { opening, apply, chore } = scene.drawing;
  if (table.events_cut) return events.forEach(note);

  const view = structuredClone(earlier ?? opening?.(table));
  const chosen = earlier && events.find(({ seat }) => seat === scene.seat);
  let hurried = false;
  /** @param {GameEvent | undefined} event */
  const choreOf = (event) => pacer.handsOn && !hurried && event?.seat === scene.seat && event !== chosen && chore?.(view, event);
  /** The player's own last event, which shares a moment with the chore after it. @type {GameEvent | undefined} */
  let unshown;

  pacer.skipping = false;
  for (const [i, event] of events.entries()) {
    const task = choreOf(event);
    if (task) {
      pacer.skipping = false;
      yield { view, event: unshown, chore: task };
      hurried = pacer.skipping;
    }
    note(event);
    apply?.(view, event);
    const beats = scene.beats(event);
    if (beats === 0) continue;
    unshown = event.seat === scene.seat && choreOf(events[i + 1]) ? event : undefined;
    if (!unshown && !pacer.skipping && pacer.beat > 0) yield { view, event, beats };
  }
}
