// Sets up the rr_motion of src/play/motion.h: a clip with all that it needs to play, in one heap.
import { addressOf, type Block, Layout, type Lease, type Owner } from "./memory.js";
import type { Model } from "./model.js";

export interface Recipe {
  /** -1 is the rest pose. */
  clip: number;
  /** For a clip of another scene. */
  binding?: {
    block: Block;
    poseSize: number;
    nodeCount: number;
    /** For each node here, the other scene's node or -1. */
    sources: Int32Array;
    /** A morph here, then one there, and so on. */
    morphPairs: Int32Array;
  };
  /** `freeAxis` is the world axis along which the node may still move, or -1. */
  hold?: { node: number; freeAxis: number };
}

export interface Motion {
  lease: Lease;
  address: number;
  /** The state of its pose. */
  state: Uint8Array;
}

/** Gives the function that sets the motion up, once the layout has been leased. */
function plan(model: Model, { clip, binding, hold }: Recipe, layout: Layout): (lease: Lease) => Motion {
  const { wasm } = model.home.heap;
  const motion = layout.add(wasm.motionSize());
  const pose = layout.add(model.data.pose.size);
  const sourcePose = layout.add(binding?.poseSize ?? 0);
  const sources = layout.add(binding?.sources.byteLength ?? 0);
  const pairs = layout.add(binding?.morphPairs.byteLength ?? 0);
  const links = layout.add(binding ? wasm.motionLinkSize(model.nodes.count, binding.nodeCount) : 0);
  return (lease) => {
    const { heap, address: base } = lease;
    heap.wasm.motionInit(base + motion, addressOf(model.block, lease), base + pose, clip);
    if (binding) {
      heap.integers.set(binding.sources, (base + sources) / 4);
      heap.integers.set(binding.morphPairs, (base + pairs) / 4);
      const source = addressOf(binding.block, lease);
      heap.wasm.motionBind(
        base + motion,
        source,
        base + sourcePose,
        base + sources,
        base + links,
        base + pairs,
        binding.morphPairs.length / 2,
      );
    }
    if (hold) heap.wasm.motionHold(base + motion, hold.node, hold.freeAxis);
    return {
      lease,
      address: base + motion,
      state: new Uint8Array(heap.buffer, base + pose, model.data.pose.stateSize),
    };
  };
}

/** One lease holds what `layout` already has, and then a motion for each of at least one recipe. */
export function createMotions(model: Model, owner: Owner, recipes: readonly Recipe[], layout = new Layout()): Motion[] {
  const setUps = recipes.map((recipe) => plan(model, recipe, layout));
  const lease = owner.lease([model.block, ...recipes.flatMap(({ binding }) => binding?.block ?? [])], layout.size);
  return setUps.map((setUp) => setUp(lease));
}
