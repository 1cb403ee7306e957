// Plays clips into one pose: a scene's own clip by the fused path, and all else through the stages of src/play/mix/mix.h.
import type { ClipReference, MixLayer } from "../api.js";
import { checkBetween, checkFinite, checkFloat, checkMask, checkType, isFloat, isMask, show } from "../checks.js";
import type { ClipRecord } from "../clips/record.js";
import type { PoseMemory } from "./pose-memory.js";
import type { Scope } from "./scope.js";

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
    this.#playAlone(record, seconds);
  }

  #playAlone(record: ClipRecord, seconds: number): void {
    const pose = this.#pose;
    if (record.isPlain) {
      pose.wasm.poseSample(pose.block, pose.address, record.recipe.clip, record.untrimmedTime(seconds));
      pose.markPristine();
      return;
    }
    this.#enter(record.scope);
    if (!record.recipe.transfer) pose.heldClip = record;
    pose.heldSeconds = seconds;
    this.#addLayer(record, seconds, 1, 0);
    pose.wasm.mixEnd(pose.block, pose.address);
  }

  #enter(scope: Scope): void {
    const pose = this.#pose;
    pose.pristine = false;
    pose.heldClip = undefined;
    if (pose.scope === scope) return;
    pose.movable = scope.applyTo(pose.heap, pose.block, pose.address, pose.scratch);
    pose.scope = scope;
  }

  /** Plays a motion of another heap, and copies what it gives. */
  #playGuest({ motion }: ClipRecord, seconds: number): number {
    const pose = this.#pose;
    const { heap } = motion.lease;
    pose.copyIn(pose.guest, heap, heap.wasm.motionPlay(motion.address, seconds), pose.model.data.pose.layerSize);
    return pose.guest;
  }

  #addLayer(record: ClipRecord, seconds: number, weight: number, mask: number): void {
    const { wasm, heap, block, address } = this.#pose;
    const { motion } = record;
    if (motion.lease.heap === heap) wasm.mixMotion(block, address, motion.address, seconds, weight, mask);
    else wasm.mixLayer(block, address, this.#playGuest(record, seconds), weight, mask);
  }

  #addChange(record: ClipRecord, seconds: number, weight: number, mask: number): void {
    const pose = this.#pose;
    const { address, lease } = record.motion;
    const reference = lease.heap.wasm.motionReference(address);
    if (lease.heap === pose.heap) {
      pose.wasm.mixChange(pose.block, pose.address, pose.wasm.motionPlay(address, seconds), reference, weight, mask);
      return;
    }
    pose.copyIn(pose.guestReference, lease.heap, reference, pose.model.data.pose.localPoseSize);
    pose.wasm.mixChange(pose.block, pose.address, this.#playGuest(record, seconds), pose.guestReference, weight, mask);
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
      this.#playAlone(this.#records[last], layers[last].time);
      return;
    }
    for (let i = 0; i < layers.length; i++) if (layers[i].weight !== 0) this.#records[i].prepare();

    this.#enter(scope);
    for (let i = 0; i < layers.length; i++) {
      const { time, weight, mask, additive } = layers[i];
      if (weight !== 0 && !additive) this.#addLayer(this.#records[i], time, weight, pose.placeMask(mask));
    }
    for (let i = 0; additiveCount > 0 && i < layers.length; i++) {
      const { time, weight, mask, additive } = layers[i];
      if (weight !== 0 && additive) this.#addChange(this.#records[i], time, weight, pose.placeMask(mask));
    }
    pose.wasm.mixEnd(pose.block, pose.address);
  }
}
