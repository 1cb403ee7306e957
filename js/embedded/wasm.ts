// For bundlers that do not copy a file that a script names by URL, such as esbuild. The package's export conditions
// give them the entry points in this folder, which carry the WebAssembly and the worker's script within them.
import { setWasmSource } from "../index.js";

declare const WASM_BASE64: string;

const text = atob(WASM_BASE64);
const bytes = new Uint8Array(text.length);
for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
setWasmSource(bytes);
