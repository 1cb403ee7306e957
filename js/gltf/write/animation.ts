// One clip as a glTF animation.
import type { Animation, GLTF, Node, Property } from "@gltf-transform/core";
import type { FittedClip } from "../../fit/index.js";
import { CHANNELS } from "../../fit/links.js";
import { keyTime } from "../../fit/time.js";
import type { Timeline } from "../../fit/timeline.js";
import { KHRAnimationPointer } from "./animation-pointer.js";
import type { Numbers } from "./array-ids.js";
import { addSampler, type Channels, type Keys } from "./channels.js";
import type { Output } from "./output.js";
import { roundCurve } from "./quantize.js";

const TYPES = ["SCALAR", "VEC2", "VEC3", "VEC4"] as const;
const NO_ROTATION = [0, 0, 0, 1];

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
  readonly #channels: Channels[] = [];

  constructor(output: Output, timeline: Timeline, name: string, compresses: boolean) {
    this.timeline = timeline;
    this.#output = output;
    this.#animation = output.document.createAnimation(name);
    this.#compresses = compresses;
    output.channels.set(this.#animation, this.#channels);
  }

  #repair({ values }: Keys, type: GLTF.AccessorType): void {
    if (values instanceof Float32Array)
      this.#output.repair(values, this.#animation.getName(), type === "VEC4" ? NO_ROTATION : [0]);
  }

  addChannels(nodes: readonly Node[], path: GLTF.AnimationChannelTargetPath, keys: Keys): void {
    if (nodes.length === 0) return;
    const type = path === "weights" ? "SCALAR" : typeOf(keys);
    this.#repair(keys, type);
    this.#channels.push({ nodes, path, type, keys });
  }

  addPointers(target: Property, paths: readonly string[], keys: Keys): void {
    if (paths.length === 0) return;
    this.#repair(keys, typeOf(keys));
    const sampler = addSampler(this.#output, this.#animation, keys, typeOf(keys));
    // Meshopt would pad single bytes, which only vertices may be, but it leaves sparse accessors alone.
    if (keys.values instanceof Uint8Array && this.#compresses) sampler.getOutput()?.setSparse(true);
    const extension = this.#output.use(KHRAnimationPointer);
    for (const path of paths) extension.addChannel({ animation: this.#animation, sampler, target, path });
  }

  addMotion({ nodes, morphs }: FittedClip, targets: Targets): void {
    for (const curves of nodes) {
      for (const { path } of CHANNELS) {
        const curve = curves[path];
        if (!curve) continue;
        const values = this.#compresses ? roundCurve(curve, path === "rotation") : curve.values;
        this.addChannels(targets.nodesOf(curves.node), path, {
          times: curve.times,
          values,
          interpolation: curve.interpolation,
        });
      }
    }
    for (const { mesh, weights } of morphs) this.addChannels(targets.drawersOf(mesh), "weights", weights);
  }

  /** A glTF animation needs a channel, and lasts until its last key. `anyNode` is kept still if nothing moves. */
  finish(anyNode: () => Node): void {
    const channels = this.#channels;
    if (channels.length === 0) {
      const node = anyNode();
      const values = new Float32Array(node.getTranslation());
      this.addChannels([node], "translation", { times: new Float32Array(1), values, interpolation: "step" });
    }
    const end = keyTime(this.timeline.range.duration);
    if (channels.some(({ keys: { times } }) => times[times.length - 1] >= end)) return;
    const shortest = channels.reduce((best, each) => (each.keys.times.length < best.keys.times.length ? each : best));
    const { times, values, interpolation } = shortest.keys;
    const Values = values.constructor as new (values: number[]) => Numbers;
    const held = new Values([...values, ...values.subarray(-values.length / times.length)]);
    shortest.keys = { times: new Float32Array([...times, end]), values: held, interpolation };
  }
}
