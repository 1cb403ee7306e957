import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "rigreel";
import { codesOf, refuses, worldPosition } from "../support/core.mjs";
import { near, open } from "../support/fbx-checks.mjs";
import { raw3d, raw3dEntries, TRIANGLE, track } from "../support/raw3d-writer.mjs";
import { zip } from "../support/zip-writer.mjs";

const QUARTER = Math.PI / 2;

test("angles act as Z, then X, then Y, and the default space mirrors Z", async (t) => {
  const nodes = [
    { Name: "Tip", Index: 70, Parent: 5, Location: [1, 0, 0] },
    { Name: "Arm", Index: 5, Location: [0, 0, 10], Rotation: [QUARTER, Math.PI, QUARTER], Scale: [2] },
  ];
  // (2, 0, 0) turns to +Y, then to +Z, then to -Z.
  const source = await open(t, raw3d({ nodes }));
  near(worldPosition(source.createPose(), "Tip"), [0, 0, 8]);
  assert.deepEqual(
    [source.nodes.names, [...source.nodes.ids]],
    [
      ["Arm", "Tip"],
      [5n, 70n],
    ],
  );
  near(worldPosition((await open(t, raw3d({ nodes }), { space: "gltf" })).createPose(), "Tip"), [0, 0, -8]);
});

test("everything that describes the scene at rest has an accessor", async (t) => {
  const scene = await open(
    t,
    raw3d({
      origin: "Demo3D, Version=18.3.0.53",
      properties: { ShowDefaultFloor: false, AmbientLightColor: [0.5, 0.25], FloorOrigin: [0, -1, 2], Quality: 2 },
      views: [{ Name: "Dock", Position: [1, 2, 3], Target: [4, 5, 6] }],
      nodes: [{ Layer: 0, Text: 0, CastsShadow: false, CustomAttributes: "UID|a b|Empty||", UserData: "" }],
      layers: [{ Name: "Loads", Material: 0 }],
      materials: [{ G: 1, A: 0.5, SU: 4, V: 0.25, StreamableTexture: 7, Shader: "flattext" }],
      streams: [{ Index: 7, Id: "cam", Name: "Camera", Width: 2, Height: 3, Path: "s.png" }],
      texts: [{ Value: "A\nB", Size: 0.5, EndPosition: [1, 0, 0] }],
      lights: [{ Node: 0, Material: 0, Type: "Spot", AttenuationRange: 5, SpotlightOuterAngle: 1.5 }],
      buttons: [{ Index: 4, Id: "b", Name: "Run", IsChecked: true }],
      files: { "s.png": "still", "Thumbnail.png": "thumb" },
    }),
  );
  const pose = scene.createPose();
  const includes = (actual, expected) => assert.deepEqual({ ...actual }, { ...actual, ...expected });
  includes(scene.file, { exporter: "Demo3D, Version=18.3.0.53", version: "18.3.0.53", metersPerUnit: 1 });
  includes(scene.properties, { floorOrigin: [0, -1, 2], floorNormal: [0, 1, 0], quality: 2 });
  includes(pose.environment(), { ambient: [0.5, 0.25, 0], floorVisible: false, floorTeleport: true });
  includes(scene.views[0], { name: "Dock", position: [1, 2, 3], target: [4, 5, 6] });
  includes(scene.layers[0], { name: "Loads", material: 0, visible: true });
  includes(pose.material(0, 0), { color: [0, 1, 0], opacity: 0.5, uvScale: [4, 1], uvOffset: [0, 0.25] });
  includes(scene.materials[0], { streamTexture: 0, shading: "unlit" });
  includes(scene.streamTextures[0], { index: 7, id: "cam", name: "Camera", width: 2, height: 3, path: "s.png" });
  includes(scene.texts[0], { value: "A\nB", fontFamily: "Arial", size: 0.5, endPosition: [1, 0, 0], billboard: true });
  includes(pose.lights()[0], { node: 0, type: "spot", color: [0, 1, 0], range: 5, outerAngle: 1.5, enabled: true });
  includes(pose.node(0), { userData: "", clientOwner: undefined, highlight: -1 });
  assert.deepEqual([scene.buttons[0].index, pose.buttons()], [4, [{ name: "Run", visible: true, checked: true }]]);
  assert.deepEqual({ ...scene.nodes.attributes(0) }, { UID: "a b", Empty: "" });
  assert.deepEqual([scene.nodes.castsShadow[0], scene.nodes.texts[0]], [0, 0]);
  assert.deepEqual(
    [scene.thumbnail, scene.streamTextures[0].bytes].map((b) => `${Buffer.from(b)}`),
    ["thumb", "still"],
  );
  assert.deepEqual(scene.warnings, []);
});

test("a slot falls back to the first material, and a node without any to its layer's", async (t) => {
  const nodes = [{ Materials: [1, 0] }, { Layer: 0, Parent: 0 }, { Parent: 0 }];
  const scene = await open(t, raw3d({ nodes, layers: [{ Material: 0 }], materials: [{ R: 0.5 }, { R: 1 }] }));
  const red = (node, slot) => scene.createPose().material(node, slot)?.color[0];
  assert.deepEqual([red(0, 0), red(0, 1), red(0, 2), red(1, 0), red(2, 0)], [1, 0.5, 1, 0.5, undefined]);
});

test("sections come in any order", async (t) => {
  const updates = `<Updates>${track("Parent", { Node: 9 }, [1], [3])}</Updates>`;
  const scene = await open(t, `<Scene>${updates}<Nodes><Node Index="9"/><Node Index="3"/></Nodes></Scene>`);
  assert.deepEqual([...scene.createPose().sample(0, 1).parents], [1, -1]);
});

