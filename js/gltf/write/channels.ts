// The channels that move nodes wait here as plain arrays, for the reason that the vertices do (meshes/vertex-data.ts).
import { Accessor, type Animation, type AnimationSampler, type GLTF, type Node } from "@gltf-transform/core";
import type { Curve } from "../../fit/index.js";
import type { Numbers } from "./array-ids.js";
import type { Parts } from "./file/container.js";
import type { Output } from "./output.js";

const INTERPOLATIONS = { step: "STEP", linear: "LINEAR", cubic: "CUBICSPLINE" } as const;

export interface Keys {
  readonly times: Float32Array;
  readonly values: Numbers;
  readonly interpolation: Curve["interpolation"];
}

/** One sampler, with a channel for each of the nodes. */
export interface Channels {
  readonly nodes: readonly Node[];
  readonly path: GLTF.AnimationChannelTargetPath;
  readonly type: GLTF.AccessorType;
  keys: Keys;
}

export function addSampler(
  output: Output,
  animation: Animation,
  keys: Keys,
  type: GLTF.AccessorType,
): AnimationSampler {
  const values = output.sharedAccessor("values", type, keys.values);
  const sampler = output.document
    .createAnimationSampler()
    .setInput(output.sharedAccessor("times", "SCALAR", keys.times))
    .setOutput(values)
    .setInterpolation(INTERPOLATIONS[keys.interpolation]);
  animation.addSampler(sampler);
  return sampler;
}

export function addChannelsToDocument(output: Output): void {
  for (const [animation, all] of output.channels) {
    for (const { nodes, path, type, keys } of all) {
      const sampler = addSampler(output, animation, keys, type);
      for (const node of nodes) {
        const channel = output.document.createAnimationChannel();
        animation.addChannel(channel.setSampler(sampler).setTargetNode(node).setTargetPath(path));
      }
    }
  }
  output.channels.clear();
}

/** `json` and `parts` are the written document. The keys are floats, since only compression brings others. */
export function addChannelsToFile({ document, channels, ids }: Output, json: GLTF.IGLTF, parts: Parts): void {
  if (channels.size === 0) return;
  const root = document.getRoot();
  const indices = new Map(root.listNodes().map((node, index) => [node, index]));
  const [accessors, bufferViews] = [json.accessors ?? [], json.bufferViews ?? []];
  const start = parts.byteLength;
  const known = new Map<string, number>();
  const indexOf = (array: Numbers, type: GLTF.AccessorType, isTimes: boolean): number => {
    const key = `${isTimes} ${type} ${ids.of(array)}`;
    if (known.has(key)) return known.get(key) as number;
    known.set(key, accessors.length);
    const accessor: GLTF.IAccessor = {
      type,
      componentType: Accessor.ComponentType.FLOAT,
      count: array.length / Accessor.getElementSize(type),
      bufferView: bufferViews.length,
      byteOffset: parts.add(new Uint8Array(array.buffer, array.byteOffset, array.byteLength)) - start,
    };
    if (isTimes) Object.assign(accessor, { min: [array[0]], max: [array[array.length - 1]] });
    return accessors.push(accessor) - 1;
  };
  for (const [index, animation] of root.listAnimations().entries()) {
    const written = (json.animations as GLTF.IAnimation[])[index];
    for (const { nodes, path, type, keys } of channels.get(animation) ?? []) {
      const sampler = written.samplers.length;
      written.samplers.push({
        input: indexOf(keys.times, "SCALAR", true),
        output: indexOf(keys.values, type, false),
        interpolation: INTERPOLATIONS[keys.interpolation],
      });
      for (const node of nodes) written.channels.push({ sampler, target: { node: indices.get(node), path } });
    }
  }
  bufferViews.push({ buffer: 0, byteOffset: start, byteLength: parts.byteLength - start });
  Object.assign(json, { accessors, bufferViews, buffers: [{ byteLength: parts.byteLength }] });
}
