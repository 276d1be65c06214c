// Keeps the table in sight, whatever the window, the names and the length of the dock.

/** Classes of the stage, each of which gives up more to save room. The style sheets say what. */
const economies = ["tight", "tighter", "cramped"];

/** What has a sign if it must still be scrolled. */
const scrollers = ".board, .others, #moves, pre.view";

/** @param {Element} element */
const overflows = (element) => element.scrollHeight > element.clientHeight + 1;

/** @param {HTMLElement} root */
function fit(root) {
  const stage = root.querySelector(".stage");
  if (!stage) return;
  const parts = [...stage.querySelectorAll(".board, .others, pre.view")];
  stage.classList.remove(...economies);
  for (const economy of economies) {
    if (parts.some(overflows)) stage.classList.add(economy);
  }
  const advised = stage.querySelector(".move.advised");
  if (advised?.parentElement && overflows(advised.parentElement)) advised.scrollIntoView({ block: "nearest" });
  for (const element of stage.querySelectorAll(scrollers)) element.classList.toggle("more", overflows(element));
}

/** @param {HTMLElement} root of all that the page shows */
export function keepInSight(root) {
  new MutationObserver(() => fit(root)).observe(root, { childList: true, subtree: true });
  addEventListener("resize", () => fit(root));
}