test("an invalid attribute warns and takes its default, component by component", async (t) => {
  const node = { Location: "1 NaN 3", Scale: "1e39 2", Visible: "no", InterpolationMode: 4, Mesh: "1.5" };
  const scene = await open(t, raw3d({ nodes: [node], materials: [{ Shader: "Toon" }] }));
  const { translation, scale, visible, interpolation, mesh } = scene.createPose().node(0);
  assert.deepEqual([translation, scale, visible, interpolation, mesh], [[1, 0, 3], [1, 2, 1], true, "default", -1]);
  assert.deepEqual(codesOf(scene), Array(6).fill("RAW3D_ATTRIBUTE_INVALID"));
});

test("a dangling reference and a cycle warn, and a repeated Index is refused", async (t) => {
  const scene = await open(
    t,
    raw3d({
      nodes: [
        { Name: "A", Parent: 1, Mesh: 4 },
        { Name: "B", Parent: 0 },
      ],
    }),
  );
  assert.deepEqual(codesOf(scene), ["RAW3D_REFERENCE_DANGLING", "RAW3D_PARENT_CYCLE"]);
  assert.deepEqual([scene.nodes.names, [...scene.nodes.parents], scene.nodes.meshes[1]], [["B", "A"], [-1, 0], -1]);
  for (const indices of [
    [0, 0],
    [1, undefined],
    [7, 7],
  ]) {
    await refuses(raw3d({ nodes: indices.map((Index) => ({ Index })) }), "RAW3D_INVALID", /line 5: two nodes/);
  }
});

const TEXTURED = {
  nodes: [{ Mesh: 0 }],
  textures: [{ Path: "here.png" }, { Path: "Maps\\there.png" }, { Path: "lost.png" }, {}, { Path: "HERE.png" }],
  meshes: [{ positions: TRIANGLE }],
  updates: [track("Mesh", { Node: 0 }, [1], [0])],
  files: { "here.png": "here" },
};

test("resolveResource is asked only for what the archive lacks", async (t) => {
  const { "v0.dat": vertices, ...entries } = raw3dEntries(TEXTURED);
  const answers = { "Maps\\there.png": Buffer.from("there"), "v0.dat": new Uint8Array(vertices.buffer) };
  const resolveResource = t.mock.fn(async (path) => answers[path]);
  const scene = await open(t, zip(entries), { resolveResource });
  assert.deepEqual(
    resolveResource.mock.calls.map((call) => call.arguments[0]),
    ["Maps\\there.png", "lost.png", "v0.dat"],
  );
  const images = scene.textures.map(({ bytes }) => bytes && `${Buffer.from(bytes)}`);
  assert.deepEqual(images, ["here", "there", undefined, undefined, "here"]);
  assert.equal(scene.textures[4].bytes, scene.textures[0].bytes);
  assert.deepEqual([[...scene.meshes[0].positions], codesOf(scene)], [TRIANGLE, ["RAW3D_RESOURCE_MISSING"]]);
});

test("motionOnly inflates and asks for no mesh and no image", async (t) => {
  const broken = { data: "x", crc: 0 };
  const file = raw3d({ ...TEXTURED, files: { "here.png": broken, "v0.dat": broken, "Thumbnail.png": broken } });
  const scene = await open(t, file, { motionOnly: true, resolveResource: assert.fail });
  assert.deepEqual([scene.meshes, scene.warnings, scene.nodes.meshes[0]], [[], [], -1]);
  assert.equal(scene.createPose().sample(0, 2).meshes[0], -1);
});

const LONG = raw3d({
  nodes: Array.from({ length: 60000 }, (_, i) => ({ Name: "A node with a name of some length", Parent: i - 1 })),
  meshes: Array.from({ length: 6 }, () => ({ bytes: new Float32Array(300000), layout: [["Position"]] })),
});

test("progress rises from 0 to 1 in many steps", async (t) => {
  const fractions = [];
  await open(t, LONG, { onProgress: (fraction) => fractions.push(fraction) });
  assert.deepEqual([fractions[0], fractions.at(-1)], [0, 1]);
  assert.ok(fractions.length > 8 && fractions.every((value, i) => i === 0 || value > fractions[i - 1]), `${fractions}`);
});

test("an abort ends a load at the next step, in the document or in the meshes", async () => {
  for (const threshold of [0.2, 0.6]) {
    const controller = new AbortController();
    const onProgress = (fraction) => {
      assert.ok(!controller.signal.aborted && fraction < 0.9);
      if (fraction > threshold) controller.abort(new Error("enough"));
    };
    await assert.rejects(load(LONG, { signal: controller.signal, onProgress }), /enough/);
  }
});

test("nodes, keys and vertices count towards their limits, shared or not", async () => {
  const updates = ["X", "Y"].map((channel) => track(channel, { Node: 0 }, [0, 1, 2], [0, 0, 0]));
  const file = raw3d({ nodes: [{}, {}], updates, meshes: [{ positions: TRIANGLE }, { VertexBuffer: 0 }] });
  const limits = { nodes: 2, keys: 6, vertices: 6 };
  (await load(file, { limits })).dispose();
  for (const [name, most] of Object.entries(limits)) {
    await refuses(file, "LIMIT_EXCEEDED", new RegExp(`"${name}"`), { limits: { [name]: most - 1 } });
  }
});
