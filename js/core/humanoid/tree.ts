/** Questions about a hierarchy whose parents come before their children. Node -1 is above all the roots. */
export class Tree {
  readonly parents: Int32Array;
  readonly #children = new Map<number, number[]>();
  readonly #depths: Int32Array;
  /** A node's descendants are the next `sizes[node] - 1` in depth-first order. */
  readonly #order: Int32Array;
  readonly #sizes: Int32Array;

  constructor(parents: Int32Array) {
    this.parents = parents;
    const count = parents.length;
    this.#depths = new Int32Array(count);
    this.#order = new Int32Array(count);
    this.#sizes = new Int32Array(count).fill(1);
    for (let node = count - 1; node >= 0; node--)
      if (parents[node] >= 0) this.#sizes[parents[node]] += this.#sizes[node];
    parents.forEach((parent, node) => {
      const siblings = this.#children.get(parent) ?? [];
      const elder = siblings.at(-1);
      this.#order[node] =
        elder === undefined ? (this.#order[parent] ?? -1) + 1 : this.#order[elder] + this.#sizes[elder];
      this.#depths[node] = this.depth(parent) + 1;
      siblings.push(node);
      this.#children.set(parent, siblings);
    });
  }

  children(node: number): readonly number[] {
    return this.#children.get(node) ?? [];
  }

  depth(node: number): number {
    return node < 0 ? -1 : this.#depths[node];
  }

  /** How many nodes it holds, itself included. */
  size(node: number): number {
    return this.#sizes[node];
  }

  /** Whether `node` is `top` or lies below it. */
  holds(top: number, node: number): boolean {
    if (top < 0 || node < 0) return top < 0;
    const offset = this.#order[node] - this.#order[top];
    return offset >= 0 && offset < this.#sizes[top];
  }

  /** The lowest node that holds them all. */
  common(...nodes: number[]): number {
    let top = nodes[0];
    for (const node of nodes) while (!this.holds(top, node)) top = this.parents[top];
    return top;
  }

  /** The nodes strictly between, from the top down; none unless `top` holds `node`. */
  between(top: number, node: number): number[] {
    const path: number[] = [];
    if (top === node || !this.holds(top, node)) return path;
    for (let above = this.parents[node]; above !== top; above = this.parents[above]) path.push(above);
    return path.reverse();
  }

  /** All below a node, the nearest generations first. */
  descendants(node: number): number[] {
    const found = [...this.children(node)];
    for (const member of found) for (const child of this.children(member)) found.push(child);
    return found;
  }
}
