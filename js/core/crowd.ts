import type { Crowd, CrowdOptions } from "./api.js";
import { checkFinite, checkIndex, checkType } from "./checks.js";
import { DISPOSE, heldBy, Layout, Owner } from "./memory.js";
import type { Model } from "./model.js";
import { createMotions } from "./motion.js";

export function createCrowd(model: Model, options: CrowdOptions): Crowd {
  checkType("options", options, "object");
  const { node, count, clips = model.clips } = options;
  checkIndex("node", node, model.nodes.count);
  checkIndex("count", count, 2 ** 31);
  const mesh = model.restMesh(node);
  const jointCount = model.meshFacts[mesh]?.jointCount ?? 0;
  if (jointCount === 0) throw new RangeError(`node ${node} has no skinned mesh`);
  if (clips.length === 0) throw new RangeError("clips must hold at least one clip");
  const recipes = clips.map((clip) => model.record(clip).recipe);

  const layout = new Layout();
  const [motionsOffset, timesOffset, choicesOffset, matricesOffset] = [
    recipes.length * 4,
    count * 8,
    count * 4,
    count * jointCount * 64,
  ].map((size) => layout.add(size));
  // The crowd and its views hold this, and this holds the scene.
  const holder = { model };
  const owner = new Owner(holder, model.owner);
  const motions = createMotions(model, owner, recipes, layout);
  const { heap, address: base } = motions[0].lease;
  heap.bytes.fill(0, base, base + matricesOffset);
  heap.integers.set(
    motions.map(({ address }) => address),
    (base + motionsOffset) / 4,
  );
  const times = heldBy(holder, new Float64Array(heap.buffer, base + timesOffset, count));
  const choices = heldBy(holder, new Uint32Array(heap.buffer, base + choicesOffset, count));
  const crowd: Crowd = {
    count,
    jointCount,
    times,
    clips: choices,
    skinMatrices: heldBy(holder, new Float32Array(heap.buffer, base + matricesOffset, count * jointCount * 16)),
    sample() {
      if (!owner.alive) throw new Error("sample() needs a crowd that has not been disposed");
      for (let i = 0; i < count; i++) {
        if (!Number.isFinite(times[i])) checkFinite(`times[${i}]`, times[i]);
        if (choices[i] >= recipes.length) checkIndex(`clips[${i}]`, choices[i], recipes.length);
      }
      heap.wasm.motionCrowd(
        base + motionsOffset,
        base + choicesOffset,
        base + timesOffset,
        count,
        node,
        mesh,
        base + matricesOffset,
      );
      return this;
    },
    dispose: () => owner.dispose(),
    [DISPOSE]: () => owner.dispose(),
  };
  return crowd.sample();
}
