// Animations. A channel's target is spelt as a JSON pointer, so that core glTF and KHR_animation_pointer are one case.
import type { GLTF } from "@gltf-transform/core";
import type { ClipDescription, TrackDescription, TrackTarget } from "rigreel";
import type { Budget } from "./budget.js";
import { encodeSrgb } from "./color.js";
import { invalid, quote } from "./errors.js";
import { extensionOf, type GltfFile } from "./file.js";
import { colorTransform, emissiveStrength } from "./materials.js";

/** What each of the file's items became, by its index in the file. */
export interface Targets {
  /** The materials whose colour map a pointer moves or scales. */
  sliding: Set<number>;
  /** The meshes with morphs that a node draws. */
  morphed: Map<number, number[]>;
  lights: Map<number, number[]>;
  cameras: Map<number, number[]>;
}

interface Drive {
  to: TrackTarget;
  /** The numbers that it takes of each value: `count` from `first` on, of `width`. By default all. */
  part?: [first: number, count: number, width: number];
  /** A spline's tangents would not follow these, so they are for steps and lines. */
  change?(value: number): number;
}

const INTERPOLATIONS: Record<string, TrackDescription["interpolation"]> = {
  STEP: "step",
  LINEAR: "linear",
  CUBICSPLINE: "cubic",
};

const COLOR_PLACING = "pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform";

/** A material's own placing cannot turn a map, so those that are turned are left out. */
export function slidingMaterials(materials: GLTF.IMaterial[], pointers: ReadonlySet<string>): Set<number> {
  const isPointedAt = (index: number) =>
    ["offset", "scale"].some((part) => pointers.has(`/materials/${index}/${COLOR_PLACING}/${part}`));
  return new Set(
    [...materials.keys()].filter((index) => isPointedAt(index) && !colorTransform(materials[index])?.rotation),
  );
}

/** Undefined for a property that a scene does not have. */
function drivesOf(pointer: string, targets: Targets, json: GLTF.IGLTF): Drive[] | undefined {
  const [, list, digits, property] = /^(?:\/extensions\/KHR_lights_punctual)?\/(\w+)\/(\d+)\/(.*)$/.exec(pointer) ?? [];
  const index = Number(digits);
  const lights = (name: "color" | "intensity" | "range" | "innerAngle" | "outerAngle", rest?: Omit<Drive, "to">) =>
    (targets.lights.get(index) ?? []).map((light) => ({ to: { light, property: name }, ...rest }));
  switch (`${list}/${property}`) {
    case "nodes/translation":
    case "nodes/rotation":
    case "nodes/scale":
      return [{ to: { node: index, property: property as "scale" } }];
    case "nodes/weights":
      return (targets.morphed.get(index) ?? []).map((mesh) => ({ to: { mesh, property: "weights" } }));
    case "nodes/extensions/KHR_node_visibility/visible":
      return [{ to: { node: index, property: "deleted" }, change: (visible) => (visible ? 0 : 1) }];
    case "materials/pbrMetallicRoughness/baseColorFactor":
      return [
        { to: { material: index, property: "color" }, part: [0, 3, 4], change: encodeSrgb },
        { to: { material: index, property: "opacity" }, part: [3, 1, 4] },
      ];
    case "materials/pbrMetallicRoughness/metallicFactor":
      return [{ to: { material: index, property: "metalness" } }];
    case "materials/pbrMetallicRoughness/roughnessFactor":
      return [{ to: { material: index, property: "roughness" } }];
    case `materials/${COLOR_PLACING}/offset`:
      return targets.sliding.has(index) ? [{ to: { material: index, property: "uvOffset" } }] : undefined;
    case `materials/${COLOR_PLACING}/scale`:
      return targets.sliding.has(index) ? [{ to: { material: index, property: "uvScale" } }] : undefined;
    case "materials/normalTexture/scale":
      return [{ to: { material: index, property: "normalScale" } }];
    case "materials/emissiveFactor": {
      const strength = emissiveStrength(json.materials?.[index]);
      return [{ to: { material: index, property: "emissive" }, change: (value) => encodeSrgb(value * strength) }];
    }
    case "lights/color":
      return lights("color", { change: encodeSrgb });
    case "lights/intensity":
    case "lights/range":
      return lights(property as "range");
    case "lights/spot/innerConeAngle":
      return lights("innerAngle", { change: (half) => half * 2 });
    case "lights/spot/outerConeAngle":
      return lights("outerAngle", { change: (half) => half * 2 });
    case "cameras/perspective/yfov":
      return (targets.cameras.get(index) ?? []).map((camera) => ({ to: { camera, property: "fieldOfView" } }));
    default:
      return undefined;
  }
}

function valuesFor({ part, change }: Drive, values: ArrayLike<number>, budget: Budget): ArrayLike<number> {
  if (!part && !change) return values;
  const [first, count, width] = part ?? [0, 1, 1];
  budget.inflate(values.length * 4);
  return Float32Array.from({ length: (values.length / width) * count }, (_, at) => {
    const value = values[Math.floor(at / count) * width + first + (at % count)];
    return change ? change(value) : value;
  });
}

/** What each channel changes. */
export function listPointers({ channels = [] }: GLTF.IAnimation): string[] {
  return channels.map(({ target }) =>
    target.node === undefined
      ? String(extensionOf<{ pointer?: string }>(target, "KHR_animation_pointer")?.pointer ?? "a channel with no node")
      : `/nodes/${target.node}/${target.path}`,
  );
}

export function describeAnimation(
  { json, accessors, budget, omissions }: GltfFile,
  { channels, samplers }: GLTF.IAnimation,
  name: string,
  pointers: string[],
  targets: Targets,
): ClipDescription {
  const tracks: TrackDescription[] = [];
  let duration = 0;
  // Of two channels on one target, the later counts.
  for (const [pointer, channel] of new Map(pointers.map((pointer, index) => [pointer, channels[index]]))) {
    const { input, output, interpolation: given = "LINEAR" } = samplers[channel.sampler];
    const interpolation = INTERPOLATIONS[given];
    if (typeof interpolation !== "string" || input === undefined || output === undefined)
      throw invalid(`${quote(pointer)} in the animation ${quote(name)} lacks keys or a known interpolation`);
    const times = accessors.numbers(input);
    if (times.length === 0) continue;
    duration = Math.max(duration, times[times.length - 1]);
    const drives = drivesOf(pointer, targets, json);
    if (!drives || (interpolation === "cubic" && drives.some(({ change }) => change))) {
      omissions.add("these animated properties keep their rest values", pointer);
      continue;
    }
    const values = accessors.numbers(output);
    budget.describe(drives.length);
    budget.spend("keys", times.length * drives.length);
    for (const drive of drives)
      tracks.push(Object.assign(drive.to, { times, values: valuesFor(drive, values, budget), interpolation }));
  }
  // A time that is not a number is refused with its track.
  return { name, duration: Number.isFinite(duration) ? duration : 0, tracks };
}
