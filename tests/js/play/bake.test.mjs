// bake(), inPlace() and createCrowd().
import assert from "node:assert/strict";
import { test } from "node:test";
import { arm, assertNear, characterBytes, item, line, open, worldPosition } from "../support/core.mjs";
import { Fbx } from "../support/fbx-writer.mjs";

test("bake() gives frames by nodes, in the order asked for", async (t) => {
  const scene = await open(t, arm().fbx);
  const channels = ["worldTranslations", "worldRotations", "worldScales", "translations", "visible", "parents"];
  const baked = scene.bake("swing", { fps: 4, nodes: ["hand", 0], channels });
  assert.deepEqual(
    [[...baked.times], [...baked.nodes]],
    [
      [0, 0.25, 0.5, 0.75, 1],
      [2, 0],
    ],
  );
  baked.times.forEach((time, frame) => {
    const angle = (time * Math.PI) / 2;
    assertNear(item(baked.worldTranslations, frame, 6), [1.5 * Math.cos(angle), 1.5 * Math.sin(angle), 0, 0, 0, 0]);
    assertNear(item(baked.worldRotations, frame * 2, 4), [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)]);
    assertNear(item(baked.worldScales, frame * 2, 3), [1, 1, 1]);
    assertNear(item(baked.translations, frame, 6), [0.5, 0, 0, 0, 0, 0]);
    assert.deepEqual(
      [item(baked.visible, frame, 2), item(baked.parents, frame, 2)],
      [
        [1, 1],
        [1, -1],
      ],
    );
  });
  assertNear(scene.bake(null, { nodes: ["hand"], channels }).worldTranslations, [1.5, 0, 0]);
  assert.deepEqual(Object.keys(scene.bake(0)), ["times", "nodes", "translations", "rotations", "scales"]);
});

test("frame times do not drift, and end on the clip's end exactly once", async (t) => {
  const fbx = new Fbx();
  const node = fbx.node("n");
  for (const stop of [3600, 1.01, 0])
    fbx.clip(String(stop), { stop }).animate(node, "Lcl Translation", { x: line(0, 1) });
  const scene = await open(t, fbx);
  const { times } = scene.bake("3600", { channels: [] });
  assert.deepEqual([times.length, times[107999], times.at(-1)], [108001, 107999 / 30, 3600]);
  assert.deepEqual([...scene.bake("1.01", { fps: 2 }).times], [0, 0.5, 1, 1.01]);
  assert.deepEqual([...scene.bake("1.01", { fps: 1e-4 }).times], [0, 1.01]);
  assert.throws(() => scene.bake(0, { channels: "rotations" }), /channels must be an array/);
  assert.deepEqual([...scene.bake("0").times], [0]);
  assertNear(scene.bake(0, { times: [1, 0.5] }).translations, [0.01, 0, 0, 0.005, 0, 0]);
});

function walker(options) {
  const fbx = new Fbx(options);
  const rig = fbx.node("rig", { rotation: [0, 0, 90], scale: [2, 2, 2] });
  const hips = fbx.joint("hips", { parent: rig });
  const foot = fbx.joint("foot", { parent: hips });
  // Under the rig's turn and scale the hips go from (0, 100, 0) to (300, 120, 400).
  const clip = fbx
    .clip("walk")
    .animate(hips, "Lcl Translation", { x: line(50, 60), y: line(0, -150), z: line(0, 200) });
  clip.animate(foot, "Lcl Translation", { z: line(0, 500) });
  return fbx;
}

test("inPlace() takes the horizontal travel out, and travel() gives it back", async (t) => {
  const scene = await open(t, walker());
  const clip = scene.inPlace("walk");
  assert.equal(scene.nodes.names[clip.node], "hips");
  const pose = scene.createPose().sample(clip, 0.5);
  assertNear(worldPosition(pose, "hips"), [0, 1.1, 0]);
  assertNear(worldPosition(pose, "foot"), [0, 1.1, 5]);
  assertNear(clip.travel(0.5), [1.5, 0, 2]);
  assertNear(scene.inPlace(0, { vertical: true }).travel(1), [3, 0.2, 4]);
  assertNear(
    scene.bake(clip, { times: [1, 0], nodes: ["hips"], channels: ["worldTranslations"] }).worldTranslations,
    [0, 1.2, 0, 0, 1, 0],
  );
  assertNear(worldPosition(pose.sample("walk", 0.5), "hips"), [1.5, 1.1, 2]);
});

test("inPlace() knows which way is up in the file's own space, and takes a bound clip", async (t) => {
  const scene = await open(t, walker({ up: "z" }), { space: "source" });
  assertNear(scene.inPlace(0).travel(1), [300, 20, 0], 1e-3);
  const held = scene.inPlace(scene.bindClip((await open(t, walker({ up: "z" }), { space: "source" })).clips[0]));
  for (const time of [1, 0.25])
    assertNear(worldPosition(scene.createPose().sample(held, time), "hips"), [0, 100, 400 * time], 1e-3);
});

test("inPlace() looks past a root that only rises, for the hips but not for a foot", async (t) => {
  const fbx = new Fbx();
  const root = fbx.joint("root");
  const hips = fbx.joint("hips", { parent: root });
  const [foot] = ["left", "right"].map((name) => fbx.joint(name, { parent: hips }));
  for (const [name, node] of Object.entries({ leap: hips, kick: foot })) {
    const clip = fbx.clip(name).animate(root, "Lcl Translation", { y: line(0, 50) });
    clip.animate(node, "Lcl Translation", { z: line(0, 200) });
  }
  const scene = await open(t, fbx);
  assertNear(scene.inPlace("leap").travel(1), [0, 0, 2]);
  assert.equal(scene.nodes.names[scene.inPlace("kick").node], "root");
});

test("inPlace() leaves a clip alone when nothing travels", async (t) => {
  const scene = await open(t, arm().fbx);
  const clip = scene.inPlace("swing");
  assert.deepEqual([clip.node, clip.travel(1)], [-1, [0, 0, 0]]);
  assertNear(worldPosition(scene.createPose().sample(clip, 1), "hand"), [0, 1.5, 0]);
});

test("a crowd holds each instance's skin matrices, at its own clip and time", async (t) => {
  const scene = await open(t, characterBytes);
  const node = scene.nodes.meshes.findIndex((mesh) => scene.meshes[mesh]?.skin);
  const clips = ["Wave", scene.inPlace("WalkForward"), 0];
  const crowd = scene.createCrowd({ node, count: 7, clips });
  for (let i = 0; i < crowd.count; i++) [crowd.times[i], crowd.clips[i]] = [i * 0.13, i % 3];
  crowd.sample();
  const pose = scene.createPose();
  for (let i = 0; i < crowd.count; i++) {
    assert.deepEqual(item(crowd.skinMatrices, i, crowd.jointCount * 16), [
      ...pose.sample(clips[i % 3], i * 0.13).skinMatrices(node),
    ]);
  }
  crowd.clips[2] = 3;
  assert.throws(() => crowd.sample(), /clips\[2\]/);
  crowd.dispose();
  assert.throws(() => crowd.sample(), /disposed/);
});
