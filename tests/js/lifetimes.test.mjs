import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { load } from "rigreel";
import { arm, assertNear, characterBytes, open, readProjectFile, snapshot, worldPosition } from "./support/core.mjs";
import { Fbx, QUAD } from "./support/fbx-writer.mjs";

const MEGABYTE = 2 ** 20;

function probe(name) {
  const script = fileURLToPath(new URL("support/memory-probe.mjs", import.meta.url));
  return JSON.parse(execFileSync(process.execPath, ["--expose-gc", script, name], { encoding: "utf8" }));
}

test("100,000 samples, or updates of an animator, allocate nothing that lasts and grow no memory", () => {
  for (const name of ["sampling", "animating"]) {
    const { before, after } = probe(name);
    assert.deepEqual([after.made, after.wasm], [before.made, before.wasm]);
    assert.ok(after.js - before.js < 100000, `${name}: JS memory grew by ${after.js - before.js} bytes`);
  }
});

test("bounds() takes memory for a shared mesh once, and not for each of its nodes", () => {
  const { before, after } = probe("boundingASharedMesh");
  assert.equal(after.wasm, before.wasm);
});

test("memory is flat over 1,000 rounds of load and dispose", () => {
  const { before, after } = probe("rounds");
  assert.deepEqual([after.made, after.wasm], [before.made, before.wasm]);
  assert.ok(after.js - before.js < MEGABYTE, `JS memory grew by ${after.js - before.js} bytes`);
});

test("scenes that are never disposed are freed once they are unreachable", () => {
  const { before, during, after } = probe("forgetting");
  assert.ok(during.wasm > before.wasm);
  assert.equal(after.wasm, before.wasm);
  assert.ok(after.js - before.js < MEGABYTE, `JS memory grew by ${after.js - before.js} bytes`);
});

test("a view alone keeps its pose's memory", () => {
  assert.deepEqual(probe("keepingOnlyAView"), { unchanged: true });
});

test("views stay valid while other files load and 5,000 more poses are made, in other memories too", async (t) => {
  const scene = await open(t, characterBytes);
  const body = scene.nodes.meshes.findIndex((mesh) => scene.meshes[mesh]?.skin);
  const pose = scene.createPose().sample(0, 0.3);
  const [view, vertices, before] = [pose.worldMatrices, pose.deform(body).positions, snapshot(pose)];
  const firstVertices = vertices.slice();
  await open(t, readProjectFile("examples/assets/warehouse.raw3d"));
  const last = Array.from({ length: 5000 }, () => scene.createPose().sample(1, 0.7)).at(-1);
  assert.notEqual(last.worldMatrices.buffer, view.buffer);
  assert.equal(pose.worldMatrices, view);
  assert.deepEqual([snapshot(pose), vertices], [before, firstVertices]);

  const near = scene.createPose();
  assert.deepEqual(snapshot(near.blend(last, pose, 1)), before);
  assert.deepEqual(snapshot(pose.blend(pose, last, 1)), snapshot(last));
  assert.deepEqual(last.sample(0, 0.3).deform(body).positions, firstVertices);
});

test("dispose() frees a scene's poses and clips, and leaves its arrays", async () => {
  const scene = await load(characterBytes);
  const pose = scene.createPose();
  const held = scene.inPlace(0);
  const positions = scene.meshes[0].positions.slice();
  scene.dispose();
  scene.dispose();
  pose.dispose();
  const calls = [
    () => scene.createPose(),
    () => scene.bake(0),
    () => pose.sample(0, 0),
    () => pose.node(0),
    () => pose.bounds(),
    () => held.travel(0),
    () => scene.clips[0].tracks,
  ];
  for (const call of calls) assert.throws(call, /disposed/, String(call));
  assert.deepEqual(scene.meshes[0].positions, positions);
  assert.equal(scene.meshes[0].skin.pack(4).weights.length, (positions.length / 3) * 4);
});

test("one array can be transferred without touching the others", async (t) => {
  const fbx = new Fbx();
  for (const name of ["a", "b"]) fbx.mesh(name, QUAD);
  const scene = await open(t, fbx, { space: "source" });
  const { positions, indices } = scene.meshes[0];
  assert.equal(structuredClone(positions, { transfer: [positions.buffer] }).length, 12);
  assert.deepEqual([positions.length, indices.length], [0, 6]);
  const pose = scene.createPose();
  assert.throws(() => pose.deform(0), /transferred/);
  assert.deepEqual(pose.deform(1).positions, scene.meshes[1].positions);
});

test("loads that wait, abort and fail at once do not disturb each other", async () => {
  const waiting = (length) => {
    const { fbx, hand } = arm();
    const maps = { DiffuseColor: fbx.texture("skin.png") };
    fbx.mesh("glove", {
      ...QUAD,
      parent: hand,
      translation: [length, 0, 0],
      materials: [fbx.material("m", {}, { maps })],
    });
    return fbx.binary();
  };
  const outcomes = await Promise.allSettled(
    Array.from({ length: 60 }, (_, i) => {
      const controller = new AbortController();
      const resolveResource = () =>
        new Promise((resolve) =>
          setTimeout(() => (i % 3 === 1 ? controller.abort("stop") : resolve(Uint8Array.of(i))), (i * 7) % 20),
        );
      return load(i % 3 === 2 ? waiting(i).slice(0, 900) : waiting(i), { signal: controller.signal, resolveResource });
    }),
  );
  for (const [i, { value: scene, reason }] of outcomes.entries()) {
    assert.equal(reason?.code ?? reason, [undefined, "stop", "TRUNCATED"][i % 3]);
    if (!scene) continue;
    assert.deepEqual(scene.textures[0].bytes, Uint8Array.of(i));
    assertNear(worldPosition(scene.createPose().sample("swing", 1), "glove"), [0, 1.5 + i / 100, 0]);
    scene.dispose();
  }
});
