// What the browser keeps from one visit to the next. One that refuses storage keeps nothing.

/** @param {string} key @returns {any} */
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`trashgym.${key}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} key @param {unknown} value */
export function remember(key, value) {
  try {
    localStorage.setItem(`trashgym.${key}`, JSON.stringify(value));
  } catch {
    // The choice still holds on this page.
  }
}
