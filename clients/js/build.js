// Builds dist/ from cmd/wasm. It needs Go, and the rest of the repository.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** @param {string[]} args */
function go(...args) {
  try {
    const env = { ...process.env, GOOS: "js", GOARCH: "wasm" };
    return execFileSync("go", args, { cwd: import.meta.dirname, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
  } catch (error) {
    console.error(`Building trashgym.wasm takes Go and a clone of trashgym. ${error}`);
    process.exit(1);
  }
}

go("build", "-trimpath", "-ldflags=-s", "-o", "dist/trashgym.wasm", "github.com/trashgym/trashgym/cmd/wasm");

// Go's glue must come from the same release as the compiler. It sets Go, fs, path and process on
// the global object, which would mislead other code on a page, so it gets a stand-in.
const glue = readFileSync(join(go("env", "GOROOT").trim(), "lib", "wasm", "wasm_exec.js"), "utf8");
writeFileSync(
  join(import.meta.dirname, "dist", "wasm_exec.js"),
  `// @ts-nocheck
const globalThis = { Array, Date, Object, TextDecoder, TextEncoder, Uint8Array, console, crypto, performance };
${glue}
const { fs } = globalThis;
export default globalThis;
`,
);
