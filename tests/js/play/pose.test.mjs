import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Euler, Matrix4, Quaternion, Vector3 } from "three";
import { arm, assertNear, characterBytes, item, line, open, snapshot, worldPosition } from "../support/core.mjs";
import { Fbx, KEY, QUAD } from "../support/fbx-writer.mjs";
import { raw3d, track } from "../support/raw3d-writer.mjs";

const HALF = Math.SQRT1_2;
const ORDERS = ["XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"];

test("the vector kernel agrees with Three.js for every order and angle", async (t) => {
  const angle = fc.double({ min: -2000, max: 2000, noNaN: true }).map(Math.fround);
  const cases = fc.sample(fc.tuple(fc.nat(5), angle, angle, angle), { seed: 1, numRuns: 300 });
  const fbx = new Fbx();
  for (const [order, ...rotation] of cases) fbx.node("n", { rotation, properties: { RotationOrder: order } });
  const pose = (await open(t, fbx)).createPose();
  cases.forEach(([order, ...degrees], node) => {
    const radians = degrees.map((value) => (value * Math.PI) / 180);
    // Three.js names the matrix product, which is the reverse of the order of application.
    const wanted = new Quaternion().setFromEuler(new Euler(...radians, [...ORDERS[order]].reverse().join("")));
    assertNear(item(pose.rotations, node, 4), wanted.toArray(), 5e-7);
    assertNear(item(pose.worldMatrices, node, 16), new Matrix4().makeRotationFromQuaternion(wanted).elements, 1.5e-6);
    assertNear(pose.node(node).euler, radians, 4e-6);
    assert.equal(pose.node(node).eulerOrder, ORDERS[order]);
  });
});

test("curves with different key times and kinds keep their own values on a shared timeline", async (t) => {
  const fbx = new Fbx();
  fbx.clip("c", { stop: 4 }).animate(fbx.node("n"), "Lcl Translation", {
    x: { times: [0, 1, 4], values: [0, 8, 2] },
    y: { times: [0.5, 2.5], values: [1, 5], flags: KEY.step },
    z: { times: [1, 3], values: [0, 16], flags: KEY.user, data: [0, 0] },
  });
  const pose = (await open(t, fbx, { space: "source" })).createPose();
  const smooth = (u) => 16 * u * u * (3 - 2 * u);
  for (const time of [3.5, -1, 0.25, 2.5, 1, 2.49, 1.75, 9]) {
    const x = time <= 1 ? 8 * Math.max(time, 0) : 8 - 2 * (Math.min(time, 4) - 1);
    assertNear(
      pose.sample(0, time).translations,
      [x, time < 2.5 ? 1 : 5, smooth(Math.min(Math.max((time - 1) / 2, 0), 1))],
      3e-5,
    );
  }
});

test("a frame aimed at a stepped key lands on it, whatever the clip's start", async (t) => {
  const fbx = new Fbx();
  const frames = Array.from({ length: 200 }, (_, frame) => frame);
  const curve = { times: frames.map((frame) => (frame + 7) / 30), values: frames, flags: KEY.step };
  fbx.clip("c", { start: 7 / 30, stop: 7 }).animate(fbx.node("n"), "Lcl Translation", { x: curve });
  const pose = (await open(t, fbx, { space: "source" })).createPose();
  assert.deepEqual(
    frames.map((frame) => pose.sample(0, frame * (1 / 30)).translations[0]),
    frames,
  );
});

test("any order of clips, seeks and edits gives the bits of a fresh pose", async (t) => {
  const scene = await open(t, characterBytes);
  const pose = scene.createPose();
  const step = fc.tuple(fc.nat(scene.clips.length - 1), fc.double({ min: -1, max: 4, noNaN: true }), fc.nat(4));
  const run = (steps) => {
    for (const [clip, time, edit] of steps) {
      if (edit === 1 || edit === 2)
        for (const array of [pose.translations, pose.rotations, pose.scales]) array.fill(0.25);
      if (edit === 2) pose.update();
      if (edit === 3) pose.reset();
      const fresh = scene.createPose().sample(clip, time);
      assert.deepEqual(snapshot(pose.sample(clip, time)), snapshot(fresh));
      fresh.dispose();
    }
  };
  fc.assert(fc.property(fc.array(step), run), { seed: 1, numRuns: 60 });
});

test("update() carries an edited joint to its children, and sample() undoes it", async (t) => {
  const pose = (await open(t, arm().fbx)).createPose().sample("swing", 1);
  pose.rotations.set([0, 0, HALF, HALF], 4);
  pose.translations[11] = 9;
  assertNear(worldPosition(pose.update(), "hand"), [-0.5, 1, 0]);
  assertNear(worldPosition(pose, "prop"), [0, 0, 9]);
  assert.equal(pose.pristine, false);
  assertNear(worldPosition(pose.sample("swing", 1), "hand"), [0, 1.5, 0]);
  assertNear(worldPosition(pose, "prop"), [0, 0, 7]);
  assert.equal(pose.pristine, true);
  assert.deepEqual([...pose.scene.nodes.moving], [1, 1, 1, 0]);
});

