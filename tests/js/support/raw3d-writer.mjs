// Writes small RAW3D recordings:
//
//   raw3d({
//     nodes: [{ Name: "Belt", Mesh: 0, Materials: 0, Location: [1, 0, 0] }],
//     materials: [{ R: 1 }],
//     meshes: [{ positions: TRIANGLE, indices: [[0, 1, 2]] }],
//     updates: [track("X", { Node: 0 }, [0, 2], [0, 4])],
//   })
import { zip } from "./zip-writer.mjs";

/** It faces -Z, which is towards the viewer in the file's space. */
export const TRIANGLE = [0, 0, 0, 0, 1, 0, 1, 0, 0];

export const escapeXml = (text) => String(text).replace(/[&<>"\t\n\r]/g, (c) => `&#${c.charCodeAt(0)};`);

/** A list is joined by spaces, and an undefined attribute is left out. */
export function element(name, attributes = {}, children = "") {
  const written = Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ` ${key}="${escapeXml(Array.isArray(value) ? value.join(" ") : value)}"`);
  return `<${name}${written.join("")}${children ? `>${children}</${name}>` : " />"}`;
}

/** `attributes` holds the target, such as { Node: 0 } or { Node: 0, Name: "Diffuse", Index: 1 }. */
export const track = (channel, attributes, Time, Value) => element(channel, { ...attributes, Time, Value });

const SECTIONS = {
  views: ["Views", "View"],
  nodes: ["Nodes", "Node"],
  buttons: ["Buttons", "UIButton"],
  layers: ["Layers", "Layer"],
  materials: ["Materials", "Material"],
  textures: ["Textures", "Texture"],
  streams: ["StreamableTextures", "StreamableTexture"],
  meshes: ["Meshes", "Mesh"],
  vertexBuffers: ["VertexBuffers", "VertexBuffer"],
  indexBuffers: ["IndexBuffers", "IndexBuffer"],
  texts: ["TextObjects", "Text"],
  lights: ["Lights", "Light"],
  updates: ["Updates"],
};

const ATTRIBUTES = [
  ["positions", 3, "Position"],
  ["normals", 3, "Normal"],
  ["uvs", 2, "Texture", "Vector2"],
  ["tangents", 4, "Tangent", "Vector4"],
  ["colors", 4, "Color", "Vector4"],
];

function interleave(mesh) {
  const present = ATTRIBUTES.filter(([key]) => mesh[key]);
  const vertices = Array.from({ length: mesh.positions.length / 3 }, (_, i) =>
    present.flatMap(([key, width]) => mesh[key].slice(i * width, (i + 1) * width)),
  );
  return { layout: present.map(([, , ...names]) => names), bytes: Float32Array.from(vertices.flat()) };
}

/**
 * The entries of a recording, by name. Each item of a section is its attributes, or its XML. A mesh may instead be:
 * - `positions`, with any of `normals`, `uvs`, `tangents` and `colors`; or `bytes` with `layout`, a list of
 *   [Usage, Type];
 * - `indices`: a list for each part, 16 bits wide unless it is a Uint32Array;
 * - `bones`: each its attributes, with `vertices` and `weights`;
 * - `MeshType`.
 * `properties` is the attributes of SceneProperties, and `files` more entries.
 */
export function raw3dEntries({ properties, origin, files = {}, ...given }) {
  const entries = {};
  const lists = Object.fromEntries(Object.keys(SECTIONS).map((key) => [key, [...(given[key] ?? [])]]));

  function addVertices({ layout, bytes }) {
    const Path = `v${lists.vertexBuffers.length}.dat`;
    entries[Path] = bytes;
    const attributes = layout.map(([Usage, Type]) => element("Attribute", { Usage, Type }));
    return lists.vertexBuffers.push(element("VertexBuffer", { Path }, attributes.join(""))) - 1;
  }
  function addIndices(indices) {
    const Path = `i${lists.indexBuffers.length}.dat`;
    entries[Path] = Array.isArray(indices) ? Uint16Array.from(indices) : indices;
    return lists.indexBuffers.push({ Path, Format: indices instanceof Uint32Array ? "UInt32" : undefined }) - 1;
  }
  const writeBone = ({ vertices, weights, ...attributes }) =>
    element("Bone", {
      SkinIndexBuffer: vertices && addIndices(vertices),
      SkinWeightsVertexBuffer:
        weights && addVertices({ layout: [["Texture", "Single"]], bytes: Float32Array.from(weights) }),
      ...attributes,
    });
  lists.meshes = lists.meshes.map((mesh) => {
    if (!mesh.positions && !mesh.bytes) return mesh;
    const VertexBuffer = addVertices(mesh.bytes ? mesh : interleave(mesh));
    const attributes = { VertexBuffer, IndexBuffers: mesh.indices?.map(addIndices), MeshType: mesh.MeshType };
    return element("Mesh", attributes, element("Bones", {}, (mesh.bones ?? []).map(writeBone).join("")));
  });

  // One element a line, so that a test can tell the line that an error names.
  const lines = Object.entries(SECTIONS).flatMap(([key, [section, name]]) => {
    const items = lists[key].map((item) => (typeof item === "string" ? item : element(name, item)));
    return items.length > 0 ? [`<${section}>`, ...items, `</${section}>`] : [];
  });
  if (properties) lines.unshift(element("SceneProperties", properties));
  const scene = element("Scene", { Origin: origin }, `\n${lines.join("\n")}\n`);
  return { "Model.xml": `<?xml version="1.0" encoding="utf-8"?>\n${scene}\n`, ...entries, ...files };
}

export const raw3d = (recording, zipOptions) => zip(raw3dEntries(recording), zipOptions);
