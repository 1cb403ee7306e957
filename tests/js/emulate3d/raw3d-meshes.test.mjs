import assert from "node:assert/strict";
import { test } from "node:test";
import { codesOf, refuses } from "../support/core.mjs";
import { near, open } from "../support/fbx-checks.mjs";
import { raw3d, TRIANGLE, track } from "../support/raw3d-writer.mjs";
import { toBytes } from "../support/zip-writer.mjs";

const meshOf = async (t, mesh, options) => (await open(t, raw3d({ meshes: [mesh] }), options)).meshes[0];

test("every vertex type is decoded, and missing components are 0, 0, 1", async (t) => {
  const cases = [
    ["Single", Float32Array.of(7), [7, 0, 0, 1]],
    ["Float", Float32Array.of(7), [7, 0, 0, 1]],
    ["Vector2", Float32Array.of(1, 2), [1, 2, 0, 1]],
    [undefined, Float32Array.of(1, 2, 3), [1, 2, 3, 1]],
    ["Vector4", Float32Array.of(1, 2, 3, -1), [1, 2, 3, -1]],
    ["Color", Uint32Array.of(0x33ff6600), [1, 0.4, 0, 0.2]],
    ["Byte4", Uint8Array.of(1, 2, 3, 255), [1, 2, 3, 255]],
    ["Short2", Int16Array.of(-300, 5), [-300, 5, 0, 1]],
    ["Short4", Int16Array.of(1, -2, 3, -4), [1, -2, 3, -4]],
    ["NormalizedShort2", Int16Array.of(-32768, 32767), [-1, 1, 0, 1]],
    ["NormalizedShort4", Int16Array.of(0, 4681, -4681, 32767), [0, 1 / 7, -1 / 7, 1]],
    ["HalfVector2", Uint16Array.of(0x3c00, 0xc100), [1, -2.5, 0, 1]],
    ["HalfVector4", Uint16Array.of(0x0200, 0x7bff, 0x3400, 0), [2 ** -15, 65504, 0.25, 0]],
  ];
  for (const [type, data, expected] of cases) {
    const bytes = Buffer.concat([Buffer.alloc(4, 9), toBytes(data), toBytes(Float32Array.of(4, 5, 6, 7))]);
    const layout = [
      ["BlendIndices", "Byte4"],
      ["Tangent", type],
      ["Position", "Vector4"],
    ];
    const mesh = await meshOf(t, { bytes, layout, MeshType: "PointList" });
    near([...mesh.tangents, ...mesh.positions], [...expected, 4, 5, 6], 1e-7);
  }
});

test("Byte4 colours are scaled, and each Texture adds a UV set", async (t) => {
  const bytes = Buffer.concat([toBytes(Float32Array.of(0, 0, 0, 1, 2, 3, Number.NaN)), Buffer.of(255, 51, 0, 102)]);
  const layout = [["Position"], ["Texture", "Vector2"], ["Texture", "Vector2"], ["Color", "Byte4"]];
  const mesh = await meshOf(t, { bytes, layout, MeshType: "PointList" });
  near(mesh.colors, [1, 0.2, 0, 0.4]);
  assert.deepEqual(
    mesh.uvs.map((set) => [...set]),
    [
      [1, 2],
      [3, Number.NaN],
    ],
  );
});

test("index buffers are parts, cut to whole primitives", async (t) => {
  const indices = [[0, 1, 2, 1], Uint32Array.of(2, 1, 0)];
  const triangles = await meshOf(t, { positions: TRIANGLE, indices });
  assert.deepEqual([...triangles.indices], [0, 1, 2, 2, 1, 0]);
  assert.deepEqual(triangles.parts, [
    { start: 0, count: 3, slot: 0 },
    { start: 3, count: 3, slot: 1 },
  ]);
  const lines = await meshOf(t, { positions: TRIANGLE, indices, MeshType: "LineList" }, { space: "gltf" });
  assert.deepEqual([lines.topology, [...lines.indices]], ["lines", [0, 1, 2, 1, 2, 1]]);
  assert.deepEqual([...(await meshOf(t, { positions: TRIANGLE }, { space: "gltf" })).indices], [0, 2, 1]);
});

