// Recordings in core glTF, as a player that knows no extension shows them, and what the optional extensions add.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Logger, WebIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS } from "@gltf-transform/extensions";
import { load } from "rigreel";
import { fromDocument, KHRAnimationPointer, toDocument, toGLB } from "rigreel/gltf";
import { assertValid, jsonOf, oddTimes, play, strayOf, worstStray } from "../support/gltf.mjs";
import { raw3d, TRIANGLE, track } from "../support/raw3d-writer.mjs";
import { dice } from "../support/reference.mjs";
import { png } from "../support/three-scenes.mjs";

const triangle = (size, more) => ({ positions: TRIANGLE.map((value) => value * size), indices: [[0, 1, 2]], ...more });

async function open(t, recording) {
  const scene = await load(
    recording instanceof Uint8Array ? recording : raw3d({ properties: { ShowDefaultFloor: false }, ...recording }),
  );
  t.after(() => scene.dispose());
  return scene;
}

async function assertPlays(scene, options) {
  const { bytes, warnings } = await toGLB(scene, options);
  await assertValid(bytes);
  assert.ok(strayOf((await play(bytes)).seek(), scene.createPose()) <= 1e-5, "at rest");
  const stray = await worstStray(bytes, scene, 0, oddTimes(scene.clips[0].duration, 120));
  assert.ok(stray <= 1e-3, `strays ${stray}`);
  return { json: jsonOf(bytes), warnings };
}

function pointersOf({ animations }) {
  return animations[0].channels.flatMap(({ target }) => target.extensions?.KHR_animation_pointer.pointer ?? []);
}

test("appearing, deletion and mesh swaps need no extension, and shared meshes stay shared", async (t) => {
  const scene = await open(t, {
    nodes: [
      { Name: "late", Mesh: 0, Visible: false },
      { Name: "child", Parent: 0, Mesh: 0, Location: [3, 0, 0] },
      { Name: "swaps", Mesh: 0, Location: [0, 5, 0] },
      { Name: "never", Mesh: 1, Visible: false, Location: [9, 0, 0] },
    ],
    meshes: [triangle(1), triangle(2)],
    updates: [
      track("Visible", { Node: 0 }, [1], ["True"]),
      track("Delete", { Node: 0 }, [2, 3], ["True", "False"]),
      track("Mesh", { Node: 2 }, [0.5, 2.5], [1, 0]),
      track("X", { Node: 0 }, [0, 4], [0, 2]),
    ],
  });
  const { json, warnings } = await assertPlays(scene, { extensions: false });
  assert.deepEqual([json.meshes.length, json.extensionsUsed, warnings], [2, undefined, []]);
  const withExtensions = (await assertPlays(scene)).json;
  assert.deepEqual(
    [withExtensions.extensionsUsed, withExtensions.extensionsRequired],
    [["KHR_node_visibility"], undefined],
  );
});

test("a node that is handed over stays one node, also under uneven scales and moving parents", async (t) => {
  const scene = await open(t, {
    nodes: [
      { Name: "box", Mesh: 0, Location: [1, 0, 0], Rotation: [0.3, 0.4, 0] },
      { Name: "label", Parent: 0, Mesh: 0, Location: [0, 1, 0] },
      { Name: "crane", Location: [0, 3, 0], Scale: [1, 2, 0.5] },
      { Name: "hook", Parent: 2, Location: [2, 0, 0], Rotation: [0, 0, 0.7] },
      { Name: "cart", Location: [-4, 0, 0] },
    ],
    meshes: [triangle(1)],
    updates: [
      track("Parent", { Node: 0 }, [1, 3.1], [3, 4]),
      track("Parent", { Node: 3 }, [2], [4]),
      track("RY", { Node: 2 }, [0, 4], [0, 3]),
      track("Z", { Node: 4 }, [0, 1.5, 4], [0, 5, 1]),
    ],
  });
  const { json, warnings } = await assertPlays(scene);
  assert.deepEqual([json.nodes.filter(({ name }) => name === "box").length, warnings], [1, []]);
});

test("random recordings, with cycles of parents and every mode of interpolation, play within the tolerance", async () => {
  for (let seed = 1; seed <= Number(process.env.RUNS ?? 25); seed++) {
    const { real, below, some, pick } = dice(seed);
    const switches = { Visible: 2, Delete: 2, Mesh: 2, InterpolationMode: 4, Parent: 5 };
    const nodes = some(5, () => ({
      Parent: below(7) - 2,
      Mesh: below(2),
      Location: some(3, () => real(2)),
      Rotation: some(3, () => real(3)),
      Scale: pick([[1, 1, 1], some(3, () => 1 + real(0.3))]),
      InterpolationMode: below(4),
    }));
    const updates = some(14, () => {
      const channel = pick(["X", "Y", "RX", "RY", "RZ", "SX", "Parent", ...Object.keys(switches)]);
      const times = some(1 + below(4), () => below(30) / 7).sort((a, b) => a - b);
      const value = () => (channel in switches ? below(switches[channel]) : channel === "SX" ? 1 + real(0.3) : real(3));
      return track(channel, { Node: below(5) }, times, times.map(value));
    });
    const scene = await load(raw3d({ nodes, meshes: [triangle(1), triangle(0.5)], updates }));
    const { bytes } = await toGLB(scene, { tolerance: 1e-3 });
    const stray = await worstStray(bytes, scene, 0, oddTimes(scene.clips[0].duration, 100));
    assert.ok(stray <= 1e-3, `seed ${seed} strays ${stray}`);
    scene.dispose();
  }
});

