// Makes up to so many moves by clicking, two in three on the table itself where it has something to
// click. It runs in the page, for the mouse waits for frames.
async (most) => {
  const sitting = document.querySelector(".sitting");
  for (let moves = 0; moves < most && sitting.dataset.state === "deciding"; moves++) {
    const onTable = sitting.querySelectorAll(".felt .offered");
    const choices = moves % 3 < 2 && onTable.length > 0 ? onTable : sitting.querySelectorAll(".move");
    choices[(moves * moves >> 2) % choices.length].click();
    if (sitting.dataset.state !== "waiting") throw new Error("a click did nothing");
    await new Promise((resolve) => new MutationObserver((_, observer) => {
      if (["deciding", "over"].includes(sitting.dataset.state) || sitting.querySelector("#result")) resolve(observer.disconnect());
    }).observe(sitting, { attributeFilter: ["data-state"] }));
  }
}
