// Lists what a player could not read or see without scrolling.
async () => {
  await new Promise(requestAnimationFrame); // by then the page has heard of a new size
  scrollTo(0, 0);
  const faults = [];
  const all = (selector) => [...document.querySelectorAll(selector)];
  const name = (element) => `${element.localName}.${element.getAttribute("class")} "${element.textContent.slice(0, 30)}"`;
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page is too wide");

  for (const element of all("body *")) {
    if (!element.checkVisibility() || element.getBoundingClientRect().width === 0 || ![...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim())) continue;
    const size = parseFloat(getComputedStyle(element).fontSize) * (element instanceof SVGElement ? Math.abs(element.getScreenCTM().a) : 1);
    if (size < 11) faults.push(`${name(element)} is ${size.toFixed(1)}px`);
  }

  for (const element of all(".mine :is(.card, .wall, .cash), .hand .card, .felt .offered, .wall, .slots, .cash, .points, .heap, .middle > *, .name, .tally, .dock button, #prompt, #deal")) {
    const box = element.getBoundingClientRect();
    if (!element.checkVisibility()) continue;
    // A button may have to be scrolled to, if a sign says so and the table itself offers the move.
    if (element.matches(".more > .move:not(.advised)") && all(`.felt [data-action="${element.dataset.action}"]`).length > 0) continue;
    for (let frame = element.parentElement; frame; frame = frame.parentElement) {
      if (frame !== document.documentElement && getComputedStyle(frame).overflowY === "visible") continue;
      const { left, top, right, bottom } = frame === document.documentElement ? new DOMRect(0, 0, innerWidth, innerHeight) : frame.getBoundingClientRect();
      if (element.id === "deal" && innerHeight < 700) break; // a short lobby scrolls
      if (box.left < left - 1 || box.top < top - 1 || box.right > right + 1 || box.bottom > bottom + 1) faults.push(`${name(element)} is cut off`);
    }
  }
  for (const element of all(".name span")) {
    if (element.scrollWidth > element.clientWidth + 1 && element.textContent.length <= 9) faults.push(`${name(element)} is not whole`);
  }
  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT), range = document.createRange();
  while (texts.nextNode()) {
    for (const word of texts.currentNode.data.matchAll(/(?<![\w/.])\w{2,12}\b/g)) {
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      const parts = [...range.getClientRects()];
      if (parts.some((part) => part.top >= parts[0].bottom - 2)) faults.push(`the word "${word[0]}" is broken`);
    }
  }
  const names = all(".name").map((element) => element.textContent);
  if (new Set(names).size < names.length) faults.push(`the names are ${names}`);
  return [...new Set(faults)].slice(0, 5);
}
