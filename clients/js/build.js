// Builds the package, which needs Go.
//
//   node build.js              here, with the built-in games
//   node build.js MAIN FOLDER  in FOLDER, from a Go package of yours that calls library.Main
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const here = import.meta.dirname;
const args = process.argv.slice(2);
if (args.length !== 0 && args.length !== 2) fail("Give your Go package and the folder to build in, as in: node build.js ./cmd/library dist");
const [main = "github.com/trashgym/trashgym/cmd/wasm", folder = here] = args;

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(message);
  process.exit(1);
}

/** @param {string[]} words */
function go(...words) {
  try {
    const env = { ...process.env, GOOS: "js", GOARCH: "wasm", CGO_ENABLED: "0" };
    return execFileSync("go", words, { cwd: args.length ? "." : here, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
  } catch (error) {
    fail(`Building trashgym.wasm takes Go and the source of trashgym. ${error}`);
  }
}

/** @param {string} dir */
function readPackage(dir) {
  const path = join(dir, "package.json");
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
}

/**
 * Copies a file or a folder of the package. cpSync would keep the mode, and Go's module cache is read-only.
 * @param {string} path
 */
function copy(path) {
  if (statSync(join(here, path)).isDirectory()) {
    mkdirSync(join(folder, path), { recursive: true });
    for (const name of readdirSync(join(here, path))) copy(join(path, name));
  } else {
    writeFileSync(join(folder, path), readFileSync(join(here, path)));
  }
}

const own = readPackage(here);
if (existsSync(folder) && readdirSync(folder).length > 0 && readPackage(folder).name !== own.name) {
  fail(`${folder} holds other files, which could be overwritten. Give a new folder, or that of an earlier build.`);
}
const [name, ...imports] = go("list", "-f", '{{.Name}} {{join .Deps " "}}', main).split(" ");
if (name !== "main" || !imports.includes("github.com/trashgym/trashgym/export/library")) {
  fail(`${main} must be a package main that calls library.Main.`);
}
go("build", "-trimpath", "-ldflags=-s", "-o", resolve(folder, "dist", "trashgym.wasm"), main);

if (resolve(folder) !== here) {
  writeFileSync(join(folder, "package.json"), JSON.stringify({ ...own, scripts: undefined }, null, 2) + "\n");
  for (const file of own.files) {
    if (file !== "dist") copy(file);
  }
}

// Go's glue must come from the same release as the compiler. It sets Go, fs, path and process on
// the global object, which would mislead other code on a page, so it gets a stand-in.
const glue = readFileSync(join(go("env", "GOROOT"), "lib", "wasm", "wasm_exec.js"), "utf8");
writeFileSync(
  join(folder, "dist", "wasm_exec.js"),
  `// @ts-nocheck
const globalThis = { Array, Date, Object, TextDecoder, TextEncoder, Uint8Array, console, crypto, performance };
${glue}
const { fs } = globalThis;
export default globalThis;
`,
);