test("a skinned mesh can come and go, and one that is never shown is kept out of the scene", async (t) => {
  const bones = [
    { Node: 1, vertices: [0, 1], weights: [1, 0.5] },
    { Node: 2, vertices: [1, 2], weights: [0.5, 1] },
  ];
  const scene = await open(t, {
    nodes: [
      { Name: "worker", Mesh: 0 },
      { Name: "hip", Location: [1, 0, 0] },
      { Name: "arm", Location: [0, 2, 0] },
      { Name: "ghost", Mesh: 0, Visible: false },
    ],
    meshes: [triangle(1, { bones })],
    updates: [track("Delete", { Node: 0 }, [1, 2], ["True", "False"]), track("RZ", { Node: 2 }, [0, 3], [0, 2])],
  });
  const { warnings } = await assertPlays(scene);
  assert.deepEqual(
    warnings.map(({ code, names }) => [code, names]),
    [["GLTF_HIDDEN_SKIN", ["ghost"]]],
  );
});

test("fast motion late in a long recording is not shifted by 32-bit times", async (t) => {
  const times = [3000.1234, 3000.3217, 3000.4531, 3001];
  const scene = await open(t, {
    nodes: [{ Name: "arm" }, { Name: "tip", Parent: 0, Location: [2, 0, 0] }],
    updates: [track("X", { Node: 0 }, times, [0, 9, 1, 1]), track("RY", { Node: 0 }, times, [0, 2, 0.5, 3])],
  });
  const { bytes } = await toGLB(scene);
  await assertValid(bytes);
  const stray = await worstStray(
    bytes,
    scene,
    0,
    oddTimes(1, 100).map((time) => 3000 + time),
  );
  assert.ok(stray <= 1e-3, `strays ${stray}`);
});

const belts = {
  nodes: [0, 1, 2].map((i) => ({ Name: `belt${i}`, Mesh: 0, Materials: 0, Location: [2 * i, 0, 0] })),
  materials: [{ R: 1, G: 1, B: 1, Texture: 0 }],
  textures: [{ Path: "a.png" }, { Path: "b.png" }],
  files: { "a.png": png([[[255, 0, 0]]]), "b.png": png([[[0, 255, 0]]]) },
  meshes: [triangle(1, { uvs: [0, 0, 0, 1, 1, 0] })],
  updates: [0, 1].map((Node) => track("Material", { Node, Name: "U" }, [0, 2], [0, -8])),
};

test("animated materials are optional pointers, and equal ones are shared", async (t) => {
  const scene = await open(t, belts);
  const { json } = await assertPlays(scene);
  assert.deepEqual([json.materials.length, json.extensionsRequired], [2, undefined]);
  assert.deepEqual(pointersOf(json), [
    "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset",
  ]);
  const { document } = await toDocument(scene);
  const [sampler] = document.getRoot().listAnimations()[0].listSamplers();
  assert.deepEqual(
    [[...sampler.getInput().getArray()], [...sampler.getOutput().getArray()]],
    [
      [0, 2],
      [0, 0, -8, 0],
    ],
  );

  const io = new WebIO().setLogger(new Logger(Logger.Verbosity.ERROR)).registerExtensions(ALL_EXTENSIONS);
  await assertValid(await io.writeBinary(document));
  assert.equal(pointersOf(jsonOf(await io.registerExtensions([KHRAnimationPointer]).writeBinary(document))).length, 1);
  const { warnings } = await toGLB(scene, { extensions: false });
  assert.deepEqual(
    warnings.map(({ code, names }) => [code, names]),
    [["GLTF_ANIMATION_DROPPED", ["Material 0"]]],
  );
});

test("a change of image or of layer swaps materials in core glTF", async (t) => {
  const scene = await open(t, {
    ...belts,
    nodes: [belts.nodes[0], { Name: "load", Mesh: 0, Layer: 0 }],
    materials: [...belts.materials, { R: 0, G: 0, B: 1 }],
    layers: [{ Material: 1 }, { Material: 0 }],
    updates: [
      track("Material", { Node: 0, Name: "Texture" }, [0.7], [1]),
      track("Layer", { Node: 1 }, [1.3, 2], [1, 1]),
    ],
  });
  const { bytes } = await toGLB(scene, { extensions: false });
  const [json, player] = [jsonOf(bytes), await play(bytes)];
  const imagesAt = (time) =>
    player.seek(0, time).objects.flatMap((object, node) => {
      if (!object.isMesh || object.scale.x === 0) return [];
      const { baseColorTexture } =
        json.materials[json.meshes[json.nodes[node].mesh].primitives[0].material].pbrMetallicRoughness;
      return baseColorTexture ? json.images[json.textures[baseColorTexture.index].source].name : "none";
    });
  assert.deepEqual([0.69, 0.7, 1.3].map(imagesAt), [
    ["a", "none"],
    ["b", "none"],
    ["b", "a"],
  ]);
});

