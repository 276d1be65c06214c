// Plays a game to its end by clicking. It follows the hint, but for each choice whose number is a multiple of
// `stray`, where it asks for none and takes the last move. It returns whether each choice was hinted.
async (stray) => {
  const sitting = document.querySelector(".sitting");
  const click = (selector) => new Promise((resolve) => {
    new MutationObserver((_, observer) => {
      if (["deciding", "over"].includes(sitting.dataset.state)) resolve(observer.disconnect());
      else sitting.querySelector("#result")?.click();
    }).observe(sitting, { attributeFilter: ["data-state"] });
    sitting.querySelector(selector).click();
  });
  const hinted = [];
  while (sitting.dataset.state === "deciding") {
    const follows = (hinted.length + 1) % stray !== 0;
    hinted.push(follows);
    if (follows) await click("#hint");
    await click(follows ? ".move.advised" : ".move:last-child");
  }
  return hinted;
}
