// What binding and retargeting read of a clip that belongs to another scene.
import { transferableRecord } from "../clips/derived.js";
import type { ClipRecord } from "../clips/record.js";
import { sceneFacts } from "../facts.js";
import { RR_DRIVES_MORPH, rr_driven } from "../generated/shared.js";
import { type Rig, rigOf } from "../humanoid/rig.js";
import { addressOf } from "../memory.js";
import type { Model } from "../model.js";
import { bake } from "../play/bake.js";
import type { Clip } from "../types.js";
import { LANES } from "./plan-writer.js";
import type { JointOrients } from "./reference.js";

export interface Donor {
  clip: Clip;
  record: ClipRecord;
  rig: Rig;
  /** For each node of its scene, what the clip keys, as RR_DRIVES bits. */
  drives: Uint8Array;
  /** The morphs that it keys, counted over all meshes. */
  morphs: number[];
}

export function rigOfModel(model: Model): Rig {
  const { nodes, meshes, data, clips } = model;
  const { humanoid, defaultClip } = sceneFacts(data, clips);
  return rigOf({
    nodes,
    meshes,
    space: data.space,
    file: data.file,
    humanoid,
    defaultClip,
    bake: (clip, options = {}) => bake(model, clip, options),
  });
}

export function jointOrientsOf({ block, home }: Model): JointOrients {
  return (node) => {
    const { wasm, floats } = home.heap;
    const at = wasm.nodeJointOrient(addressOf(block, home), node) / 4;
    return [floats[at], floats[at + LANES], floats[at + 2 * LANES], floats[at + 3 * LANES]];
  };
}

/** `method` is the caller's name, for messages. */
export function donorOf(clip: Clip, method: string): Donor {
  const record = transferableRecord(clip, method);
  const { model, recipe } = record;
  const { wasm, integers } = model.home.heap;
  const scene = addressOf(model.block, model.home);
  const drives = new Uint8Array(model.nodes.count);
  const morphs: number[] = [];
  const list = wasm.clipDrivenList(scene, recipe.clip);
  for (let i = 0, count = wasm.clipDrivenCount(scene, recipe.clip); i < count; i++) {
    const item = list + i * rr_driven.sizeof;
    const [index, what] = [integers[(item + rr_driven.index) / 4], integers[(item + rr_driven.what) / 4]];
    if (what === RR_DRIVES_MORPH) morphs.push(index);
    else drives[index] |= what;
  }
  return { clip, record, rig: rigOfModel(model), drives, morphs };
}
