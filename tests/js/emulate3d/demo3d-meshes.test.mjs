import assert from "node:assert/strict";
import { test } from "node:test";
import { codesOf, worldPosition } from "../support/core.mjs";
import { entry, flatModel, imported, nested, paint } from "../support/demo3d-writer.mjs";
import { near, open } from "../support/fbx-checks.mjs";
import { TRIANGLE } from "../support/raw3d-writer.mjs";
import { toBytes, zip } from "../support/zip-writer.mjs";

const library = (MeshData) => ({ MeshLibrary: { Meshes: [entry("m", { MeshData, Name: "Part" })] } });
const inline = (MeshData) => nested({ ...library(MeshData), C: [imported("Part", "m")] });
const PLAIN = { V: { VF: "Position", D: Float32Array.from(TRIANGLE) } };

test("all seven layouts are read, with alpha, handedness and computed normals", async (t) => {
  const stored = {
    Normal: Float32Array.of(0, 0.6, -0.8),
    Color: Uint32Array.of(0x33ff6600),
    Texture: Float32Array.of(0.25, 0.75),
    Tangent: Float32Array.of(0, 0.8, 0.6, -1),
  };
  const layouts = ["", "Color", "Texture", "Normal", "Normal Color", "Normal Texture", "Normal Texture Tangent"];
  for (const names of layouts.map((layout) => layout.split(" ").filter(Boolean))) {
    const vertex = (i) => [Float32Array.from(TRIANGLE.slice(i * 3, i * 3 + 3)), ...names.map((name) => stored[name])];
    const V = { VF: `Position${names.join("")}`, D: Buffer.concat([0, 1, 2].flatMap(vertex).map(toBytes)) };
    const [mesh] = (await open(t, inline({ MF: "TriangleList", V }), { space: "gltf" })).meshes;
    const last = (array, size) => [...(array?.slice(2 * size) ?? [])];
    near(mesh.positions, TRIANGLE);
    near(mesh.indices, [0, 2, 1]);
    near(last(mesh.normals, 3), names.includes("Normal") ? [0, 0.6, 0.8] : [0, 0, 1]);
    near(last(mesh.colors, 4), names.includes("Color") ? [1, 0.4, 0, 0.2] : []);
    near(last(mesh.uvs[0], 2), names.includes("Texture") ? [0.25, 0.75] : []);
    near(last(mesh.tangents, 4), names.includes("Tangent") ? [0, 0.8, -0.6, 1] : []);
  }
});

test("NaN normals and UVs are repaired", async (t) => {
  const D = Float32Array.from([0, 1, 2].flatMap((i) => [...TRIANGLE.slice(i * 3, i * 3 + 3), NaN, NaN, NaN, 0.5, NaN]));
  const [mesh] = (await open(t, inline({ V: { VF: "PositionNormalTexture", D } }))).meshes;
  near([...mesh.normals.slice(0, 3), ...mesh.uvs[0].slice(0, 2)], [0, 0, -1, 0.5, 0]);
});

test("triangles are grouped by their slots, unless those do not fit", async (t) => {
  const I = { IF: "UInt32", D: Uint32Array.of(0, 1, 2, 1, 2, 0, 2, 0, 1) };
  const [mesh] = (await open(t, inline({ ...PLAIN, I, A: Uint8Array.of(2, 0, 2) }))).meshes;
  assert.deepEqual([mesh.name, [...mesh.indices]], ["Part", [1, 2, 0, 0, 1, 2, 2, 0, 1]]);
  assert.deepEqual(mesh.parts, [
    { start: 0, count: 3, slot: 0 },
    { start: 3, count: 6, slot: 2 },
  ]);
  const [unsorted] = (await open(t, inline({ ...PLAIN, I, A: Uint8Array.of(2) }))).meshes;
  assert.deepEqual(unsorted.parts, [{ start: 0, count: 9, slot: 0 }]);
});

test("an inline mesh that cannot be used is empty, with a warning", async (t) => {
  const faults = [
    { V: { ...PLAIN.V, VF: "PositionWeight" } },
    { V: { ...PLAIN.V, D: "!" } },
    { MF: "LineList" },
    { I: { D: Uint16Array.of(0, 1, 3) } },
  ];
  for (const fault of faults) {
    const scene = await open(t, inline({ ...PLAIN, ...fault }));
    assert.deepEqual([codesOf(scene), scene.meshes[0].positions.length], [["DEMO3D_GEOMETRY_INVALID"], 0]);
  }
});

test("a missing mesh keeps its node and warns, unless its aspect has dimensions", async (t) => {
  const box = { type: "BoxRendererAspect", Id: "a", Renderables: [{ MeshReference: { Id: "gone" }, Width: 4 }] };
  const scene = await open(
    t,
    nested({ C: [imported("Lost", "gone"), { N: "Built", AS: ["a"] }], SerializedObjects: [box] }),
  );
  assert.deepEqual([[...scene.nodes.meshes], codesOf(scene)], [[-1, 0], ["DEMO3D_RESOURCE_MISSING"]]);
  assert.match(scene.warnings[0].message, /gone of "Lost"/);
  assert.deepEqual(scene.meshes[0].bounds.max, [2, 0.5, 0.5]);
});

