// The second half of a double click, tap or key press would land on whatever the first one brought up.

// How long after a press the same press is its echo, in milliseconds. Systems allow a double click 500.
const clickEcho = 600;
const keyEcho = 400;
/** How far a finger strays between two taps, in pixels. */
const echoReach = 48;

/** The last click on a button. @type {MouseEvent | undefined} */
let click;

/** @param {Event} event */
function drop(event) {
  event.preventDefault();
  event.stopPropagation();
}

/** Whether the target is one to press again and again, as one that steps through a list. @param {Event} event */
const repeats = ({ target }) => target instanceof Element && target.closest("[data-repeats]") !== null;

/** Keeps echoes from the whole page. Typing, and the fields of a form, are left alone. */
export function dropEchoes() {
  addEventListener("click", (event) => {
    if (event.detail === 0) return; // it came from a key
    const onButton = event.target instanceof Element && event.target.closest("button, [role=button]") !== null;
    const near = click && Math.hypot(event.x - click.x, event.y - click.y) < echoReach;
    const soon = click && event.timeStamp - click.timeStamp < clickEcho;
    const doubled = onButton && event.detail === 2; // by the system's own measure, which a person can lengthen
    if ((doubled || (near && soon)) && !repeats(event)) drop(event);
    else if (onButton) click = event;
  }, { capture: true });

  /** @type {KeyboardEvent | undefined} */
  let press;
  addEventListener("keydown", (event) => {
    if (!/^(\d|Enter| )$/.test(event.key) || repeats(event)) return;
    if (event.key !== "Enter" && event.target instanceof HTMLInputElement) return;
    if (event.repeat || (press?.key === event.key && event.timeStamp - press.timeStamp < keyEcho)) drop(event);
    else press = event;
  }, { capture: true });
}

/** Whether one more click in the place of the last would hit the element. @param {Element} element */
export function isUnderPointer(element) {
  const margin = 8;
  const { left, right, top, bottom } = element.getBoundingClientRect();
  if (!click) return false;
  return left - margin < click.x && click.x < right + margin && top - margin < click.y && click.y < bottom + margin;
}
