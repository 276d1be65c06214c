// The second half of a double click, tap or key press would land on whatever the first one brought up.

/** How long after a press the same press is its echo, in milliseconds. */
const echoTime = 400;
/** How far a finger strays between two taps, in pixels. */
const echoReach = 48;

/** Keeps echoes from the whole page. Typing, and the fields of a form, are left alone. */
export function dropEchoes() {
  /** @type {MouseEvent | undefined} */
  let click;
  /** @type {KeyboardEvent | undefined} */
  let press;
  /** @type {(event: Event, earlier: Event) => boolean} */
  const follows = (event, earlier) => event.timeStamp - earlier.timeStamp < echoTime;
  /** @param {Event} event */
  const drop = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };

  addEventListener("click", (event) => {
    if (event.detail === 0) return; // it came from a key
    if (click && follows(event, click) && Math.hypot(event.x - click.x, event.y - click.y) < echoReach) drop(event);
    else if (event.target instanceof Element && event.target.closest("button, [role=button]")) click = event;
  }, { capture: true });

  addEventListener("keydown", (event) => {
    if (!/^(\d|Enter| )$/.test(event.key) || (event.key !== "Enter" && event.target instanceof HTMLInputElement)) return;
    if (event.repeat || (press?.key === event.key && follows(event, press))) drop(event);
    else press = event;
  }, { capture: true });
}
