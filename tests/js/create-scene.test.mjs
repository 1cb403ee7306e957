import assert from "node:assert/strict";
import { test } from "node:test";
import { createScene } from "rigreel";
import { assertNear, characterBytes, item, open, readProjectFile, worldPosition } from "./support/core.mjs";
import { describeScene } from "./support/describe-scene.mjs";
import { seeded } from "./support/seeded-description.mjs";

async function create(t, description, options) {
  const scene = await createScene(description, options);
  t.after(() => scene.dispose());
  return scene;
}

const aboutZ = (degrees) => [0, 0, Math.sin((degrees * Math.PI) / 360), Math.cos((degrees * Math.PI) / 360)];
const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];
const withTrack = (track, rest) => ({
  nodes: [{ name: "hub" }, { name: "tip", parent: 0, translation: [1, 0, 0] }],
  clips: [{ tracks: [track] }],
  ...rest,
});

test("an empty description is an empty scene", async (t) => {
  const scene = await create(t, {});
  assert.deepEqual(
    [scene.format, scene.space, scene.nodes.count, scene.createPose().bounds()],
    ["custom", "gltf", 0, undefined],
  );
});

test("nodes come in any order, and every reference follows them", async (t) => {
  const attributes = { note: "é\0", mass: 2.5, on: true, axis: [0, 1, 0], ["__proto__"]: 1 };
  const scene = await create(t, {
    nodes: [
      { name: "hand", parent: 2, translation: [2, 0, 0], attributes },
      { name: "lamp", id: -(2n ** 62n), visible: false },
      { name: "arm", rotation: [0, 0, 3, 3], scale: [2, 2, 2] },
    ],
    lights: [{ node: 1, type: "spot", color: [1, 0.5, 0], outerAngle: 1, castsShadows: true }],
    cameras: [{ node: 0, projection: "orthographic", height: 4 }],
    humanoid: { leftHand: 0, hips: undefined },
  });
  const pose = scene.createPose();
  const [hand, lamp] = ["hand", "lamp"].map((name) => scene.nodes.indexOf(name));
  assertNear(worldPosition(pose, "hand"), [0, 4, 0]);
  assert.deepEqual(scene.nodes.attributes(hand), attributes);
  assert.deepEqual([scene.nodes.ids[hand], scene.nodes.ids[lamp], pose.visible[lamp]], [0n, -(2n ** 62n), 0]);
  assert.deepEqual([scene.nodes.kinds[hand], scene.nodes.kinds[lamp]], ["camera", "light"]);
  assert.deepEqual(scene.humanoid, { leftHand: hand });
  const [[light], [camera]] = [pose.lights(), pose.cameras()];
  assert.deepEqual([light.node, light.type, light.color, light.castsShadows], [lamp, "spot", [1, 0.5, 0], true]);
  assert.deepEqual([camera.node, camera.projection, camera.height], [hand, "orthographic", 4]);
  assertNear([...light.direction, ...camera.direction, ...camera.up], [0, 0, -1, 0, 0, -1, -1, 0, 0]);
});

test("rotation keys step, turn evenly the short way, or follow a cubic spline", async (t) => {
  const angleAt = async (seconds, keys) => {
    const scene = await create(t, withTrack({ node: 0, property: "rotation", times: [1, 3], ...keys }));
    const [x, y] = worldPosition(scene.createPose().sample(0, seconds), "tip");
    return (Math.atan2(y, x) * 180) / Math.PI;
  };
  const values = [...aboutZ(10), ...aboutZ(130).map((number) => -number)];
  assertNear(await angleAt(2.9, { values, interpolation: "step" }), 10, 1e-3);
  assertNear(await angleAt(1.5, { values }), 40, 1e-3);
  // Halfway, a Hermite spline is the mean of its ends plus span * (out - in) / 8: z = 0.5 + 0.25, and w = 0.5.
  const spline = [0, 0, 0, 0, ...aboutZ(0), 0, 0, 1, 0, 0, 0, 0, 0, ...aboutZ(180), 0, 0, 0, 0];
  assertNear(
    await angleAt(2, { values: spline, interpolation: "cubic" }),
    (Math.atan2(0.75, 0.5) * 360) / Math.PI,
    1e-3,
  );
});

test("a cubic track's tangents are per second", async (t) => {
  // x = t cubed, from 1 to 3.
  const values = [9, 9, 9, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 9, 9, 9];
  const scene = await create(
    t,
    withTrack({ node: 0, property: "translation", times: [1, 3], values, interpolation: "cubic" }),
  );
  assertNear(item(scene.createPose().sample(0, 1.5).translations, 0, 3), [3.375, 0, 0]);
  assert.deepEqual([scene.clips[0].duration, scene.clips[0].keyRange, scene.defaultClip], [3, [1, 3], scene.clips[0]]);
});

