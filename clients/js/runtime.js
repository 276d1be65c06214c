/** @import { Source } from "./types.js" */

/** @typedef {(method: string, request: string, data: Uint8Array) => { result: string, error?: string }} Entry */

/** @type {Entry} */
let entry;
/** @type {Promise<void> | undefined} */
let started;
/** @type {Source | undefined} */
let source;

/** @type {typeof import("./types.js").init} */
export function init(wasm) {
  if (!started) source = wasm;
  if (wasm !== undefined && String(wasm) !== String(source)) {
    console.warn("trashgym: the source given to init() has no effect, since the module has been started; call init() first");
  }
  started ??= start(wasm ?? new URL("./dist/trashgym.wasm", import.meta.url)).catch((cause) => {
    started = undefined;
    throw new Error(
      `trashgym.wasm cannot be loaded: ${cause.message}. ` +
        `Build it with "npm run build" in clients/js, or tell init() where it is.`,
      { cause },
    );
  });
  return started;
}

/** @param {Source} wasm */
async function start(wasm) {
  const module = await WebAssembly.compile(await read(wasm));
  // @ts-ignore: build.js writes it.
  const scope = /** @type {any} */ ((await import("./dist/wasm_exec.js")).default);
  const go = new scope.Go();
  // The program sets its entry at once and never ends, so wait only for an immediate failure.
  await Promise.race([go.run(await WebAssembly.instantiate(module, go.importObject)), undefined]);
  if (!scope.trashgym) throw new Error("it is some other module");
  entry = scope.trashgym;
}

/**
 * Calls a method of export/library, once init has finished.
 * @param {string} method
 * @param {object} request
 * @param {Uint8Array} data
 */
export function call(method, request, data = new Uint8Array()) {
  const { result, error } = entry(method, JSON.stringify(request), data);
  if (error) throw new Error(error);
  return JSON.parse(result);
}

/**
 * @param {Source} source
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
export async function read(source) {
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength).slice();
  if (typeof source !== "string" && !(source instanceof URL)) {
    throw new TypeError(`the source is ${source}; it must be a path, a URL or bytes`);
  }
  // Asking Node this way leaves bundlers nothing to resolve.
  const fs = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  const place = String(source);
  if (fs && !/^(https?|data|blob):/i.test(place)) return fs.readFile(place.startsWith("file:") ? new URL(place) : place);
  const response = await fetch(place).catch((cause) => {
    throw new Error(`${place} cannot be fetched (${cause.message})`, { cause });
  });
  if (!response.ok) throw new Error(`${place} answered with status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}
