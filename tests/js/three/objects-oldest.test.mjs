import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const here = (path) => new URL(path, import.meta.url);
// Without the runner's own variable, a test file reports as text.
const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
const run = (...args) =>
  spawnSync(process.execPath, ["--import", here("../support/objects-oldest.mjs").href, ...args], {
    cwd: fileURLToPath(here(".")),
    encoding: "utf8",
    env,
  });

test("the hook gives Three.js 0.160", () => {
  assert.equal(run("--input-type=module", "-e", 'console.log((await import("three")).REVISION)').stdout, "160\n");
});

for (const file of ["objects.test.mjs", "objects-avatars.test.mjs", "fbx-loader.test.mjs"]) {
  test(`${file} passes on Three.js 0.160`, () => {
    const { status, stdout, stderr } = run(file);
    assert.equal(status, 0, stdout + stderr);
  });
}
