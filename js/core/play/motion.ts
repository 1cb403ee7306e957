// Sets up the rr_motion of src/play/mix/motion.h: a clip with all that it needs to play, in one heap.

import { rr_motion } from "../generated/shared.js";
import type { Strings } from "../load/decode.js";
import { addressOf, type Block, Layout, type Lease, type Owner } from "../memory.js";
import type { Model } from "../model.js";
import type { Vec3 } from "../types.js";
import type { Exports } from "../wasm.js";

/** In seconds of the untrimmed clip. */
export interface Part {
  from: number;
  to: number;
}

/** How a clip of another scene is carried over to this one. */
export interface Transfer {
  block: Block;
  poseSize: number;
  strings: Strings;
  /** Bytes without addresses. Each motion gets a copy of its own. */
  plan: Uint8Array;
  /** Gives the motion its rr_transfer. */
  attach(wasm: Exports, motion: number, plan: number): void;
  /** For each node here, the other scene's node that it follows, or -1. */
  sources: Int32Array;
}

export interface RootMotion {
  node: number;
  up: Vec3;
  takesRise: boolean;
  takesTurn: boolean;
  /** What played when the clip was held in place. */
  part: Part | undefined;
  /** Takes out only an even share of the whole clip's travel, and of this turn. */
  steady?: { duration: number; turn: number };
}

/** All that it takes to set a motion up, in any heap. */
export interface Recipe {
  /** -1 is the rest pose. */
  clip: number;
  part?: Part | undefined;
  transfer?: Transfer;
  root?: RootMotion;
}

export interface Motion {
  lease: Lease;
  address: number;
  /** Room for a few numbers. */
  scratch: number;
}

function setUpStages(wasm: Exports, motion: number, { part, root }: Recipe): void {
  if (root) {
    if (root.part) wasm.motionTrim(motion, root.part.from, root.part.to);
    wasm.motionHoldInPlace(motion, root.node, ...root.up, root.takesRise, root.takesTurn);
    if (root.steady) wasm.motionKeepSway(motion, root.steady.duration, root.steady.turn);
  }
  if (part) wasm.motionTrim(motion, part.from, part.to);
}

/** Gives the function that sets the motion up, once the layout has been leased. */
function layOut(model: Model, recipe: Recipe, layout: Layout): (lease: Lease) => Motion {
  const { transfer } = recipe;
  const motion = layout.add(rr_motion.sizeof);
  const pose = layout.add(model.data.pose.size);
  const reference = layout.add(model.data.pose.localPoseSize);
  const sourcePose = transfer ? layout.add(transfer.poseSize) : pose;
  const scratch = layout.add(64);
  const plan = layout.add(transfer?.plan.length ?? 0);
  return (lease) => {
    const { wasm, bytes } = lease.heap;
    const base = lease.address;
    const source = addressOf(transfer?.block ?? model.block, lease);
    wasm.motionInit(base + motion, source, base + sourcePose, recipe.clip, base + reference);
    if (transfer) {
      wasm.motionSetTarget(base + motion, addressOf(model.block, lease), base + pose);
      bytes.set(transfer.plan, base + plan);
      transfer.attach(wasm, base + motion, base + plan);
    }
    setUpStages(wasm, base + motion, recipe);
    return { lease, address: base + motion, scratch: base + scratch };
  };
}

/** One lease holds what `layout` already has, and then a motion for each of at least one recipe. */
export function createMotions(model: Model, owner: Owner, recipes: readonly Recipe[], layout = new Layout()): Motion[] {
  const setUps = recipes.map((recipe) => layOut(model, recipe, layout));
  const lease = owner.lease([model.block, ...recipes.flatMap(({ transfer }) => transfer?.block ?? [])], layout.size);
  return setUps.map((setUp) => setUp(lease));
}