test("blend() turns at an even rate, follows its mask, and may write to an input", async (t) => {
  const scene = await open(t, arm().fbx);
  const [swung, bent, mixed] = [
    scene.createPose().sample("swing", 1),
    scene.createPose().sample("bend", 1),
    scene.createPose(),
  ];
  const hand = (shoulder, elbow) => {
    const [a, b] = [shoulder, shoulder + elbow].map((degrees) => (degrees * Math.PI) / 180);
    return [Math.cos(a) + 0.5 * Math.cos(b), Math.sin(a) + 0.5 * Math.sin(b), 0];
  };
  assertNear(worldPosition(mixed.blend(swung, bent, 0.25), "hand"), hand(67.5, 22.5));
  assert.deepEqual(snapshot(mixed.blend(swung, bent, 0)), snapshot(swung));
  assert.deepEqual(snapshot(mixed.blend(swung, bent, 1)), snapshot(bent));
  assertNear(worldPosition(mixed.blend(swung, bent, 1, Float32Array.of(0, 1, 1, 1)), "hand"), hand(90, 90));
  assertNear(worldPosition(swung.blend(swung, bent, 0.75), "hand"), hand(22.5, 67.5));
});

test("blend() takes the short way round, and mixes morph weights", async (t) => {
  const fbx = new Fbx();
  const node = fbx.mesh("n", QUAD);
  const channel = fbx.morph(node, "m", [{ points: [0], offsets: [0, 0, 1] }]);
  fbx
    .clip("c")
    .animate(node, "Lcl Rotation", { z: line(10, 350) })
    .animate(channel, "DeformPercent", line(20, 100));
  const scene = await open(t, fbx);
  const pose = scene.createPose().blend(scene.createPose().sample(0, 0), scene.createPose().sample(0, 1), 0.5);
  assertNear(pose.rotations, [0, 0, 0, 1]);
  assertNear(pose.morphWeights(0), [0.6]);
});

test("a mask keeps a node's parent, deletion and layer with its own pose", async (t) => {
  const updates = [1, 2].flatMap((Node) => [
    track("Parent", { Node }, [1], [0]),
    track("Delete", { Node }, [1], ["True"]),
    track("Layer", { Node }, [1], [0]),
  ]);
  const scene = await open(t, raw3d({ nodes: [{ Location: [5] }, {}, {}], layers: [{}], updates }));
  const pose = scene
    .createPose()
    .blend(scene.createPose(), scene.createPose().sample(0, 1), 1, Float32Array.of(1, 0, 1));
  assert.deepEqual(
    [[...pose.parents], [...pose.drawn], [...pose.layers]],
    [
      [-1, -1, 0],
      [1, 1, 0],
      [-1, -1, 0],
    ],
  );
  assert.deepEqual([pose.worldMatrices[28], pose.worldMatrices[44]], [0, 5]);
});

test("deform() carries normals by the inverse transpose and tangents by the matrix, mirrored too", async (t) => {
  const fbx = new Fbx();
  const perCorner = (vector) => [0, 1, 2, 3].flatMap(() => vector);
  const layers = {
    normals: perCorner([0, 0.6, 0.8]),
    tangents: perCorner([0.6, 0.64, -0.48]),
    binormals: perCorner([-0.8, 0.48, -0.36]),
  };
  const bone = fbx.joint("bone", { scale: [-1, 2, 1], translation: [3, 0, 0] });
  fbx.skin(fbx.mesh("skinned", { ...QUAD, ...layers }), [{ bone, points: [0, 1, 2, 3] }]);
  fbx.mesh("rigid", { ...QUAD, ...layers, parent: bone });
  const scene = await open(t, fbx, { space: "source" });
  const pose = scene.createPose();
  const unit = (...vector) => new Vector3(...vector).normalize().toArray();
  for (const node of [1, 2]) {
    const { positions, normals, tangents } = pose.deform(node);
    const vertex = scene.meshes[scene.nodes.meshes[node]].sourceVertices.indexOf(2);
    assertNear(item(positions, vertex, 3), [2, 2, 0]);
    assertNear(item(normals, vertex, 3), unit(0, 0.3, 0.8));
    assertNear(item(tangents, vertex, 4), [...unit(-0.6, 1.28, -0.48), -1]);
    assert.deepEqual(pose.bounds(node), { min: [2, 0, 0], max: [3, 2, 0] });
    assert.equal(pose.deform(node).positions, positions);
  }
});

