// The checks that run both in Node and in a browser. Each throws if it fails.

/** @import * as api from "../types.js" */
/** @typedef {{ dir: string, level: "easy" | "medium" | "hard", temperature: number }} Folder */

/**
 * @param {unknown} holds
 * @param {string} claim
 * @returns {asserts holds}
 */
function check(holds, claim) {
  if (!holds) throw new Error(`failed: ${claim}`);
}

/**
 * @param {unknown} a
 * @param {unknown} b
 */
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/**
 * @param {() => unknown} misuse
 * @param {string} phrase
 */
async function refuses(misuse, phrase) {
  const said = await Promise.resolve().then(misuse).then(() => "nothing", String);
  check(said.includes(phrase), `${misuse} says ${phrase}, not ${said}`);
}

/**
 * @param {api.Policy} policy
 * @param {any[]} cases
 * @param {number} tolerance
 */
function checkGolden(policy, cases, tolerance) {
  for (const [i, c] of cases.entries()) {
    const { observation, mask } = policy.encode(c.view);
    check(same([...observation], c.observation.map(Math.fround)) && same(mask, c.mask), `the inputs of case ${i}`);
    const { action, name, probabilities, value } = policy.act(c.view);
    check(probabilities[action] > 0 && name === policy.actions[action], `the move of case ${i}`);
    check(probabilities.length === mask.length && Math.abs(value - c.value) <= tolerance, `the value of case ${i}`);
    check(
      probabilities.every((p, a) => (mask[a] ? Math.abs(p - c.probabilities[a]) <= tolerance : p === 0)),
      `the probabilities of case ${i}`,
    );
  }
}

/**
 * Plays a game twice from one seed.
 * @param {api.Policy} policy
 * @param {api.Table} table
 */
function checkGame(policy, table) {
  const play = () => {
    table.reset(2n ** 64n - 1n);
    for (let seed = 0; table.status === "running"; seed++) {
      const { action, name, text } = policy.act(table.view(table.seat), { seed });
      check(!table.result && table.legal.some((move) => same(move, { action, name, text })), "the move is listed");
      table.step(action);
    }
    return [table.result, table.events(0), table.text(1)];
  };
  check(same(play(), play()), "seeds fix a game");
  check(table.seat === -1 && table.result?.shares.length === table.players && table.events(0).length > 0, "the game ends");
}

/**
 * @param {typeof api} trashgym
 * @param {string} file a policy for Trash
 */
async function checkMisuse({ loadPolicy, newTable }, file) {
  const any = (/** @type {any} */ value) => value;
  const policy = await loadPolicy(file);
  const table = await newTable("Garbage", { rules: { players: 3, wilds: ["J", "Q"], jokers: true }, seed: 1 });
  const view = table.view(table.seat);
  check(table.game === "trash" && table.players === 3 && view.rules.wilds.length === 2 && view.rules.jokers, "the rules hold");
  await refuses(() => loadPolicy(`${file}.gone`), ".gone");
  await refuses(() => loadPolicy(new Uint8Array(100).subarray(10, 14)), "cut short, at 4 bytes");
  await refuses(() => loadPolicy(any(undefined)), "must be a path");
  await refuses(() => loadPolicy(file, any({ level: "eesy" })), 'the nearest is "easy"');
  await refuses(() => loadPolicy(file, any({ temp: 0 })), '"temp" is not known');
  await refuses(() => loadPolicy(file, { temperature: NaN }), "temperature is NaN");
  await refuses(() => newTable("wat"), 'the nearest is "war"');
  await refuses(() => newTable("war", { rules: { players: 9 } }), "rule players");
  await refuses(() => loadPolicy(file, any({ level: "" })), "level");
  await refuses(() => loadPolicy(file, any(new Map([["level", "easy"]]))), "options is [object Map]");
  await refuses(() => newTable("war", { rules: any(new Map([["players", 3]])) }), "rules is [object Map]");
  await refuses(() => newTable("trash", { rules: { wilds: "" } }), 'rule wilds is ""');
  await refuses(() => newTable("trash", { rules: { wilds: any(["J", null]) } }), "rule wilds is null");
  await refuses(() => newTable("toss", { rules: { can: { count: 1 }, "can.count": 2 } }), "given twice");
  await refuses(() => policy.act({ ...view, seat: NaN }), "seat is null");
  await refuses(() => policy.act({ ...view, hand: "Z" }), "view: hand");
  await refuses(() => policy.act(any(undefined)), "must be an object");
  await refuses(() => policy.act(view, any(7)), "options is 7");
  await refuses(() => policy.act(view, { seed: -1 }), "seed");
  await refuses(() => policy.act(table.view((table.seat + 1) % 3)), "no decision");
  await refuses(() => table.step(200), "illegal action");
  await refuses(() => table.step(any(undefined)), "action is undefined");
  await refuses(() => table.events(-1), "seat is -1");
  check(same(table.view(table.seat), view), "misuse changes nothing");
  for (const freed of [policy, table, table]) freed.free();
  await refuses(() => policy.act(view), "freed");
  await refuses(() => table.view(0), "freed");
}

