// Plays clips into one pose: a scene's own clip by the fused path, and all else through the stages of src/play/mix.h.
import type { ClipReference, MixLayer } from "../api.js";
import { checkBetween, checkFinite, checkFloat, checkMask, checkType, isFloat, isMask, show } from "../checks.js";
import type { ClipRecord } from "../clips/record.js";
import { rr_layer_entry } from "../generated/shared.js";
import { MOST_LAYER_ENTRIES, type PoseMemory } from "./pose-memory.js";
import type { Scope } from "./scope.js";

type Timed = Omit<MixLayer, "clip">;

/** Names the first wrong field of a layer that failed the quick tests. */
function explainLayer(layer: MixLayer, index: number, nodeCount: number): void {
  const name = `layers[${index}]`;
  checkType(name, layer, "object");
  checkFinite(`${name}.time`, layer.time);
  checkFloat(`${name}.weight`, layer.weight);
  if (layer.additive !== undefined) checkType(`${name}.additive`, layer.additive, "boolean");
  if (!layer.additive) checkBetween(`${name}.weight`, layer.weight, 0);
  if (layer.mask !== undefined) checkMask(`${name}.mask`, layer.mask, nodeCount, 0);
}

function isLayer(layer: MixLayer, nodeCount: number): boolean {
  if (typeof layer !== "object" || layer === null) return false;
  const { time, weight, mask, additive } = layer;
  if (!Number.isFinite(time) || !isFloat(weight)) return false;
  if (additive !== true && (weight < 0 || (additive !== undefined && additive !== false))) return false;
  return mask === undefined || weight === 0 || isMask(mask, nodeCount, 0);
}

export class Mixer {
  readonly #pose: PoseMemory;
  // What each layer named last time, which spares the search. The first also serves sample().
  readonly #references: (ClipReference | undefined)[] = [];
  readonly #records: ClipRecord[] = [];
  /** What sample() plays. Times travel in objects, since a number that is passed to a function may be boxed. */
  readonly #lone: Timed = { time: 0.5, weight: 1 };
  /** How many layers wait in the pose's entries. */
  #entryCount = 0;

  constructor(pose: PoseMemory) {
    this.#pose = pose;
  }

  #recordOf(slot: number, clip: ClipReference): ClipRecord {
    const known = this.#records[slot];
    if (clip === this.#references[slot] && clip !== undefined && known.owner.alive) return known;
    const record = this.#pose.model.record(clip);
    this.#records[slot] = record;
    // A name may come to mean a newer bound clip.
    this.#references[slot] = typeof clip === "string" && record.recipe.transfer ? undefined : clip;
    return record;
  }

  sample(clip: ClipReference, seconds: number): void {
    const record = this.#recordOf(0, clip);
    checkFinite("seconds", seconds);
    this.#lone.time = seconds;
    this.#playAlone(record, this.#lone);
  }

  #playAlone(record: ClipRecord, layer: Timed): void {
    const pose = this.#pose;
    if (record.isPlain) {
      pose.heap.doubles[pose.layerEntries >> 3] = record.untrimmedTime(layer.time);
      pose.wasm.poseSample(pose.block, pose.address, record.recipe.clip, pose.layerEntries);
      pose.markPristine();
      return;
    }
    this.#enter(record.scope);
    this.#add(record, layer);
    this.#flush(true);
  }

  #enter(scope: Scope): void {
    const pose = this.#pose;
    pose.pristine = false;
    if (pose.scope === scope) return;
    pose.movable = scope.applyTo(pose.heap, pose.block, pose.address, pose.scratch);
    pose.scope = scope;
  }

  #flush(ends: boolean): void {
    const { wasm, block, address, layerEntries } = this.#pose;
    wasm.mixLayers(block, address, layerEntries, this.#entryCount, ends);
    this.#entryCount = 0;
  }

  /** Plays a motion of another heap, and copies in what it gives. */
  #playGuest({ motion }: ClipRecord, layer: Timed): void {
    const pose = this.#pose;
    const { heap } = motion.lease;
    const { layerSize, localPoseSize } = pose.model.data.pose;
    if (layer.additive)
      pose.copyIn(pose.guestReference, heap, heap.wasm.motionReference(motion.address), localPoseSize);
    pose.copyIn(pose.guest, heap, heap.wasm.motionPlay(motion.address, layer.time), layerSize);
  }

  #add(record: ClipRecord, layer: Timed): void {
    const pose = this.#pose;
    const { doubles, floats, integers } = pose.heap;
    const { address, lease } = record.motion;
    const isGuest = lease.heap !== pose.heap;
    if (isGuest) this.#playGuest(record, layer);
    let reference = 0;
    if (layer.additive) reference = isGuest ? pose.guestReference : pose.wasm.motionReference(address);
    const entry = pose.layerEntries + this.#entryCount++ * rr_layer_entry.sizeof;
    doubles[(entry + rr_layer_entry.seconds) >> 3] = layer.time;
    floats[(entry + rr_layer_entry.weight) >> 2] = layer.weight;
    integers[(entry + rr_layer_entry.mask) >> 2] = pose.placeMask(layer.mask);
    integers[(entry + rr_layer_entry.motion) >> 2] = isGuest ? 0 : address;
    integers[(entry + rr_layer_entry.played) >> 2] = pose.guest;
    integers[(entry + rr_layer_entry.reference) >> 2] = reference;
    // The pose has room for one mask and one guest at a time.
    if (isGuest || layer.mask !== undefined || this.#entryCount === MOST_LAYER_ENTRIES) this.#flush(false);
  }

  mix(layers: readonly MixLayer[]): void {
    if (!Array.isArray(layers)) throw new TypeError(`layers must be an array, got ${show(layers)}`);
    const pose = this.#pose;
    const { model } = pose;
    // All that can throw comes first, so that a mix is never left half made.
    let scope = model.scope;
    let ordinaryCount = 0;
    let additiveCount = 0;
    let last = 0;
    for (let i = 0; i < layers.length; i++) {
      const layer: MixLayer = layers[i];
      if (!isLayer(layer, model.nodeCount)) explainLayer(layer, i, model.nodeCount);
      const record = this.#recordOf(i, layer.clip);
      if (layer.weight === 0) continue;
      scope = scope.union(record.scope);
      if (layer.additive) additiveCount++;
      else ordinaryCount++;
      last = i;
    }
    if (ordinaryCount === 1 && additiveCount === 0 && layers[last].weight >= 1 && layers[last].mask === undefined) {
      this.#playAlone(this.#records[last], layers[last]);
      return;
    }
    for (let i = 0; i < layers.length; i++) if (layers[i].weight !== 0) this.#records[i].prepare();

    this.#enter(scope);
    for (let i = 0; i < layers.length; i++) {
      if (layers[i].weight !== 0 && !layers[i].additive) this.#add(this.#records[i], layers[i]);
    }
    for (let i = 0; additiveCount > 0 && i < layers.length; i++) {
      if (layers[i].weight !== 0 && layers[i].additive) this.#add(this.#records[i], layers[i]);
    }
    this.#flush(true);
  }
}
