// Small recordings, each as the entries of its archive with the document first.
import { element, raw3dEntries, TRIANGLE, track } from "../../js/support/raw3d-writer.mjs";

const TIMES = [0, 0.5, 2];
const of = (channel, Node, values, more) => track(channel, { Node, ...more }, TIMES, values);
const mesh = { positions: TRIANGLE, indices: [[0, 1, 2]] };

const motion = raw3dEntries({
  nodes: [
    { Name: "a", Location: [1, 2, 3], Rotation: [0, 1, 0], InterpolationMode: "DualQuaternion" },
    { Name: "b", Parent: 0, Scale: [1, 2, 1], Mesh: 0, Layer: 0, CustomAttributes: "key|value|" },
    { Name: "c", Index: 7, Parent: 1, UserData: "x" },
  ],
  layers: [{ Name: "floor", Material: 0 }],
  materials: [{ R: 1 }],
  meshes: [mesh, mesh],
  updates: [
    of("X", 0, [0, 1, 4]),
    of("RY", 0, [3, -3, 0]),
    track("X", { Node: 0 }, [1, 3], [5, 6]),
    of("SZ", 1, [1, 2, 0]),
    of("RX", 7, [0, 1, 2]),
    of("InterpolationMode", 1, [2, 1, 3]),
    of("Parent", 0, [-1, 7, -1]),
    of("Parent", 7, [1, 0, -1]),
    of("Visible", 1, [1, 0, 1]),
    of("Delete", 7, [0, 0, 1]),
    of("Mesh", 1, [0, 1, -1]),
    of("Layer", 1, [0, -1, 0]),
    of("Material", 1, [0, 1, 0.5], { Name: "Transparency" }),
    of("UserData", 7, "one two three"),
    of("ClientOwner", 7, '["a b", "\\u00e9\\ud83d\\ude00", "\\n"]', { ValueEncoding: "json" }),
    of("UserData", 0, "not at all clear"),
    of("Unheard", 0, [1, 2, 3]),
  ],
});

const surroundings = raw3dEntries({
  origin: "Demo3D, Version=18.3.0.53",
  properties: { ShowDefaultFloor: "false", AmbientLightColor: [1, 1, 1], FloorNormal: [0, 1, 0], Quality: 2 },
  views: [{ Name: "top", Position: [0, 9, 0], Target: [0, 0, 0] }],
  nodes: [{ Name: "sign", Text: 0, Mesh: 0, Materials: [0, 1] }],
  buttons: [{ Index: 0, Name: "go", IsVisible: "true" }],
  materials: [
    { Texture: 0, NormalTexture: 0, Shader: "PointCloud" },
    { StreamableTexture: 0, A: 0.5 },
  ],
  textures: [{ Path: "t.png" }],
  streams: [{ Index: 0, Path: "t.png", Width: 2, Height: 2 }],
  meshes: [{ ...mesh, normals: TRIANGLE, uvs: [0, 0, 1, 0, 0, 1], indices: [[0, 1, 2], Uint32Array.of(2, 1, 0)] }],
  texts: [{ Value: "Exit", Material: 0, Size: 1 }],
  lights: [{ Node: 0, Type: "Spot", Material: 1, AttenuationRange: 5 }],
  updates: [
    of("Material", 0, ["FFFFFFFF", "80FF0000", "FF"], { Name: "Diffuse", Index: 1 }),
    of("Material", 0, [0, -1, 0], { Name: "Texture" }),
    track("LightAR", { Light: 0 }, TIMES, [1, 2, 3]),
    track("LightType", { Light: 0 }, TIMES, [0, 1, 2]),
    track("LightMaterial", { Light: 0 }, TIMES, [0, 1, 2]),
    track("UIChecked", { UIButton: 0, Button: 0 }, TIMES, [0, 1, 0]),
    track("ALR", {}, TIMES, [0, 1, 0]),
  ],
  files: { "t.png": "image", "Thumbnail.png": "thumbnail" },
});

const layout = [
  ["Position", "HalfVector4"],
  ["Normal", "NormalizedShort4"],
  ["Color", "Color"],
  ["Texture", "Short2"],
];
const buffers = raw3dEntries({
  nodes: [{ Mesh: 0 }, { Mesh: 1, Parent: 0 }, { Mesh: 2 }, { Mesh: 3 }],
  meshes: [
    { ...mesh, bones: [{ Parent: 1, vertices: [0, 2], weights: [1, 0.5], Location: [0, 1, 0] }, { Parent: 2 }] },
    { layout, bytes: Uint8Array.from({ length: 72 }, (_, i) => i) },
    { positions: TRIANGLE, MeshType: "LineList", indices: [[0, 1]] },
    { positions: TRIANGLE, MeshType: "PointList", colors: [...TRIANGLE, 1, 1, 1], tangents: [...TRIANGLE, 1, 1, 1] },
  ],
  updates: [
    of("Y", 1, [0, 1, 0]),
    element("UserData", { Node: 0, Time: [0, 1] }, "<Values><Value>a b</Value><Value>c</Value></Values>"),
  ],
});

export const raw3dSeeds = { motion, surroundings, buffers };
