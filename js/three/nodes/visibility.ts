import type { Pose } from "rigreel";

/** The nodes and layers that the host has hidden. */
export class Visibility {
  readonly #nodes = new Set<number>();
  readonly #layers = new Set<number>();
  /** For each node, the round in which its ancestors were last searched: negated when one of them is hidden. */
  readonly #answers: Int32Array;
  #round = 1;

  constructor(nodeCount: number) {
    this.#answers = new Int32Array(nodeCount);
  }

  get hidesAny(): boolean {
    return this.#nodes.size + this.#layers.size > 0;
  }

  set(kind: "node" | "layer", index: number, visible: boolean): void {
    const hidden = kind === "node" ? this.#nodes : this.#layers;
    if (visible) hidden.delete(index);
    else hidden.add(index);
  }

  /** Call it before each new pose, whose parents may differ. */
  forget(): void {
    if (++this.#round < 2 ** 30) return;
    this.#round = 1;
    this.#answers.fill(0);
  }

  hides(pose: Pose, node: number): boolean {
    if (this.#layers.size > 0 && this.#layers.has(pose.layers[node])) return true;
    if (this.#nodes.size === 0) return false;
    const { parents } = pose;
    const answers = this.#answers;
    let top = node;
    while (top >= 0 && Math.abs(answers[top]) !== this.#round && !this.#nodes.has(top)) top = parents[top];
    const hidden = top >= 0 && answers[top] !== this.#round;
    for (let below = node; below !== top; below = parents[below]) answers[below] = hidden ? -this.#round : this.#round;
    return hidden;
  }
}
