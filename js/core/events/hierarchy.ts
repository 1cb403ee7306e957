// Follows pose.parents and pose.drawn from switch to switch, and visits only the nodes that each one affects.
import type { Pose } from "../api.js";

export class Hierarchy {
  readonly parents: Int32Array;
  readonly drawn: Uint8Array;
  readonly #visible: Uint8Array;
  readonly #deleted: Uint8Array;
  readonly #removed: Uint8Array;
  /** What the file asks for, which differs from `parents` where that would close a cycle. */
  readonly #declared: Int32Array;
  readonly #children = new Map<number, Set<number>>();
  #hasCycle: boolean;
  #moved: number[] = [];
  #touched: number[] = [];

  constructor(pose: Pose, declaredParents: Int32Array) {
    this.parents = pose.parents.slice();
    this.drawn = pose.drawn.slice();
    this.#visible = pose.visible.slice();
    this.#deleted = pose.deleted.slice();
    this.#removed = pose.removed.slice();
    this.#declared = declaredParents;
    this.#hasCycle = declaredParents.some((parent, node) => parent !== this.parents[node]);
    for (let node = 0; node < this.parents.length; node++) this.#adopt(node);
  }

  #adopt(node: number): void {
    const parent = this.parents[node];
    if (!this.#children.get(parent)?.add(node)) this.#children.set(parent, new Set([node]));
  }

  set(name: "parent" | "visible" | "deleted", node: number, value: number): void {
    ({ parent: this.#declared, visible: this.#visible, deleted: this.#deleted })[name][node] = value;
    (name === "parent" ? this.#moved : this.#touched).push(node);
  }

  #isInCycle(node: number): boolean {
    let at = node;
    // A walk of more steps than there are nodes has entered some cycle.
    for (let steps = 0; steps <= this.parents.length; steps++) {
      at = this.#declared[at];
      if (at < 0 || at === node) break;
    }
    return at >= 0;
  }

  /** Gives the nodes whose parent changed. Where to break a cycle is the sampler's rule, so `sample` is asked. */
  settleParents(sample: () => Pose): number[] {
    const moved = this.#moved;
    if (moved.length === 0) return [];
    this.#moved = [];
    const asks = this.#hasCycle || moved.some((node) => this.#isInCycle(node));
    const parents = asks ? sample().parents : this.#declared;
    if (asks) this.#hasCycle = parents.some((parent, node) => parent !== this.#declared[node]);
    const changed = (asks ? [...parents.keys()] : moved).filter((node) => parents[node] !== this.parents[node]);
    for (const node of changed) {
      this.#children.get(this.parents[node])?.delete(node);
      this.parents[node] = parents[node];
      this.#adopt(node);
      this.#touched.push(node);
    }
    return changed;
  }

  /** Gives the nodes whose `drawn` changed. Call it after settleParents(). */
  settleDrawn(): number[] {
    const waiting = this.#touched;
    // The loop also takes the nodes that it adds. One may come up again, once its ancestors are settled.
    for (const node of waiting) {
      const removed = this.#deleted[node] | (this.parents[node] < 0 ? 0 : this.#removed[this.parents[node]]);
      if (removed === this.#removed[node]) continue;
      this.#removed[node] = removed;
      for (const child of this.#children.get(node) ?? []) waiting.push(child);
    }
    this.#touched = [];
    return waiting.filter((node) => {
      const before = this.drawn[node];
      this.drawn[node] = this.#visible[node] & (this.#removed[node] ^ 1);
      return this.drawn[node] !== before;
    });
  }
}