test("a normal between two joints blends their turns, whether or not they keep angles, after a morph too", async (t) => {
  const perCorner = (vector) => [0, 1, 2, 3].flatMap(() => vector);
  const unit = (...vector) => new Vector3(...vector).normalize().toArray();
  const tangentLayers = { tangents: perCorner([0.8, 0, -0.6]), binormals: perCorner([0, 1, 0]) };
  // A stretch along Y leaves this normal alone, but takes the general path.
  for (const [stretch, layers] of [
    [1, {}],
    [1, tangentLayers],
    [1.001, {}],
  ]) {
    const fbx = new Fbx();
    const bones = [fbx.joint("still", { scale: [1, stretch, 1] }), fbx.joint("turned", { rotation: [0, 0, 90] })];
    const mesh = fbx.mesh("skin", { ...QUAD, normals: perCorner([0.6, 0, 0.8]), ...layers });
    fbx.skin(
      mesh,
      bones.map((bone) => ({ bone, points: [0, 1, 2, 3] })),
    );
    fbx.morph(mesh, "lift", [{ points: [1], offsets: [0, 0, 4] }], 50);
    const { positions, normals, tangents } = (await open(t, fbx, { space: "source" })).createPose().deform(2);
    assertNear(positions, [0, 0, 0, 0.5, 0.5, 2, 0, (1 + stretch) / 2, 0, -0.5, stretch / 2, 0]);
    assertNear(normals, perCorner(unit(0.3, 0.3, 0.8)), 1e-4);
    if (layers.tangents) assertNear(tangents, perCorner([...unit(0.4, 0.4, -0.6), 1]));
  }
});

test("bounds() leaves hidden nodes out, and is undefined when nothing is drawn", async (t) => {
  const fbx = new Fbx();
  const near = fbx.mesh("near", QUAD);
  fbx.mesh("far", { ...QUAD, translation: [10, 0, 0], properties: { Visibility: 0 } });
  fbx.clip("c").animate(near, "Visibility", 0);
  const pose = (await open(t, fbx, { space: "source" })).createPose();
  assert.deepEqual(pose.bounds(), { min: [0, 0, 0], max: [1, 1, 0] });
  assert.deepEqual(pose.bounds(1), { min: [10, 0, 0], max: [11, 1, 0] });
  assert.equal(pose.sample(0, 0).bounds(), undefined);
});

test("a wrong argument is named", async (t) => {
  const scene = await open(t, arm().fbx);
  const other = await open(t, arm().fbx);
  const pose = scene.createPose();
  const cases = [
    [() => pose.sample(undefined, 0), TypeError, /clip/],
    [() => pose.sample(2, 0), RangeError, /clip must be an integer from 0 to 1/],
    [() => pose.sample("run", 0), RangeError, /"run".*"swing", "bend"/],
    [() => pose.sample(other.clips[0], 0), RangeError, /bindClip/],
    [() => pose.sample(0, Number.NaN), RangeError, /seconds/],
    [() => pose.sample(0), TypeError, /seconds/],
    [() => pose.node(4), RangeError, /node/],
    [() => pose.node(0.5), RangeError, /node/],
    [() => pose.deform(0), RangeError, /no mesh/],
    [() => pose.material(0, -1), RangeError, /slot/],
    [() => pose.blend(pose, other.createPose(), 0.5), RangeError, /b must be a pose of the same scene/],
    [() => pose.blend(pose, pose, 0.5, new Float32Array(2)), RangeError, /mask/],
    [() => scene.bake(0, { fps: 0 }), RangeError, /fps/],
    [() => scene.bake(0, { times: [0, Number.NaN] }), RangeError, /times\[1\]/],
    [() => scene.bake(0, { nodes: ["foot"] }), RangeError, /"foot"/],
    [() => scene.bake(0, { channels: ["colors"] }), RangeError, /"colors"/],
    [() => scene.createCrowd({ node: 0, count: 1 }), RangeError, /no skinned mesh/],
  ];
  for (const [call, type, message] of cases)
    assert.throws(call, (error) => error instanceof type && message.test(error.message), String(call));
});

test("frames land on stepped keys in a clip that starts at a timecode", async (t) => {
  const frames = Array.from({ length: 61 }, (_, frame) => frame);
  for (const start of [3600 + 7 / 30, 36000 + 1 / 30]) {
    const fbx = new Fbx();
    const x = { times: frames.map((frame) => start + frame / 30), values: frames, flags: KEY.step };
    fbx.clip("take", { start, stop: start + 2 }).animate(fbx.node("n"), "Lcl Translation", { x });
    const pose = (await open(t, fbx, { space: "source" })).createPose();
    for (const frame of frames) assert.equal(pose.sample(0, frame / 30).translations[0], frame);
  }
});

test("a sample undoes what the host wrote to morph weights", async (t) => {
  const fbx = new Fbx();
  const face = fbx.mesh("face", QUAD);
  const morph = (name) => fbx.morph(face, name, [{ points: [0], offsets: [0, 0, 100] }], 10);
  const [, fixed, ended] = ["resting", "fixed", "ended"].map(morph);
  fbx.clip("c").animate(fixed, "DeformPercent", 20).animate(ended, "DeformPercent", line(0, 40));
  const pose = (await open(t, fbx)).createPose();
  for (const time of [0.5, 2, 3, 0.25]) {
    assertNear(pose.sample(0, time).morphWeights(0), [0.1, 0.2, 0.4 * Math.min(time, 1)]);
    pose.morphWeights(0).fill(1);
    assertNear(pose.deform(0).positions[2], 3);
  }
});
