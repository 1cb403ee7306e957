// Loads a file in a child process under a cap on time and memory.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const CHILD = fileURLToPath(new URL("capped-child.mjs", import.meta.url));

/**
 * Gives `{ code, message }` or the scene's counts. `megabytes` caps each WebAssembly memory, so a refusal that comes
 * after the memory is taken shows as OUT_OF_MEMORY. The child also checks that a failure harms no other scene.
 */
export function loadCapped(file, { megabytes = 64, seconds = 30, ...options } = {}) {
  const flags = [`--wasm-max-mem-pages=${megabytes * 16}`, `--max-old-space-size=${Math.max(megabytes, 128)}`];
  const child = spawnSync(process.execPath, [...flags, CHILD, JSON.stringify(options)], {
    input: file,
    timeout: seconds * 1000,
    killSignal: "SIGKILL",
    encoding: "utf8",
  });
  assert.notEqual(child.error?.code, "ETIMEDOUT", `it took more than ${seconds} s`);
  assert.equal(child.status, 0, child.stderr);
  return JSON.parse(child.stdout);
}

export function assertRefused(file, code, message, options) {
  const outcome = loadCapped(file, options);
  assert.equal(outcome.code, code, JSON.stringify(outcome));
  assert.match(outcome.message, message);
}
