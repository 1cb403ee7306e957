// glTF-Transform trusts a file: it takes a dangling reference for none, reads past the end of a view, and allocates what
// a count asks for. So references, ranges and sizes are checked first. createScene() checks the values.
import type { GLTF } from "@gltf-transform/core";
import { RigreelError } from "rigreel";
import type { Budget } from "./budget.js";
import { invalid } from "./errors.js";

/** Each path, in which "*" is every member, holds a position in that top-level list. "!" marks one that must be there. */
const REFERENCES: Record<string, string[]> = {
  buffers: ["bufferViews.*.buffer!", "bufferViews.*.extensions.EXT_meshopt_compression.buffer!"],
  bufferViews: [
    "accessors.*.bufferView",
    "accessors.*.sparse.indices.bufferView!",
    "accessors.*.sparse.values.bufferView!",
    "images.*.bufferView",
  ],
  accessors: [
    "meshes.*.primitives.*.attributes.*",
    "meshes.*.primitives.*.targets.*.*",
    "meshes.*.primitives.*.indices",
    "skins.*.inverseBindMatrices",
    "animations.*.samplers.*.input!",
    "animations.*.samplers.*.output!",
    "nodes.*.extensions.EXT_mesh_gpu_instancing.attributes.*",
  ],
  images: ["textures.*.source"],
  samplers: ["textures.*.sampler"],
  textures: ["materials.*.*.index", "materials.*.pbrMetallicRoughness.*.index"],
  materials: ["meshes.*.primitives.*.material"],
  meshes: ["nodes.*.mesh"],
  cameras: ["nodes.*.camera"],
  skins: ["nodes.*.skin"],
  nodes: ["nodes.*.children.*", "scenes.*.nodes.*", "skins.*.joints.*", "animations.*.channels.*.target.node"],
  scenes: ["scene"],
};

/** About the bytes that glTF-Transform's graph takes for each, measured in V8. */
const ITEM_BYTES: Record<string, number> = {
  "nodes.*": 2500,
  "accessors.*": 1500,
  "materials.*": 10000,
  "meshes.*": 1500,
  "meshes.*.primitives.*": 1500,
  "meshes.*.primitives.*.targets.*": 1500,
  "animations.*": 1500,
  "animations.*.channels.*": 2000,
  "animations.*.samplers.*": 2000,
  "buffers.*": 1500,
  "images.*": 1500,
  "skins.*": 1500,
  "cameras.*": 1500,
  "scenes.*": 1500,
  "extensions.KHR_lights_punctual.lights.*": 1500,
};
const REFERENCE_BYTES = 300;
/** An engine whose heap is full does not throw: it ends the process. Its heap commonly ends at 2 to 4 GB. */
const MOST_GRAPH_BYTES = 1e9;

const WIDTHS: Record<string, number> = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 };
const COMPONENT_BYTES: Record<number, number> = { 5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4 };

type Visit = (value: unknown, place: () => string) => void;

function walk(value: unknown, steps: string[], trail: (string | number)[], visit: Visit): void {
  const place = () =>
    trail
      .map((step) => (typeof step === "number" ? `[${step}]` : `.${step.slice(0, 100)}`))
      .join("")
      .slice(1);
  if (trail.length === steps.length) visit(value, place);
  if (trail.length === steps.length || typeof value !== "object" || value === null) return;
  const step = steps[trail.length];
  const keys =
    step !== "*" ? [step] : Array.isArray(value) ? value.keys() : Object.keys(value).filter((key) => key !== "extras");
  for (const key of keys) {
    trail.push(key);
    walk((value as Record<string, unknown>)[key], steps, trail, visit);
    trail.pop();
  }
}

const each = (json: unknown, path: string, visit: Visit): void => walk(json, path.split("."), [], visit);

function whole(value: unknown, place: string): number {
  if (Number.isSafeInteger(value) && (value as number) >= 0) return value as number;
  throw invalid(`${place} must be a whole number`);
}

function checkIndex(value: unknown, list: unknown, name: string, place: () => string): void {
  const count = Array.isArray(list) ? list.length : 0;
  if (Number.isInteger(value) && (value as number) >= 0 && (value as number) < count) return;
  throw invalid(`${place()} must refer to one of its ${count} ${name}`);
}

/** Gives how many there are. */
function checkReferences(json: GLTF.IGLTF): number {
  let count = 0;
  for (const [name, paths] of Object.entries(REFERENCES)) {
    const list = json[name as keyof GLTF.IGLTF];
    if (list !== undefined && !Array.isArray(list)) throw invalid(`${name} must be an array`);
    each(json, `${name}.*`, (item, place) => {
      if (typeof item !== "object" || item === null) throw invalid(`${place()} must be an object`);
    });
    for (const path of paths) {
      each(json, path.replace("!", ""), (value, place) => {
        if (value === undefined && !path.endsWith("!")) return;
        checkIndex(value, list, name, place);
        count++;
      });
    }
  }
  const { lights } = (json.extensions?.KHR_lights_punctual ?? {}) as { lights?: unknown };
  each(json, "nodes.*.extensions.KHR_lights_punctual.light", (value, place) =>
    checkIndex(value, lights, "lights", place),
  );
  for (const [index, { channels = [], samplers }] of (json.animations ?? []).entries()) {
    for (const [at, { sampler }] of channels.entries())
      checkIndex(sampler, samplers, "samplers", () => `animations[${index}].channels[${at}].sampler`);
  }
  return count;
}

