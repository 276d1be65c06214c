// Hooks for Node's loader. A game's imports are written for a bundler, which takes more than Node does.

import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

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

/**
 * Takes a JSON file that is imported without `with { type: "json" }`.
 * @type {import("node:module").LoadHook}
 */
export async function load(url, context, next) {
  if (context.format !== "json" || context.importAttributes.type) return next(url, context);
  const text = new TextDecoder().decode(await readFile(new URL(url)));
  return { format: "module", source: `export default JSON.parse(${JSON.stringify(text)});`, shortCircuit: true };
}
