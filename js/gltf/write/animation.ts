// One clip as a glTF animation.
import type { Animation, AnimationSampler, GLTF, Node, Property } from "@gltf-transform/core";
import type { Curve, FittedClip } from "../../fit/index.js";
import { CHANNELS } from "../../fit/links.js";
import { keyTime } from "../../fit/time.js";
import type { Timeline } from "../../fit/timeline.js";
import { KHRAnimationPointer } from "./animation-pointer.js";
import type { Numbers } from "./array-ids.js";
import type { Output } from "./output.js";
import { roundCurve } from "./quantize.js";

const TYPES = ["SCALAR", "VEC2", "VEC3", "VEC4"] as const;
const INTERPOLATIONS = { step: "STEP", linear: "LINEAR", cubic: "CUBICSPLINE" } as const;
const NO_ROTATION = [0, 0, 0, 1];

export interface Keys {
  readonly times: Float32Array;
  readonly values: Numbers;
  readonly interpolation: Curve["interpolation"];
}

function typeOf({ times, values, interpolation }: Keys): GLTF.AccessorType {
  return TYPES[values.length / times.length / (interpolation === "cubic" ? 3 : 1) - 1];
}

/** Where a fitted clip's curves go. */
export interface Targets {
  nodesOf(link: number): readonly Node[];
  drawersOf(mesh: number): readonly Node[];
}

export class AnimationWriter {
  readonly timeline: Timeline;
  readonly #output: Output;
  readonly #animation: Animation;
  readonly #compresses: boolean;
  /** The sampler of the core channel with the fewest keys, and whether any reaches the clip's end. */
  #shortest: { sampler: AnimationSampler; keys: Keys } | undefined;
  #reachesEnd = false;

  constructor(output: Output, timeline: Timeline, name: string, compresses: boolean) {
    this.timeline = timeline;
    this.#output = output;
    this.#animation = output.document.createAnimation(name);
    this.#compresses = compresses;
  }

  #setKeys(sampler: AnimationSampler, { times, values, interpolation }: Keys, type: GLTF.AccessorType): void {
    const output = this.#output;
    if (values instanceof Float32Array)
      output.repair(values, this.#animation.getName(), type === "VEC4" ? NO_ROTATION : [0]);
    const accessor = output.sharedAccessor("values", type, values);

    // Meshopt would pad single bytes, which only vertices may be, but it leaves sparse accessors alone.
    if (values instanceof Uint8Array && this.#compresses) accessor.setSparse(true);
    sampler
      .setInput(output.sharedAccessor("times", "SCALAR", times))
      .setOutput(accessor)
      .setInterpolation(INTERPOLATIONS[interpolation]);
  }

  #sampler(keys: Keys, type: GLTF.AccessorType = typeOf(keys)): AnimationSampler {
    const sampler = this.#output.document.createAnimationSampler();
    this.#setKeys(sampler, keys, type);
    this.#animation.addSampler(sampler);
    return sampler;
  }

  addChannels(nodes: readonly Node[], path: GLTF.AnimationChannelTargetPath, keys: Keys): void {
    if (nodes.length === 0) return;
    const sampler = this.#sampler(keys, path === "weights" ? "SCALAR" : undefined);
    for (const node of nodes) {
      const channel = this.#output.document.createAnimationChannel();
      this.#animation.addChannel(channel.setSampler(sampler).setTargetNode(node).setTargetPath(path));
    }
    if (keys.times.length < (this.#shortest?.keys.times.length ?? Infinity)) this.#shortest = { sampler, keys };
    this.#reachesEnd ||= keys.times[keys.times.length - 1] >= keyTime(this.timeline.range.duration);
  }

  addPointers(target: Property, paths: readonly string[], keys: Keys): void {
    if (paths.length === 0) return;
    const sampler = this.#sampler(keys);
    const extension = this.#output.use(KHRAnimationPointer);
    for (const path of paths) extension.addChannel({ animation: this.#animation, sampler, target, path });
  }

  addMotion({ nodes, morphs }: FittedClip, targets: Targets): void {
    for (const curves of nodes) {
      for (const { path } of CHANNELS) {
        const curve = curves[path];
        if (!curve) continue;
        const values = this.#compresses ? roundCurve(curve, path === "rotation") : curve.values;
        this.addChannels(targets.nodesOf(curves.node), path, { ...curve, values });
      }
    }
    for (const { mesh, weights } of morphs) this.addChannels(targets.drawersOf(mesh), "weights", weights);
  }

  /** A glTF animation needs a channel, and lasts until its last key. `anyNode` is kept still if nothing moves. */
  finish(anyNode: () => Node): void {
    if (!this.#shortest) {
      const node = anyNode();
      const values = new Float32Array(node.getTranslation());
      this.addChannels([node], "translation", { times: new Float32Array(1), values, interpolation: "step" });
    }
    if (this.#reachesEnd || !this.#shortest) return;
    const { sampler, keys } = this.#shortest;
    const old = [sampler.getInput(), sampler.getOutput()];
    const width = keys.values.length / keys.times.length;
    const times = new Float32Array([...keys.times, keyTime(this.timeline.range.duration)]);
    const Values = keys.values.constructor as new (values: number[]) => Numbers;
    const values = new Values([...keys.values, ...keys.values.subarray(-width)]);
    this.#setKeys(sampler, { ...keys, times, values }, old[1]?.getType() ?? "SCALAR");
    for (const accessor of old) if (accessor) this.#output.dropIfUnused(accessor);
  }
}