test("tracks switch flags, parents and meshes, and change materials, lights and cameras", async (t) => {
  const times = [0, 2];
  const tracks = [
    { node: 0, property: "parent", times, values: [1, 2] },
    { node: 0, property: "mesh", times, values: [0, -1] },
    { node: 1, property: "visible", times, values: [1, 0] },
    { material: 0, property: "color", times, values: [1, 0, 0, 0, 0, 1] },
    { light: 0, property: "intensity", times, values: [0, 10] },
    { camera: 0, property: "fieldOfView", times, values: [1, 2] },
  ];
  const scene = await create(t, {
    nodes: [{ name: "box", parent: 1, mesh: 0, materials: [0] }, { name: "a" }, { name: "b", translation: [0, 5, 0] }],
    meshes: [{ positions: TRIANGLE }],
    materials: [{}],
    lights: [{ node: 1 }],
    cameras: [{ node: 2 }],
    clips: [{ tracks }],
  });
  const box = scene.nodes.indexOf("box");
  const pose = scene.createPose();
  const state = () => [worldPosition(pose, "box")[1], pose.meshes[box], pose.visible[scene.nodes.indexOf("a")]];
  pose.sample(0, 1.5);
  assert.deepEqual(
    [state(), pose.material(box, 0).color, pose.lights()[0].intensity, pose.cameras()[0].fieldOfView],
    [[0, 0, 1], [0.25, 0, 0.75], 7.5, 1.75],
  );
  pose.sample(0, 2);
  assert.deepEqual(state(), [5, -1, 0]);
});

test("a skin takes GPU attributes, and a morph in-betweens", async (t) => {
  const influences = { joints: Uint8Array.of(0, 0, 0, 1, 1, 0), weights: [2, 0, 1, 3, 0, 0] };
  const shapes = [
    { fullWeight: 0.5, vertices: [0], positionOffsets: [0, 0, 1] },
    { positionOffsets: [0, 0, 5, 0, 0, 0, 0, 0, 0] },
  ];
  const scene = await create(t, {
    nodes: [{ mesh: 0, translation: [0, 0, 7] }, { translation: [4, 0, 0] }, { translation: [0, 8, 0] }],
    meshes: [{ positions: TRIANGLE, skin: { joints: [1, 2], influences }, morphs: [{ weight: 0.5, shapes }] }],
    clips: [{ tracks: [{ mesh: 0, property: "weights", times: [0, 1], values: [0, 1] }] }],
  });
  const pose = scene.createPose();
  // The last vertex has no weight, so it follows the mesh's own node.
  assertNear(pose.deform(0).positions, [4, 0, 1, 2, 6, 0, 0, 1, 7]);
  assertNear(pose.sample(0, 0.75).deform(0).positions[2], 3);
  assert.deepEqual([scene.meshes[0].skin.maxInfluences, scene.nodes.kinds], [2, ["mesh", "joint", "joint"]]);
});

for (const [name, bytes] of [
  ["character", characterBytes],
  ["warehouse", readProjectFile("examples/assets/warehouse.raw3d")],
]) {
  test(`a scene made from the ${name}'s arrays poses and deforms as the ${name} does`, async (t) => {
    const loaded = await open(t, bytes);
    const times = [0.1, 0.45, 0.8].map((share) => share * loaded.defaultClip.duration);
    const made = await create(t, describeScene(loaded, loaded.defaultClip, times));
    for (const list of ["materials", "textures", "texts", "layers", "views", "conventions"])
      assert.deepEqual(made[list], loaded[list]);
    const [wanted, got] = [loaded.createPose(), made.createPose()];
    assertNear(got.worldMatrices, wanted.worldMatrices, 1e-4);
    for (const time of times) {
      wanted.sample(loaded.defaultClip, time);
      assertNear(got.sample(0, time).worldMatrices, wanted.worldMatrices, 1e-4);
      assert.deepEqual(got.drawn, wanted.drawn);
      const shown = [...wanted.meshes.keys()].filter((node) => wanted.meshes[node] >= 0).slice(0, 100);
      for (const node of shown) assertNear(got.deform(node).positions, wanted.deform(node).positions, 1e-4);
    }
  });
}

const mesh = (more) => ({ nodes: [{}], meshes: [{ positions: TRIANGLE, ...more }] });
const skin = (influences) =>
  mesh({ skin: { joints: [0], influences: { joints: [0, 0, 0], weights: [1, 1, 1], ...influences } } });
const moving = (more) => withTrack({ node: 0, property: "scale", times: [0], values: [1, 1, 1], ...more });
const circular = { nodes: [] };
circular.nodes.push(circular);

