// Outputs stream, so the memory of a run does not grow with its number of frames.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { test } from "node:test";
import { CLI, workspace } from "../support/cli.mjs";
import { characterBytes } from "../support/core.mjs";

/** Memory that is in use, found after a collection at each write. A process's peak would count its garbage too. */
const WATCHER = `import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
const { writeFileSync } = fs;
let [written, looked, most] = [0, -Infinity, 0];
fs.writeFileSync = (file, bytes) => {
  written += bytes.length;
  if (written - looked > 2e6) {
    // Buffers are freed in the background, which the second collection waits for.
    gc();
    gc();
    const { heapUsed, external } = process.memoryUsage();
    [looked, most] = [written, Math.max(most, heapUsed + external)];
  }
  writeFileSync(file, bytes);
};
syncBuiltinESMExports();
process.on("exit", () => console.log(most));`;

const CASES = [
  ["a.csv", 4500, "--velocities"],
  ["a.jsonl", 220, "--vertices"],
  ["a.npz", 14000, "--rig", "--joints"],
  ["b.npz", 700, "--vertices"],
];

for (const [name, fps, ...flags] of CASES) {
  test(`memory does not grow with the frames of sample ${flags.join(" ")} --out ${name}`, (t) => {
    const { path } = workspace(t, { "a.fbx": characterBytes });
    const node = ["--expose-gc", "--import", `data:text/javascript,${encodeURIComponent(WATCHER)}`];
    const [few, many] = [1, fps].map((rate) => {
      const args = [CLI, "sample", path("a.fbx"), "--clip=Walk", `--fps=${rate}`, ...flags, "--out", path(name)];
      return Number(execFileSync(process.execPath, [...node, ...args]));
    });
    const { size } = statSync(path(name));
    assert.ok(few > 0 && size > 20e6, `the output has only ${size} bytes`);
    assert.ok(many - few < size / 4, `${many - few} more bytes were held for an output of ${size}`);
  });
}