test("16-bit indices are unsigned", async (t) => {
  const mesh = await meshOf(t, {
    bytes: new Float32Array(3 * 65536),
    layout: [["Position"]],
    indices: [[0, 40000, 65535]],
  });
  assert.deepEqual([...mesh.indices], [0, 40000, 65535]);
});

test("a mesh that cannot be used is empty, and the next is whole", async (t) => {
  const cases = [
    [{ bytes: new Uint8Array(13), layout: [["Position"]] }, /whole number of vertices/],
    [{ bytes: new Uint8Array(12), layout: [["Normal"]] }, /no positions/],
    [{ bytes: new Uint8Array(12), layout: [["Position"], ["Normal", "Dec3"]] }, /unknown type/],
    [{ positions: TRIANGLE, indices: [[0, 1, 3]] }, /past its last vertex/],
    [{ positions: TRIANGLE, indices: [new Uint8Array(7)] }, /whole number of indices/],
    [{ positions: TRIANGLE, MeshType: "TriangleFan" }, /MeshType/],
    [{}, /lacks a VertexBuffer/, "RAW3D_REFERENCE_DANGLING"],
    [{ VertexBuffer: 0, IndexBuffers: 5 }, /IndexBuffer 5/, "RAW3D_REFERENCE_DANGLING"],
  ];
  for (const [mesh, message, code = "RAW3D_GEOMETRY_INVALID"] of cases) {
    const scene = await open(t, raw3d({ meshes: [mesh, { positions: TRIANGLE }] }));
    assert.deepEqual([codesOf(scene), scene.meshes.map(({ positions }) => positions.length)], [[code], [0, 9]]);
    assert.match(scene.warnings[0].message, message);
  }
});

const skinned = (bones) =>
  raw3d({
    nodes: [{ Mesh: 0, Location: [0, 0, 100] }, { Location: [8, 0, 0] }, {}],
    meshes: [{ positions: TRIANGLE, bones }],
    updates: [track("Y", { Node: 2 }, [0, 1], [0, 8])],
  });

test("weights are normalised, offsets are not inverted, and an unweighted vertex follows its node", async (t) => {
  const bones = [
    { Parent: 1, Location: [2, 0, 0], vertices: [0, 1, 2], weights: [3, 5, 0] },
    { Parent: 2, vertices: [0], weights: [1] },
  ];
  const pose = (await open(t, skinned(bones))).createPose().sample(0, 0.5);
  near(pose.deform(0).positions, [0.75 * 10, 0.25 * 4, 0, 10, 1, 0, 1, 0, 100]);
});

test("a vertex keeps any number of influences", async (t) => {
  const bones = Array.from({ length: 12 }, (_, i) => ({ Parent: 2, Location: [i, 0, 0], vertices: [0], weights: [1] }));
  const scene = await open(t, skinned(bones));
  assert.equal(scene.meshes[0].skin.maxInfluences, 12);
  near(scene.createPose().deform(0).positions.subarray(0, 3), [5.5, 0, 0]);
});

test("a skin that lacks something is dropped, and one that is wrong is refused", async (t) => {
  for (const bone of [{ Parent: 9, vertices: [0], weights: [1] }, { vertices: [0] }]) {
    const scene = await open(t, skinned([bone]));
    assert.deepEqual([scene.meshes[0].skin, codesOf(scene)], [undefined, ["RAW3D_REFERENCE_DANGLING"]]);
  }
  await refuses(skinned([{ vertices: [0, 1], weights: [1] }]), "RAW3D_INVALID", /one weight for each/);
  await refuses(skinned([{ vertices: [3], weights: [1] }]), "RAW3D_INVALID", /vertex past/);
  for (const weight of [-1, Number.NaN]) {
    await refuses(skinned([{ vertices: [0], weights: [weight] }]), "RAW3D_INVALID", /negative or not finite/);
  }
});
