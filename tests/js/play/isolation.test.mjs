// Nothing that a host writes or passes may reach another scene.
import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "rigreel";
import { assertNear, characterBytes, open, snapshot } from "../support/core.mjs";
import { describe, moves, TRIANGLE } from "../support/rigs.mjs";

const skinnedNode = (scene) => scene.nodes.meshes.findIndex((mesh) => scene.meshes[mesh]?.skin);

test("writing to a disposed crowd leaves the next scene alone", async (t) => {
  const first = await load(characterBytes);
  const crowd = first.createCrowd({ node: skinnedNode(first), count: 2000 });
  first.dispose();
  const next = await open(t, characterBytes);
  const poses = Array.from({ length: 40 }, () => next.createPose().sample(0, 0.3));
  const before = poses.map(snapshot);
  for (const array of [crowd.times, crowd.clips, crowd.nextTimes, crowd.nextClips, crowd.fades]) array.fill(7);
  assert.deepEqual(poses.map(snapshot), before);
});

function morphedSkin(t, nodes = [{ mesh: 0 }, { translation: [5, 0, 0] }]) {
  const skin = { joints: [nodes.length - 1], influences: { joints: [0, 0, 0], weights: [1, 1, 1] } };
  const morphs = [{ weight: 1, shapes: [{ vertices: [1], positionOffsets: [0, 0, 2] }] }];
  return describe(t, nodes, {}, { meshes: [{ ...TRIANGLE, skin, morphs }] });
}
const DEFORMED = [5, 0, 0, 6, 0, 2, 5, 1, 0];

test("a mesh whose arrays the host has put out of range is refused, by name", async (t) => {
  const faults = [
    [(mesh) => mesh.morphs[0].shapes[0].vertices.fill(3), /shape's vertices/],
    [(mesh) => Object.assign(mesh.morphs[0].shapes[0], { positionOffsets: new Float32Array(1) }), /positionOffsets/],
    [(mesh) => mesh.morphs.pop(), /morphs/],
    [(mesh) => mesh.skin.influences.joints.fill(1), /influences\.joints/],
    [(mesh) => mesh.skin.influences.offsets.fill(1e6, 1, 2), /influences\.offsets/],
    [(mesh) => Object.assign(mesh, { positions: new Float32Array(3) }), /positions/],
  ];
  for (const [damage, message] of faults) {
    const scene = await morphedSkin(t);
    damage(scene.meshes[0]);
    for (const method of ["deform", "bounds"])
      assert.throws(() => scene.createPose()[method](0), { name: "RangeError", message });
  }
});

test("a mesh that was deformed once can be transferred, and a new pose still deforms it", async (t) => {
  const scene = await morphedSkin(t);
  const first = scene.createPose();
  first.deform(0);
  first.dispose();
  structuredClone(null, { transfer: [scene.meshes[0].positions.buffer] });
  assertNear(scene.createPose().deform(0).positions, DEFORMED);
});

test("bounds() leaves the result of deform() alone, and measures a shared mesh for every node", async (t) => {
  const morphs = [{ weight: 1, shapes: [{ vertices: [1], positionOffsets: [0, 0, 2] }] }];
  const scene = await describe(
    t,
    [{ mesh: 0 }, { mesh: 0, translation: [0, 7, 0] }],
    {},
    { meshes: [{ ...TRIANGLE, morphs }] },
  );
  const pose = scene.createPose();
  const { positions } = pose.deform(0);
  assert.deepEqual(pose.bounds(), { min: [0, 0, 0], max: [1, 8, 2] });
  assertNear(positions, [0, 0, 0, 1, 0, 2, 0, 1, 0]);
});

test("holes, sets and numbers that no float holds are named", async (t) => {
  const scene = await open(t, characterBytes);
  const pose = scene.createPose();
  const holed = Object.assign(new Array(3), { 0: 0, 2: 1 });
  const cases = [
    [() => scene.createCrowd({ node: skinnedNode(scene), count: 1, clips: holed }), /clip must be/],
    [() => scene.bake(0, { times: new Set([0, Number.NaN]) }), /times\[1\]/],
    [() => scene.bake(0, { nodes: holed }), /node/],
    [() => scene.bake(0, { channels: new Array(1) }), /channel/],
    [() => scene.bake(0, { channels: ["materialValues"], materialRows: [0] }), /material row/],
    [() => pose.blend(pose, pose, 1e39), /weight/],
    [() => pose.blend(pose, pose, 1, new Array(scene.nodes.count).fill(1e39)), /mask\[0\]/],
    [() => pose.skinMatrices(skinnedNode(scene), new Float32Array(16)), /out must be/],
  ];
  for (const [call, message] of cases) assert.throws(call, message, String(call));
});

test("a derived clip can be disposed, and what was made from it goes on", async (t) => {
  const nodes = [{ name: "n" }];
  const scene = await describe(t, nodes);
  const source = await describe(t, nodes, {
    slide: [
      moves(0, [
        [0, 0, 0],
        [4, 0, 0],
      ]),
    ],
  });
  const bound = scene.bindClip(source.clips[0]);
  const [part, held] = [scene.trim(bound, 0.5, 1), scene.inPlace(bound)];
  const pose = scene.createPose().sample(bound, 1);
  assert.equal(scene.findClip("slide"), bound);
  source.dispose();
  bound.dispose();
  bound[Symbol.dispose]();
  for (const call of [() => pose.sample(bound, 0), () => scene.bake(bound), () => bound.tracks])
    assert.throws(call, /disposed/);
  assert.throws(() => scene.findClip("slide"), /no clip is named/);
  assertNear([pose.sample(part, 0.25).translations[0], held.travel(1)[0]], [3, 4]);
  held.dispose();
  assert.throws(() => held.travel(0), /disposed/);
});

test("writing to the arrays that are for reading does not take C outside the pose, and a sample undoes it", async (t) => {
  const scene = await open(t, characterBytes);
  const pose = scene.createPose().sample(0, 0.1);
  for (const array of [pose.parents, pose.meshes, pose.layers]) array.fill(1e8);
  pose.visible.fill(0);
  pose.translations[0] = 1;
  pose.update().reach("LeftHand", [0, 1, 0]);
  assert.equal(pose.bounds(0), undefined);
  assert.equal(pose.material(0, 0), undefined);
  assert.deepEqual(snapshot(pose.sample(0, 0.2)), snapshot(scene.createPose().sample(0, 0.2)));
});

test("a view that is first asked for after dispose() is no other pose's memory", async (t) => {
  const scene = await open(t, characterBytes);
  const gone = scene.createPose();
  gone.dispose();
  const next = scene.createPose();
  const before = snapshot(next);
  for (const array of [gone.worldMatrices, gone.translations]) array.fill(7);
  assert.deepEqual(snapshot(next), before);
});
