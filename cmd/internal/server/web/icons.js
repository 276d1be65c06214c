// Line drawings on a grid of 24 by 24. The first path of each is filled.

import { svg } from "./dom.js";

const circle = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0";

/** @type {Record<string, [body: string, lines?: string]>} */
const paths = {
  paper: ["M8 4l5-1 4 2 3 4 1 5-3 5-5 2-6-1-4-5 1-3-1-4z", "M8 4l2 5-6 3m6-3l5 1 2-5m-2 5l1 5 5-1m-5 1l-6-1-3 6m3-6V9"],
  bottle: ["M10 2h4v4c0 2 3 3 3 6v8a2 2 0 0 1-2 2H9a2 2 0 0 1-2-2v-8c0-3 3-4 3-6z", "M10 4.5h4M7 13h10M7 18h10"],
  can: ["M6 5c0-3 12-3 12 0v14c0 3-12 3-12 0z", "M6 5c0 3 12 3 12 0M6 10c0 3 12 3 12 0M6 15c0 3 12 3 12 0"],
  bag: ["M10 7L8 2l4 1.5L16 2l-2 5c5 2 7 7 7 11 0 3-3 4-9 4s-9-1-9-4c0-4 2-9 7-11z", "M10 7h4m-4 3l-2 5m6-5l2 4"],
  mace: ["M10 9a5 5 0 1 0 10 0a5 5 0 1 0-10 0", "M11.5 12.5L3 21m0-3l3 3M15 4V1m5 8h3m-8 5v3M10 9H7m11.5-3.5l2-2m-2 9l2 2m-9-9l-2-2"],
  shield: ["M12 2l8 3v6c0 6-4 9-8 11-4-2-8-5-8-11V5z", "M12 2v20M4 11h16"],
  deflect: ["M3 19h18v3H3z", "M4 4l8 13 8-12m-5 1l5-1 1 5"],
  catapult: ["M15 4a3 3 0 1 0 6 0a3 3 0 1 0-6 0M3 20a2 2 0 1 0 4 0a2 2 0 1 0-4 0M16 20a2 2 0 1 0 4 0a2 2 0 1 0-4 0", "M2 17h20M4 17L16 8c2 2 6 1 7-2M9 17l3-6 3 6"],
  flame: ["M12 2c1 5 7 7 7 13a7 7 0 0 1-14 0c0-3 2-4 3-7l2 3c2-2 2-6 2-9z", "M12 21c-4-1-3-4 0-7 3 3 4 6 0 7"],
  bricks: ["M2 10h20v11H2zM7 4.5h10V10H7z", "M2 15.5h20M12 10v5.5M7 15.5V21m10-5.5V21"],
  gem: ["M7 4h10l5 6-10 11L2 10z", "M2 10h20M7 4l1 6 4 11 4-11 1-6M8 10l4-6 4 6"],
  storm: ["M7 15a4 4 0 0 1-1-8 6 6 0 0 1 11-1 4.5 4.5 0 0 1 1 9z", "M13 11l-3 6h4l-3 6"],
  megaphone: ["M3 10h4l10-6v16L7 14H3z", "M6 14l2 7h3l-1-5M20 9l2-1m-2 4h3m-3 3l2 1"],
  lens: ["M2 10a8 8 0 1 0 16 0a8 8 0 1 0-16 0", "M16 16l6 6M5 12l3-3 3 3 4-5"],
  server: ["M3 4h18v7H3zM3 13h18v7H3z", "M6 7.5h2m-2 9h2M14 15l3 3m0-3l-3 3M13 7.5h5"],
  sliders: ["M3 7h6v4H3zM15 13h6v4h-6z", "M6 2v5m0 4v11M18 2v11m0 4v5M12 2v20"],
  swap: ["M16 3l6 4-6 4zM8 13l-6 4 6 4z", "M3 7h13M8 17h13"],
  pump: ["M4 21V5a2 2 0 0 1 2-2h7a2 2 0 0 1 2 2v16z", "M2 21h15M7 6h5v4H7zM15 12h2v5a2 2 0 0 0 4 0V8l-3-3"],
  rewind: ["M12 5v14L2 12zM22 5v14l-10-7z"],
  smile: [circle, "M9 9v1.5M15 9v1.5M7.5 14c2 4 7 4 9 0z"],
  news: ["M3 4h18v16H3z", "M6 8h12M6 12h5v5H6zM14 12h4m-4 2.5h4M14 17h4"],
  ban: [circle, "M5.6 5.6l12.8 12.8"],
  tag: ["M3 3h9l10 10-9 9L3 12z", "M7 7.5h1"],
  rumour: ["M3 4h18v12h-9l-5 5v-5H3z", "M12 7v3.5m0 2.5v.1"],
  parachute: ["M3 11a9 9 0 0 1 18 0zM9.5 18h5v4h-5z", "M3 11l7 7m11-7l-7 7M12 2c-3 2-3 6-3 9m3-9c3 2 3 6 3 9"],
  bank: ["M2 9l10-6 10 6zM2 19h20v2H2z", "M5 12v5m4.7-5v5m4.6-5v5M19 12v5"],
  crash: ["M22 12v8h-8z", "M2 4l6 8 4-3 6 7"],
  hand: ["M7 13V6a1.5 1.5 0 0 1 3 0V4a1.5 1.5 0 0 1 3 0v1a1.5 1.5 0 0 1 3 0v2a1.5 1.5 0 0 1 3 0v8c0 4-2 7-6 7s-5-2-9-8c-1-2 1-3 3-1z", "M10 6v5m3-6v6m3-4v4"],
};

/** @param {string} name */
export function icon(name) {
  const [body, lines] = paths[name];
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { class: "body", d: body }), lines && svg("path", { d: lines }));
}
