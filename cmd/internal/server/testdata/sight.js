// Lists what a player could not read or see without scrolling.
() => {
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

  for (const element of all(".mine :is(.card, .wall, .cash), .hand .card, .felt .offered, .name, .tally, .dock button, #prompt, #deal")) {
    const box = element.getBoundingClientRect();
    for (let frame = element.parentElement; frame; frame = frame.parentElement) {
      if (frame !== document.documentElement && getComputedStyle(frame).overflowY === "visible") continue;
      const { left, top, right, bottom } = frame === document.documentElement ? new DOMRect(0, 0, innerWidth, innerHeight) : frame.getBoundingClientRect();
      if (element.id === "deal" && innerHeight < 700) break; // a short lobby scrolls
      if (box.left < left - 1 || box.top < top - 1 || box.right > right + 1 || box.bottom > bottom + 1) faults.push(`${name(element)} is cut off`);
    }
  }
  const names = all(".name").map((element) => element.textContent);
  if (new Set(names).size < names.length) faults.push(`the names are ${names}`);
  return [...new Set(faults)].slice(0, 5);
}
