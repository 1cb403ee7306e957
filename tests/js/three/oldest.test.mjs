// The binding's tests in Node again, on the oldest version of Three.js that the package supports.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { register } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../../scripts/support/system.mjs";

const hook = `export const resolve = (name, context, next) => next(name.replace(/^three(?=$|\\/)/, "three-oldest"), context);`;
register(`data:text/javascript,${encodeURIComponent(hook)}`);

const THREE = await import("three");
const { configureRenderer, createPlayback } = await import("rigreel/three");
const { open } = await import("../support/fbx-checks.mjs");
const { newFolder } = await import("../support/installed.mjs");
const { grid } = await import("../support/three-scenes.mjs");

test("WebGPU asks for a later version", async (t) => {
  assert.equal(THREE.REVISION, "160");
  const message = /needs Three.js 0.187 or later for WebGPURenderer, and this is 0.160/;
  await assert.rejects(configureRenderer({ render() {}, shadowMap: {}, backend: {} }), message);
  const three = { ...THREE, NodeMaterial: class {} };
  await assert.rejects(createPlayback(await open(t, grid().bytes()), { three }), message);
});

test("the binding's types compile beside types of Three.js that have no WebGPU entry", (t) => {
  const project = newFolder();
  t.after(() => rmSync(project, { recursive: true }));
  const [ours, theirs] = ["rigreel", "@types/three"].map((name) => join(project, "node_modules", name));
  for (const name of ["dist", "package.json"]) cpSync(join(root, name), join(ours, name), { recursive: true });
  mkdirSync(theirs, { recursive: true });
  const stock = join(root, "node_modules/@types/three/index.js");
  writeFileSync(join(theirs, "index.d.ts"), `export * from ${JSON.stringify(stock)};`);
  writeFileSync(join(project, "app.ts"), 'export * from "rigreel/three";');
  const flags = "--noEmit --strict --skipLibCheck false --target esnext --module preserve app.ts".split(" ");
  const { stdout, error } = spawnSync(join(root, "node_modules/.bin/tsc"), flags, { cwd: project, encoding: "utf8" });
  assert.ifError(error);
  assert.equal(stdout, "");
});

for (const subject of ["crowd", "habits", "looks", "playback", "skins"]) await import(`./${subject}.test.mjs`);
