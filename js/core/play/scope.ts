// The part of a scene that some clips can change, as in src/play/mix/scope.h. Equal scopes are one object, so a pose tells
// at a glance whether its last one still serves.
import { RR_SCOPE_PLACED, RR_SCOPE_POSED, RR_SCOPE_SWITCHED } from "../generated/shared.js";
import type { Heap } from "../heap.js";
import { addressOf } from "../memory.js";
import type { Model } from "../model.js";

export class Scope {
  readonly #flags: Uint8Array;
  readonly #family: Map<string, Scope>;
  readonly #unions = new Map<Scope, Scope>();
  #movable: Uint8Array | undefined;

  private constructor(flags: Uint8Array, family: Map<string, Scope>, key: string, movable?: Uint8Array) {
    this.#flags = flags;
    this.#family = family;
    this.#movable = movable;
    family.set(key, this);
  }

  /** That of the scene's own clips. Every other scope holds it. */
  static own(model: Model): Scope {
    const { count } = model.nodes;
    const lease = model.owner.lease([model.block], count);
    lease.heap.wasm.ownScope(addressOf(model.block, lease), lease.address);
    const flags = lease.heap.bytes.slice(lease.address, lease.address + count);
    model.owner.release(lease);
    return new Scope(flags, new Map(), flags.join(""), model.movable);
  }

  #find(flags: Uint8Array): Scope {
    const key = flags.join("");
    return this.#family.get(key) ?? new Scope(flags, this.#family, key);
  }

  /** This scope and those nodes: the first have their local transform changed, and the others their flags. */
  including(posed: Iterable<number>, switched: Iterable<number> = []): Scope {
    const flags = this.#flags.slice();
    for (const node of posed) flags[node] |= RR_SCOPE_POSED | RR_SCOPE_PLACED;
    for (const node of switched) flags[node] |= RR_SCOPE_SWITCHED;
    return this.#find(flags);
  }

  union(other: Scope): Scope {
    if (other === this) return this;
    let union = this.#unions.get(other);
    if (!union) {
      union = this.#find(this.#flags.map((flags, node) => flags | other.#flags[node]));
      this.#unions.set(other, union);
    }
    return union;
  }

  /** Whether a mix rewrites the node's rotation, or with `placement` its translation and scale. */
  poses(node: number, placement = false): boolean {
    return (this.#flags[node] & (placement ? RR_SCOPE_PLACED : RR_SCOPE_POSED)) !== 0;
  }

  /** Puts a pose at rest with this scope, and gives its pose.movable. `scratch` has a byte per node. */
  applyTo({ wasm, bytes }: Heap, block: number, pose: number, scratch: number): Uint8Array {
    bytes.set(this.#flags, scratch);
    wasm.poseSetScope(block, pose, scratch);
    this.#movable ??= bytes.slice(scratch, scratch + this.#flags.length);
    return this.#movable;
  }
}
