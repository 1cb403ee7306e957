// Where one pose lies, and what JS knows of its state. The parts of ScenePose share it.
import { checkIndex } from "../checks.js";
import type { ClipRecord } from "../clips/record.js";
import { align, type Heap } from "../heap.js";
import { addressOf, Owner } from "../memory.js";
import type { Model } from "../model.js";
import type { Exports } from "../wasm.js";
import type { PoseLayout } from "./pose-layout.js";
import type { Scope } from "./scope.js";

export class PoseMemory {
  readonly model: Model;
  readonly owner: Owner;
  readonly heap: Heap;
  readonly wasm: Exports;
  readonly block: number;
  readonly address: number;
  /** For masks, and for results that are copied out at once. */
  readonly scratch: number;
  /** Room for the state of a pose from another heap, and for one more local pose. */
  readonly guest: number;
  readonly guestReference: number;

  /** The scope that the pose has in C, or undefined once something else has written to it. */
  scope: Scope | undefined;
  /** The scene's own clip, held in place, that the pose shows alone; and its time. */
  heldClip: ClipRecord | undefined;
  heldSeconds = 0;
  pristine = true;
  movable: Uint8Array | undefined;
  /** The host has the local transforms or morph weights, and may have written to them. */
  isExposed = false;

  constructor(holder: object, model: Model) {
    const { size, stateSize, localPoseSize } = model.data.pose;
    const scratchBytes = align(model.scratchBytes);
    this.model = model;
    this.owner = new Owner(holder, model.owner);
    const lease = this.owner.lease([model.block], size + scratchBytes + stateSize + localPoseSize);
    this.heap = lease.heap;
    this.wasm = lease.heap.wasm;
    this.block = addressOf(model.block, lease);
    this.address = lease.address;
    this.scratch = this.address + size;
    this.guest = this.scratch + scratchBytes;
    this.guestReference = this.guest + stateSize;
    this.movable = model.movable;
    this.wasm.poseInit(this.block, this.address);
  }

  // A freed address may belong to another pose, and C cannot tell.
  checkAlive(method: string): void {
    if (!this.owner.alive) throw new Error(`${method}() needs a pose that has not been disposed, nor its scene`);
  }

  checkNode(method: string, node: number): void {
    this.checkAlive(method);
    checkIndex("node", node, this.model.nodeCount);
  }

  /** The position of a part among the heap's 32-bit words. */
  word(part: keyof PoseLayout): number {
    return (this.address + this.model.data.pose[part]) / 4;
  }

  /** After the rest pose or one of the scene's own clips. */
  markPristine(): void {
    this.scope = undefined;
    this.heldClip = undefined;
    this.pristine = true;
    this.movable = this.model.movable;
  }

  /** After a change that may have touched any node. */
  markChanged(): void {
    this.scope = undefined;
    this.heldClip = undefined;
    this.pristine = false;
    this.movable = undefined;
  }

  takeEdits(): void {
    if (this.isExposed && this.wasm.poseTakeEdits(this.block, this.address)) this.markChanged();
  }

  /** Copies bytes of another heap to `address` here. */
  copyIn(address: number, from: Heap, start: number, byteCount: number): void {
    this.heap.bytes.set(from.bytes.subarray(start, start + byteCount), address);
  }

  /** Gives the address of a checked mask, padded to whole groups, or 0 for none. */
  placeMask(mask: Float32Array | undefined): number {
    if (mask === undefined) return 0;
    const { floats } = this.heap;
    const start = this.scratch / 4;
    floats.set(mask, start);
    for (let node = this.model.nodeCount; node % 4 !== 0; node++) floats[start + node] = 0;
    return this.scratch;
  }
}
