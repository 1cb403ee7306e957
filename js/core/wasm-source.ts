// Finds and compiles rigreel.wasm, once.
import { RigreelError } from "./errors.js";

/** An address, the file's bytes, or a WebAssembly.Module, for which Node's type declarations have no name. */
export type WasmSource = string | URL | ArrayBuffer | ArrayBufferView | object;

let chosen: WasmSource | undefined;
let compiled: Promise<WebAssembly.Module> | undefined;

/**
 * Says where rigreel.wasm is, for a host that does not serve it beside the script, or chooses the smaller
 * rigreel-fbx.wasm. It counts for later loads.
 */
export function setWasmSource(source: WasmSource): void {
  if (!source || (typeof source !== "string" && typeof source !== "object")) {
    throw new TypeError("the source must be an address, bytes or a WebAssembly.Module");
  }
  chosen = source;
  compiled = undefined;
}

/** Jest and bundlers for servers have URL classes of their own, so one is known by its shape and used as text. */
function addressOf(source: WasmSource | undefined): string | undefined {
  return typeof source === "string" ? source : (source as Partial<URL> | undefined)?.href;
}

async function readFromDisk(path: string): Promise<Uint8Array<ArrayBuffer>> {
  // Through a variable, so that a bundler for the browser does not try to follow it.
  const name = "node:fs";
  const fs =
    globalThis.process.getBuiltinModule?.(name) ?? (await import(/* webpackIgnore: true */ /* @vite-ignore */ name));
  return fs.readFileSync(path.startsWith("file:") ? new URL(path) : path);
}

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  const address = addressOf(source);
  if (address === undefined) return WebAssembly.compile(source as BufferSource);
  if (globalThis.process?.versions?.node && !/^(https?|data|blob):/.test(address)) {
    return WebAssembly.compile(await readFromDisk(address));
  }
  const response = await fetch(address);
  if (!response.ok) throw new Error(`HTTP status ${response.status}`);
  const streams = response.headers.get("content-type") === "application/wasm";
  return streams ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}

async function findModule(): Promise<WebAssembly.Module> {
  let source = chosen;
  try {
    source ??= new URL("./rigreel.wasm", import.meta.url);
    const module = await compile(source);
    if (WebAssembly.Module.exports(module).some(({ name }) => name === "poseSample")) return module;
    throw new Error("it is some other WebAssembly module");
  } catch (cause) {
    compiled = undefined;
    const address = addressOf(source);
    const where = address === undefined ? "" : ` from ${address.slice(0, 200)}`;
    throw new RigreelError(
      "WASM_UNAVAILABLE",
      `could not load rigreel.wasm${where} (${cause instanceof Error ? cause.message : cause}). Copy it from the ` +
        "package's dist folder to beside the script, or pass its address to setWasmSource(). A content security " +
        "policy must allow 'wasm-unsafe-eval'.",
      { cause },
    );
  }
}

/** @internal */
export function wasmModule(): Promise<WebAssembly.Module> {
  // Deferred, so that a failure clears `compiled` after it has been set.
  compiled ??= Promise.resolve().then(findModule);
  return compiled;
}
