import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

const root = join(import.meta.dirname, "../../../..");
const outside = mkdtempSync(join(tmpdir(), "boardgameio-"));
const project = join(outside, "project");
after(() => rmSync(outside, { recursive: true }));
mkdirSync(project);
symlinkSync(join(root, "node_modules"), join(project, "node_modules"));

const gameWith = (move) => `{
  setup: () => ({}),
  moves: { end({ events }, winner) { ${move}; events.endGame({ winner }); } },
  ai: { enumerate: () => ["0", "1"].map((id) => ({ move: "end", args: [id] })) },
}`;
const files = {
  "package.json": '{"type": "commonjs"}',
  "cards.json": '\ufeff["ace"]',
  "rules.js": 'export { default as cards } from "./cards.json";',
  "bundled.js": `import "boardgame.io/core"; import { cards } from "./rules";
    export const Big_Game = ${gameWith('console.log(cards[0]); process.stdout.write("!")')}; export default Big_Game;`,
  "plain.cjs": `module.exports = ${gameWith("")};`,
  "two.cjs": `exports.__esModule = true; exports.default = ${gameWith("")}; exports.Other = ${gameWith("")};`,
  "throws.js": `export default ${gameWith("events.nothing()")};`,
  "silent.js": "export default { setup: () => ({}) };",
  "../lonely.cjs": `module.exports = ${gameWith("")};`,
};
for (const [name, text] of Object.entries(files)) writeFileSync(join(project, name), text);

function describe(...args) {
  const options = { cwd: project, input: '[{"op":"describe","version":1}]\n', encoding: "utf8" };
  const host = join(root, "clients/js/bin/boardgameio.js");
  const { stdout, stderr } = spawnSync(process.execPath, [host, ...args], options);
  return { ...JSON.parse(stdout)[0], stderr };
}

test("a game that is written for a bundler loads, and what it prints stays out of the answers", () => {
  const { id, stderr } = describe("bundled.js");
  assert.equal(id, "big_game");
  assert.equal(stderr.match(/ace/g).length, 10);
});

test("CommonJS loads, and an export can be named", () => {
  assert.equal(describe("plain.cjs").id, "plain");
  assert.equal(describe("two.cjs:Other").id, "other");
});

test("a mistake is answered with its cause", () => {
  const mistakes = [
    [/no file absent.js/, "absent.js"],
    [/more than one game \(default, Other\); name one, as in two.cjs:Other/, "two.cjs"],
    [/no game named Third; it has default, Other/, "two.cjs:Third"],
    [/has no ai.enumerate/, "silent.js"],
    [/boardgame.io is not installed for/, "../lonely.cjs"],
    [/events.nothing is not a function, at .*throws.js:3/, "throws.js"],
    [/--max-moves takes a whole number/, "plain.cjs", "--max-moves", "many"],
    [/--bot takes NAME=FILE/, "plain.cjs", "--bot", "rules.js"],
  ];
  for (const [cause, ...args] of mistakes) assert.match(describe(...args).error, cause);
});