/** @param {typeof api} trashgym */
async function checkRuleShapes({ newTable }) {
  /** @type {[string, api.Rules, api.Rules][]} */
  const pairs = [
    ["toss", { paper: { count: 1, on_target: [0.3, 0.7, 0.3] } }, { "paper.count": 1, "paper.on_target": "0.3,0.7,0.3" }],
    ["war", { deck: [["trash_1", 30, 0], { card: "repair", copies: 4, torches: 2 }] }, { deck: "trash_1, 30, 0; repair, 4, 2" }],
    ["trash", { wilds: [] }, { wilds: "none" }],
  ];
  for (const [game, shaped, flat] of pairs) {
    check(same((await newTable(game, { rules: shaped })).rules, (await newTable(game, { rules: flat })).rules), `the rules of ${game}`);
  }
}

/** @param {typeof api} trashgym */
async function checkLateInit({ init }) {
  const { warn } = console;
  let said = "";
  console.warn = (text) => (said = text);
  await init("late.wasm").finally(() => (console.warn = warn));
  check(said.includes("no effect"), "a late source is named");
}

/**
 * Runs every check, and returns the number of golden cases that matched.
 * @param {typeof api} trashgym
 * @param {(path: string) => Promise<any>} readJSON
 */
export async function checkAll(trashgym, readJSON) {
  await refuses(() => trashgym.init("gone.wasm"), "trashgym.wasm cannot be loaded");
  await refuses(() => trashgym.init("folders.json"), "trashgym.wasm cannot be loaded");
  let matched = 0;
  for (const { dir, level, temperature } of /** @type {Folder[]} */ (await readJSON("folders.json"))) {
    const [cases, manifest] = await Promise.all([readJSON(`${dir}/golden.json`), readJSON(`${dir}/manifest.json`)]);
    const policy = await trashgym.loadPolicy(`${dir}/policy.safetensors`, { level, temperature });
    const { slack } = manifest.policy; // it follows from the logits, whose last digits differ between kernels
    check(Math.abs(policy.info.slack - slack) <= 1e-4 * slack, `${dir} has the slack ${slack}, not ${policy.info.slack}`);
    check(same({ ...policy.info, slack }, manifest.policy) && same(policy.actions, manifest.actions), `${dir} is described`);
    checkGolden(policy, cases, manifest.tolerance);
    checkGame(policy, await trashgym.newTable(manifest.game, { rules: manifest.rules }));
    matched += cases.length;
  }
  await checkMisuse(trashgym, "policy.safetensors");
  await checkRuleShapes(trashgym);
  await checkLateInit(trashgym);
  check(!["Go", "trashgym"].some((name) => name in globalThis), "the globals are left alone");
  return matched;
}
