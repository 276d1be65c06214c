// Hooks for Node's loader. A game's imports are written for a bundler, which takes more than Node does.

import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { compileFunction } from "node:vm";

/**
 * Finds "boardgame.io/core", which is a folder, and "./cards", which has no extension, as `require` would.
 * @type {import("node:module").ResolveHook}
 */
export async function resolve(specifier, context, next) {
  try {
    return await next(specifier, context);
  } catch (error) {
    try {
      return await next(pathToFileURL(createRequire(context.parentURL ?? "").resolve(specifier)).href, context);
    } catch {
      throw error;
    }
  }
}

/** @type {(url: string) => Promise<string>} */
const textOf = async (url) => new TextDecoder().decode(await readFile(new URL(url)));

/** @param {string} source */
function isCommonJS(source) {
  try {
    compileFunction(source);
    return true;
  } catch {
    return false;
  }
}

/**
 * Takes a JSON file that is imported without `with { type: "json" }`, and an ES module whatever its package's `type`.
 * @type {import("node:module").LoadHook}
 */
export async function load(url, context, next) {
  if (context.format === "json" && !context.importAttributes.type) {
    const source = `export default JSON.parse(${JSON.stringify(await textOf(url))});`;
    return { format: "module", source, shortCircuit: true };
  }
  const isDoubtful = context.format !== "module" && url.startsWith("file:") && url.endsWith(".js");
  if (isDoubtful && !url.includes("/node_modules/") && !isCommonJS(await textOf(url))) {
    return next(url, { ...context, format: "module" });
  }
  return next(url, context);
}
