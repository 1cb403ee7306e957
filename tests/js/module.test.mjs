// The two WebAssembly modules, and what follows when one traps.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { createScene, listEntries, load, setWasmSource } from "rigreel";
import { bvhSeeds } from "../fuzz/seeds/bvh.mjs";
import { arm, assertNear, characterBytes, open, refuses, snapshot, worldPosition } from "./support/core.mjs";
import { flatModel, nested } from "./support/demo3d-writer.mjs";
import { raw3d } from "./support/raw3d-writer.mjs";

const FULL = new URL(import.meta.resolve("rigreel/rigreel.wasm"));
const FBX_ONLY = new URL(import.meta.resolve("rigreel/rigreel-fbx.wasm"));

const assertSwings = (scene) => assertNear(worldPosition(scene.createPose().sample("swing", 1), "hand"), [0, 1.5, 0]);

test("rigreel-fbx.wasm plays FBX as the full module does", async (t) => {
  const poses = [];
  for (const source of [FULL, FBX_ONLY]) {
    setWasmSource(source);
    assertSwings(await open(t, arm().fbx.ascii()));
    poses.push(snapshot((await open(t, characterBytes)).createPose().sample("Walk", 0.3)));
  }
  assert.deepEqual(poses[1], poses[0]);
});

test("it holds no other reader, and names the full module for another format", async () => {
  setWasmSource(FBX_ONLY);
  for (const file of [raw3d({ nodes: [{}] }), nested({}), flatModel([]), bvhSeeds.figure])
    await refuses(file, "UNKNOWN_FORMAT", /full module, rigreel\.wasm/);
  await assert.rejects(createScene({ nodes: [] }), { code: "UNKNOWN_FORMAT", message: /rigreel\.wasm/ });
  await assert.rejects(listEntries(raw3d({})), { code: "UNKNOWN_FORMAT", message: /rigreel\.wasm/ });
  for (const text of ["not well-formed", "ZIP entry", "Xrotation", "BoxVisual"])
    assert.deepEqual(
      [FULL, FBX_ONLY].map((url) => readFileSync(url).includes(text)),
      [true, false],
      text,
    );
});

test("a URL or bytes from another realm will do", async (t) => {
  const foreignBytes = runInNewContext("Uint8Array.from(bytes)", { bytes: readFileSync(FULL) });
  for (const source of [{ href: FULL.href }, foreignBytes]) {
    setWasmSource(source);
    assertSwings(await open(t, arm().fbx));
  }
});

test("after a trap, the load fails, open scenes play on, and the instance is never used again", async (t) => {
  const { Instance } = WebAssembly;
  t.after(() => Object.assign(WebAssembly, { Instance }));
  let trapsNext = false;
  let callsAfterTrap = 0;
  // No known file traps, so one step is given an address beyond the memory.
  WebAssembly.Instance = class {
    constructor(module, imports) {
      let hasTrapped = false;
      const watch = ([name, run]) => [
        name,
        (...values) => {
          if (hasTrapped) callsAfterTrap++;
          if (!trapsNext || name !== "importStep") return run(...values);
          [trapsNext, hasTrapped] = [false, true];
          return run(0xfff00000);
        },
      ];
      this.exports = Object.fromEntries(Object.entries(new Instance(module, imports).exports).map(watch));
    }
  };
  setWasmSource(FULL);
  const bytes = arm().fbx.binary();
  const earlier = await open(t, bytes);

  trapsNext = true;
  const error = await load(bytes).catch((thrown) => thrown);
  assert.deepEqual([error.name, error.code, error.cause?.name], ["RigreelError", "INTERNAL", "RuntimeError"]);
  assertSwings(earlier);
  assertSwings(await open(t, bytes));

  // So many loads at once share instances. Those that share the one that traps fail with it, and no other does.
  trapsNext = true;
  const results = await Promise.allSettled(Array.from({ length: 24 }, () => open(t, new Blob([bytes]))));
  const failed = results.filter(({ status }) => status === "rejected");
  assert.deepEqual([...new Set(failed.map(({ reason }) => reason.code))], ["INTERNAL"]);
  assert.ok(failed.length < results.length / 2);
  for (const { value } of results) if (value) assertSwings(value);
  assert.equal(callsAfterTrap, 0);
});