test("renderables are placed within their visual, and take its material if they have none", async (t) => {
  const MeshReference = { Id: "m" };
  const SerializedObjects = [
    {
      Id: "on",
      Renderables: [
        { MeshReference, MaterialProperties: [paint(-65536)] },
        { MeshReference, LR: "|2|", Scale: "3||" },
      ],
    },
    { Id: "off", IsEnabled: 0, Renderables: [{ MeshReference }] },
  ];
  const visual = {
    type: "RackVisual",
    N: "Rack",
    LR: "1|||||",
    AS: ["off", "on", "script"],
    P: { Material: paint(255) },
  };
  const scene = await open(t, nested({ ...library(PLAIN), C: [visual], SerializedObjects }));
  const pose = scene.createPose();
  assert.deepEqual([[...scene.nodes.meshes], scene.warnings], [[0, 0], []]);
  assert.deepEqual(
    [pose.material(0, 0).color, pose.material(1, 0).color],
    [
      [1, 0, 0],
      [0, 0, 1],
    ],
  );
  assert.deepEqual(
    [worldPosition(pose, "Renderable"), pose.node(1).scale],
    [
      [1, 2, 0],
      [3, 1, 1],
    ],
  );
});

const MAP = `<?xml version="1.0" encoding="utf-16"?><MeshMap>
  <Meshes><Mesh VertexBuffer="1" IndexBuffers="0" Sections="0" Id="m" /><Mesh VertexBuffer="0" Id="cargo" /></Meshes>
  <Vertices><VertexBuffer Path="v0.dat" /><VertexBuffer Path="v1.dat"><Attribute Usage="Position" /></VertexBuffer></Vertices>
  <Indices><IndexBuffer Path="i0.dat" /></Indices><Subsets><int>4</int></Subsets></MeshMap>`;
const CARTON = imported("Carton", "m", { Materials: { MeshMaterials: [{ Texture: { Id: "Box" } }] } });
const FOLDER = {
  "Model.demo3dx": flatModel(
    [CARTON],
    '<MeshLibrary><Mesh Key="m" /></MeshLibrary><TextureLibrary><Texture Key="Box" Name="box2" /></TextureLibrary>',
  ),
  "meshes/map.xml": MAP,
  "meshes/v1.dat": PLAIN.V.D,
  "meshes/i0.dat": Uint16Array.of(0, 1, 2, 2, 1, 0, 0, 1, 2),
  "meshes/s4.dat": Uint32Array.of(0, 6, 6, 9),
  "textures/Box.png": "image",
  "Thumbnail.png": "thumb",
};
const renamed = (rename) => Object.fromEntries(Object.entries(FOLDER).map(([name, data]) => [rename(name), data]));

test("a mesh cache reads alike from an archive, a zipped folder and a folder", async (t) => {
  const resolveResource = t.mock.fn((path) => FOLDER[path] && toBytes(FOLDER[path]));
  const scenes = [
    await open(t, zip(renamed((name) => name.replace("/", "\\").replace("demo3dx", "xml")))),
    await open(t, zip({ "__MACOSX/Cell.demo3dx/._Model.demo3dx": "x", ...renamed((name) => `Cell.demo3dx/${name}`) })),
    await open(t, FOLDER["Model.demo3dx"], { resolveResource }),
  ];
  for (const { format, file, meshes, textures, thumbnail, warnings, clips } of scenes) {
    assert.deepEqual([format, file.version, meshes.length, warnings, clips], ["demo3d", "19.0.0.282", 1, [], []]);
    assert.deepEqual(meshes[0].parts, [
      { start: 0, count: 6, slot: 0 },
      { start: 6, count: 3, slot: 1 },
    ]);
    assert.deepEqual(
      [textures[0].name, `${Buffer.from(textures[0].bytes)}`, `${Buffer.from(thumbnail)}`],
      ["box2", "image", "thumb"],
    );
  }
  const asked = resolveResource.mock.calls.map((call) => call.arguments[0]);
  assert.deepEqual(
    asked.filter((path) => !FOLDER[path]),
    ["textures/Box.jpg"],
  );
});

test("a cached mesh of more than 65,535 vertices has 32-bit indices", async (t) => {
  const large = {
    "meshes/v1.dat": new Float32Array(3 * 70000),
    "meshes/i0.dat": Uint32Array.of(0, 1, 69999),
    "meshes/s4.dat": Uint32Array.of(0, 3),
  };
  assert.deepEqual([...(await open(t, zip({ ...FOLDER, ...large }))).meshes[0].indices], [0, 1, 69999]);
});

test("each file that is missing or does not fit warns", async (t) => {
  for (const lost of ["meshes/map.xml", "meshes/v1.dat", "meshes/i0.dat", "meshes/s4.dat", "textures/Box.png"]) {
    const scene = await open(t, zip(renamed((name) => (name === lost ? "other" : name))));
    assert.deepEqual(codesOf(scene), ["DEMO3D_RESOURCE_MISSING"], lost);
  }
  for (const change of [
    { "meshes/s4.dat": Uint32Array.of(0, 12) },
    { "meshes/map.xml": MAP.replace('Buffers="0"', 'Buffers="1"') },
  ]) {
    assert.deepEqual(codesOf(await open(t, zip({ ...FOLDER, ...change }))), ["DEMO3D_GEOMETRY_INVALID"]);
  }
});

test("motionOnly asks for no mesh and no image", async (t) => {
  const scene = await open(t, FOLDER["Model.demo3dx"], { motionOnly: true, resolveResource: assert.fail });
  assert.deepEqual([scene.meshes, scene.warnings, scene.nodes.meshes[0]], [[], [], -1]);
});