// glTF-Transform would quietly keep one of two parents, and one of two equal joints.
function checkHierarchy({ nodes = [], skins = [] }: GLTF.IGLTF): void {
  const hasParent = new Set<number>();
  for (const child of nodes.flatMap(({ children = [] }) => children)) {
    if (hasParent.has(child)) throw invalid(`nodes[${child}] has two parents`);
    hasParent.add(child);
  }
  for (const [index, { joints }] of skins.entries()) {
    if (!Array.isArray(joints) || new Set(joints).size < joints.length)
      throw invalid(`skins[${index}].joints must list each joint once`);
  }
}

function checkViews({ bufferViews = [], buffers = [] }: GLTF.IGLTF, budget: Budget): void {
  for (const [index, view] of bufferViews.entries()) {
    const place = `bufferViews[${index}]`;
    const packed = view.extensions?.EXT_meshopt_compression as (GLTF.IBufferView & { count: number }) | undefined;
    const { buffer, byteOffset = 0, byteLength } = packed ?? view;
    const end = whole(byteOffset, `${place}.byteOffset`) + whole(byteLength, `${place}.byteLength`);
    if (end > whole(buffers[buffer].byteLength, `buffers[${buffer}].byteLength`))
      throw invalid(`${place} runs past the end of its buffer`);
    if (!packed) continue;
    const size = whole(packed.count, `${place}'s count`) * whole(packed.byteStride, `${place}'s byteStride`);
    if (size < whole(view.byteLength, `${place}.byteLength`))
      throw invalid(`${place} is longer than its compressed data`);
    // Once in the decoder's memory and once outside.
    budget.inflate(size);
    budget.spend("memoryBytes", size);
  }
}

function checkAccessors({ accessors = [], bufferViews = [] }: GLTF.IGLTF, budget: Budget): void {
  const checkRange = (
    { bufferView, byteOffset = 0 }: { bufferView?: number; byteOffset?: number },
    count: number,
    size: number,
    place: string,
  ) => {
    if (!(size > 0)) throw invalid(`${place} has an unknown type or componentType`);
    budget.inflate(count * size);
    if (bufferView === undefined || count === 0) return;
    const { byteLength, byteStride = size } = bufferViews[bufferView];
    if (whole(byteStride, `bufferViews[${bufferView}].byteStride`) < size)
      throw invalid(`${place} is wider than its view's byteStride`);
    if (whole(byteOffset, `${place}.byteOffset`) + (count - 1) * byteStride + size > byteLength)
      throw invalid(`${place} runs past the end of its view`);
  };
  for (const [index, accessor] of accessors.entries()) {
    const place = `accessors[${index}]`;
    const { sparse, type, componentType } = accessor;
    const size = WIDTHS[type] * COMPONENT_BYTES[componentType];
    checkRange(accessor, whole(accessor.count, `${place}.count`), size, place);
    if (!sparse) continue;
    const count = whole(sparse.count, `${place}.sparse.count`);
    // glTF-Transform would take the accessor's own offset in place of a missing one.
    sparse.indices.byteOffset ??= 0;
    sparse.values.byteOffset ??= 0;
    checkRange(sparse.indices, count, COMPONENT_BYTES[sparse.indices.componentType], `${place}.sparse.indices`);
    checkRange(sparse.values, count, size, `${place}.sparse.values`);
  }
}

export function checkStructure(json: GLTF.IGLTF, budget: Budget): void {
  budget.check("nodes", json.nodes?.length ?? 0);
  let graphBytes = checkReferences(json) * REFERENCE_BYTES;
  for (const [path, bytes] of Object.entries(ITEM_BYTES)) {
    each(json, path, () => {
      graphBytes += bytes;
    });
  }
  if (graphBytes > MOST_GRAPH_BYTES) {
    throw new RigreelError(
      "LIMIT_EXCEEDED",
      "the glTF file has so many nodes, accessors, channels and other items that they would take over 1 GB",
    );
  }
  budget.spend("memoryBytes", graphBytes);
  checkHierarchy(json);
  checkViews(json, budget);
  checkAccessors(json, budget);
  for (const [index, { bufferView, uri }] of (json.images ?? []).entries()) {
    if (bufferView !== undefined) budget.inflate(json.bufferViews?.[bufferView].byteLength ?? 0);
    else if (typeof uri !== "string") throw invalid(`images[${index}] must have a uri or a bufferView`);
  }
  for (const [index, { uri = "" }] of (json.buffers ?? []).entries()) {
    if (typeof uri !== "string") throw invalid(`buffers[${index}].uri must be a string`);
  }
}
