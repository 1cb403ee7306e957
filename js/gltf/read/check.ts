// Checks references, ranges and sizes, so that the rest of the reader can trust them. createScene() checks the values.
import type { GLTF } from "@gltf-transform/core";
import { COMPONENTS, packingOf, WIDTHS } from "./accessors.js";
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
  textures: [
    "materials.*.*.index",
    "materials.*.pbrMetallicRoughness.*.index",
    "materials.*.extensions.KHR_materials_pbrSpecularGlossiness.*.index",
  ],
  materials: ["meshes.*.primitives.*.material"],
  meshes: ["nodes.*.mesh"],
  cameras: ["nodes.*.camera"],
  skins: ["nodes.*.skin"],
  nodes: ["nodes.*.children.*", "scenes.*.nodes.*", "skins.*.joints.*", "animations.*.channels.*.target.node"],
  scenes: ["scene"],
};

const LISTS = [...Object.keys(REFERENCES), "animations"];
const OTHER_ARRAYS = [
  "extensionsUsed",
  "extensionsRequired",
  "meshes.*.primitives",
  "animations.*.channels",
  "animations.*.samplers",
  "materials.*.emissiveFactor",
  "materials.*.pbrMetallicRoughness.baseColorFactor",
  "extensions.KHR_lights_punctual.lights.*.color",
];
const OTHER_OBJECTS = [
  "meshes.*.primitives.*",
  "meshes.*.primitives.*.attributes!",
  "animations.*.channels.*",
  "animations.*.channels.*.target!",
  "animations.*.samplers.*",
  "accessors.*.sparse",
  "accessors.*.sparse.indices!",
  "accessors.*.sparse.values!",
  "extensions.KHR_lights_punctual.lights.*",
];

type Visit = (value: unknown, place: () => string) => void;

/** Visits what is at a path, or undefined where only its last step is missing. */
function each(json: unknown, path: string, visit: Visit): void {
  const steps = path.split(".");
  const trail: (string | number)[] = [];
  const place = () =>
    trail
      .map((step) => (typeof step === "number" ? `[${step}]` : `.${step.slice(0, 100)}`))
      .join("")
      .slice(1);
  const walk = (owner: Record<string, unknown>, key: string | number, depth: number): void => {
    trail[depth] = key;
    const value = owner[key] as Record<string, unknown>;
    const step = steps[depth + 1];
    if (step === undefined) visit(value, place);
    else if (typeof value !== "object" || value === null) return;
    else if (step !== "*") walk(value, step, depth + 1);
    else if (Array.isArray(value)) for (let index = 0; index < value.length; index++) walk(value, index, depth + 1);
    else for (const name in value) if (name !== "extras") walk(value, name, depth + 1);
  };
  walk(json as Record<string, unknown>, steps[0], 0);
}

const bytesOf = (componentType: number): number => COMPONENTS[componentType]?.Type.BYTES_PER_ELEMENT ?? 0;

function whole(value: unknown, place: string): number {
  if (Number.isSafeInteger(value) && (value as number) >= 0) return value as number;
  throw invalid(`${place} must be a whole number`);
}

function checkIndex(value: unknown, list: unknown, name: string, place: () => string): void {
  const count = Array.isArray(list) ? list.length : 0;
  if (Number.isInteger(value) && (value as number) >= 0 && (value as number) < count) return;
  throw invalid(`${place()} must refer to one of its ${count} ${name}`);
}

function checkReferences(json: GLTF.IGLTF): void {
  for (const [name, paths] of Object.entries(REFERENCES)) {
    const list = json[name as keyof GLTF.IGLTF];
    if (list !== undefined && !Array.isArray(list)) throw invalid(`${name} must be an array`);
    each(json, `${name}.*`, (item, place) => {
      if (typeof item !== "object" || item === null) throw invalid(`${place()} must be an object`);
    });
    for (const path of paths) {
      const isNeeded = path.endsWith("!");
      each(json, path.replace("!", ""), (value, place) => {
        if (value !== undefined || isNeeded) checkIndex(value, list, name, place);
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
}

function checkLists({ nodes = [], skins = [], scenes = [] }: GLTF.IGLTF): void {
  const check = (list: unknown, place: string) => {
    if (!Array.isArray(list)) throw invalid(`${place} must be an array`);
  };
  for (const [index, { children = [] }] of nodes.entries()) check(children, `nodes[${index}].children`);
  for (const [index, { joints }] of skins.entries()) check(joints, `skins[${index}].joints`);
  for (const [index, { nodes: tops = [] }] of scenes.entries()) check(tops, `scenes[${index}].nodes`);
}

/** Throws at the first list or object that is neither. Only a failed read pays for it, to name its cause. */
export function checkShapes(json: GLTF.IGLTF): void {
  const check = (paths: string[], shape: string, fits: (value: unknown) => boolean) => {
    for (const path of paths) {
      each(json, path.replace("!", ""), (value, place) => {
        if (!fits(value) && (value !== undefined || path.endsWith("!"))) throw invalid(`${place()} must be ${shape}`);
      });
    }
  };
  check([...LISTS, ...OTHER_ARRAYS], "an array", Array.isArray);
  const objects = [...LISTS.map((name) => `${name}.*`), ...OTHER_OBJECTS];
  check(objects, "an object", (value) => typeof value === "object" && value !== null);
}

function checkViews({ bufferViews = [], buffers = [] }: GLTF.IGLTF, budget: Budget): void {
  for (const [index, view] of bufferViews.entries()) {
    const place = `bufferViews[${index}]`;
    const packed = packingOf(view);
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
    const size = WIDTHS[type] * bytesOf(componentType);
    checkRange(accessor, whole(accessor.count, `${place}.count`), size, place);
    if (!sparse) continue;
    const count = whole(sparse.count, `${place}.sparse.count`);
    checkRange(sparse.indices, count, bytesOf(sparse.indices.componentType), `${place}.sparse.indices`);
    checkRange(sparse.values, count, size, `${place}.sparse.values`);
  }
}

export function checkStructure(json: GLTF.IGLTF, budget: Budget): void {
  budget.check("nodes", json.nodes?.length ?? 0);
  checkReferences(json);
  checkLists(json);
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