test("a light that is switched off is hidden by pointer, also in a compressed file", async (t) => {
  const scene = await open(t, {
    nodes: [{ Name: "lamp" }],
    lights: [{ Index: 0, Node: 0, Enabled: true, Type: "Directional" }],
    updates: [track("LightEnabled", { Light: 0 }, [1, 2], ["False", "True"])],
  });
  for (const compress of [false, true]) {
    const { bytes } = await toGLB(scene, { compress });
    await assertValid(bytes);
    const pointers = [
      "/extensions/KHR_lights_punctual/lights/0/intensity",
      "/nodes/0/extensions/KHR_node_visibility/visible",
    ];
    assert.deepEqual(pointersOf(jsonOf(bytes)), pointers);
  }
});

test("a light is dark for as long as its carrier is deleted", async (t) => {
  const scene = await open(t, {
    nodes: [{ Name: "cart" }, { Name: "lamp", Parent: 0 }],
    lights: [{ Index: 0, Node: 1, Enabled: true, Type: "Directional" }],
    updates: [track("Delete", { Node: 0 }, [1, 2, 100], ["True", "False", "False"])],
  });
  const [sampler] = (await toDocument(scene)).document.getRoot().listAnimations()[0].listSamplers();
  assert.deepEqual([...sampler.getInput().getArray()], [0, 1, 2]);
  assert.equal(sampler.getOutput().getArray()[1], 0);
});

test("labels, billboards and relief get warnings that name them", async (t) => {
  const scene = await open(t, {
    ...belts,
    nodes: [
      { Name: "sign", Text: 0 },
      { ...belts.nodes[0], IsBillboard: true },
    ],
    texts: [{ Index: 0, Value: "Exit" }],
    materials: [{ NormalTexture: 1, NormalDepth: 0.1 }],
    updates: [],
  });
  const { bytes, warnings } = await toGLB(scene);
  assert.deepEqual(Object.fromEntries(warnings.map(({ code, names }) => [code, names])), {
    GLTF_LABEL_DROPPED: ["sign"],
    GLTF_BILLBOARD_FIXED: ["belt0"],
    GLTF_RELIEF_DROPPED: ["Material 0"],
  });
  assert.deepEqual(jsonOf(bytes).nodes[0].extras, { label: "Exit" });
});

test("layers, views, buttons, ambient light, the floor and changing user data get warnings", async (t) => {
  const scene = await open(t, {
    properties: { AmbientLightColor: [0.5, 0.5, 0.5] },
    views: [{ Name: "Dock" }],
    layers: [{ Name: "Loads" }],
    buttons: [{ Index: 0, Name: "Run" }],
    nodes: [{ Index: 0, Name: "tote", UserData: "empty" }],
    updates: [track("UserData", { Node: 0 }, [1], "full")],
  });
  const namesOf = async (options) => (await toGLB(scene, options)).warnings.map(({ code, names }) => [code, names]);
  assert.deepEqual(await namesOf(), [
    ["GLTF_SETTING_DROPPED", ["Dock", "Run", "ambient light", "floor", "Loads"]],
    ["GLTF_ANIMATION_DROPPED", ["tote"]],
  ]);
  assert.deepEqual(await namesOf({ motionOnly: true, to: 0.5 }), []);
});

test("a document keeps its animated materials on the way back into a scene", async (t) => {
  const scene = await open(t, belts);
  const back = await fromDocument((await toDocument(scene, { compress: true })).document);
  t.after(() => back.dispose());
  const [before, after] = [scene, back].map((each) => each.createPose().sample(0, 0.7).material(0, 0).uvOffset);
  assert.ok(Math.hypot(...before) > 0.01 && Math.hypot(before[0] - after[0], before[1] - after[1]) < 1e-3);
});

test("the bundled warehouse plays within a millimetre, whole or in part", async (t) => {
  const scene = await open(t, readFileSync(new URL("../../../examples/assets/warehouse.raw3d", import.meta.url)));
  const { bytes } = await toGLB(scene);
  await assertValid(bytes);
  assert.ok((await worstStray(bytes, scene, 0, oddTimes(90, 400), { probes: 0 })) <= 1e-3);
  const part = await toGLB(scene, { from: 31, to: 52, compress: true });
  assert.ok((await worstStray(part.bytes, scene, 0, oddTimes(21, 2), { from: 31, probes: 25 })) <= 1e-3);
});