const WRONG = [
  [{ node: [] }, TypeError, "description.node is not a known field"],
  [{ nodes: {} }, TypeError, "description.nodes must be an array"],
  [{ nodes: [{}, undefined] }, TypeError, "nodes[1] must be a plain object"],
  [circular, TypeError, "nodes[0].nodes is not"],
  [{ nodes: [{ name: 1 }] }, TypeError, "nodes[0].name must be a string"],
  [{ nodes: [{ parent: 1 }] }, RangeError, "nodes[0].parent must be an integer from -1 to 0"],
  [{ nodes: [{ parent: 1 }, { parent: 0 }] }, RangeError, "nodes[1].parent makes the node its own ancestor"],
  [{ nodes: [{ mesh: 0 }] }, RangeError, "nodes[0].mesh refers to a list that is empty"],
  [{ nodes: [{ translation: [0, 0] }] }, RangeError, "translation must hold 3 numbers, not 2"],
  [{ nodes: [{ translation: [0, "1", 0] }] }, TypeError, "translation must be an array of numbers"],
  [{ nodes: [{ scale: [1, 1e39, 1] }] }, RangeError, "scale[1] must be finite"],
  [{ nodes: [{ rotation: [0, 0, 0, 0] }] }, RangeError, "rotation must not be zero"],
  [{ nodes: [{ attributes: { a: {} } }] }, TypeError, "attributes.a must be"],
  [{ meshes: [{}] }, TypeError, 'meshes[0] must have "positions"'],
  [mesh({ positions: [0, NaN, 0], topology: "points" }), RangeError, "positions[1] must be finite"],
  [mesh({ normals: [0, 1, 0] }), RangeError, "normals must hold 9 numbers"],
  [mesh({ indices: Uint32Array.of(0, 1, 3) }), RangeError, "indices[2] must be an integer from 0 to 2"],
  [mesh({ indices: [0, 1] }), RangeError, "indices must hold a multiple of 3"],
  [mesh({ parts: [{ start: 3, count: 3 }] }), RangeError, "parts[0].count"],
  [
    mesh({ morphs: [{ shapes: [{ vertices: [3], positionOffsets: [0, 0, 0] }] }] }),
    RangeError,
    "morphs[0].shapes[0].vertices[0]",
  ],
  [skin({ joints: [0, 1, 0] }), RangeError, "influences.joints[1]"],
  [skin({ offsets: [0, 2, 1, 3] }), RangeError, "influences.offsets[2]"],
  [{ materials: [{ texture: 0 }] }, RangeError, "materials[0].texture"],
  [{ materials: [{ alphaMode: "MASK" }] }, RangeError, 'alphaMode must be one of "auto", "opaque", "mask", "blend"'],
  [{ conventions: { handedness: "left" } }, RangeError, "conventions.handedness"],
  [{ humanoid: { hips: 0 } }, RangeError, "humanoid.hips"],
  [{ warnings: [{}] }, TypeError, "warnings[0].code"],
  [moving({ node: -1 }), RangeError, "tracks[0].node must be an integer from 0 to 1"],
  [moving({ property: "position" }), RangeError, "tracks[0].property"],
  [moving({ times: [1, 0] }), RangeError, "tracks[0].times[1]"],
  [moving({ interpolation: "cubic" }), RangeError, "values must hold 9 numbers"],
  [moving({ property: "parent", values: [2] }), RangeError, "values[0]"],
  [moving({ property: "rotation", values: [0, 0, 0, 0] }), RangeError, "values[0]"],
];

test("a wrong description gets an error that names the field", async () => {
  for (const [description, { name }, words] of WRONG) {
    const error = await createScene(description).catch((cause) => cause);
    assert.ok(error.name === name && error.message.includes(words), `wanted ${name}: ${words}, got ${error}`);
  }
});

test("limits, motionOnly and an abort apply as they do to a file", async (t) => {
  const description = { ...mesh(), nodes: [{ mesh: 0 }, {}] };
  for (const name of ["nodes", "vertices"]) {
    await assert.rejects(createScene(description, { limits: { [name]: 1 } }), {
      code: "LIMIT_EXCEEDED",
      message: new RegExp(name),
    });
  }
  const shared = { meshes: new Array(100).fill({ positions: TRIANGLE, indices: new Uint32Array(3000) }) };
  await assert.rejects(createScene(shared, { limits: { inflatedBytes: 1e6 } }), { code: "LIMIT_EXCEEDED" });
  await assert.rejects(createScene(description, { signal: AbortSignal.abort() }), { name: "AbortError" });
  const bare = await create(t, description, { motionOnly: true });
  assert.deepEqual([bare.meshes, [...bare.nodes.meshes]], [[], [-1, -1]]);
});

test("a description with any one value changed is refused by name, or plays", async () => {
  let played = 0;
  for (const description of seeded(1500)) {
    const scene = await createScene(description).catch((error) =>
      assert.match(`${error}`, /^(Type|Range)Error: description/),
    );
    if (!scene) continue;
    const pose = scene.createPose();
    for (const clip of scene.clips) pose.sample(clip, 0.5);
    for (const [node, index] of pose.meshes.entries()) if (index >= 0) pose.deform(node);
    scene.dispose();
    played++;
  }
  assert.ok(played > 100 && played < 1400, `${played} played`);
});
