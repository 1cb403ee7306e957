// The rows of the node tree: which nodes are listed, in what order and how deep. No step recurses.
import type { Nodes } from "rigreel";

/** Branches start open, level by level, until the list would be longer than this. */
const FIRST_ROWS = 80;

export class Outline {
  readonly depths: Int32Array;
  /** How many nodes each branch holds, itself included. */
  readonly sizes: Int32Array;
  readonly open: Uint8Array;
  /** The listed nodes, top to bottom. */
  rows: Int32Array = new Int32Array();
  /** While it is not empty the list is flat, and holds the matching nodes, the best first. */
  words: string[] = [];
  readonly nodes: Nodes;
  /** Every node, each followed by its branch. */
  readonly #order: Int32Array;
  #lowerNames: string[] | undefined;
  #nameCounts: Map<string, number> | undefined;

  constructor(nodes: Nodes) {
    const { count, parents } = nodes;
    this.nodes = nodes;
    this.depths = new Int32Array(count);
    this.sizes = new Int32Array(count).fill(1);
    this.#order = new Int32Array(count);
    for (let node = count - 1; node >= 0; node--) if (parents[node] >= 0) this.sizes[parents[node]] += this.sizes[node];

    // Indexed by parent + 1: where its next child goes.
    const nextPlace = new Int32Array(count + 1);
    const perLevel = new Int32Array(count + 1);
    for (let node = 0; node < count; node++) {
      const parent = parents[node];
      const place = nextPlace[parent + 1];
      this.#order[place] = node;
      nextPlace[parent + 1] += this.sizes[node];
      nextPlace[node + 1] = place + 1;
      this.depths[node] = parent < 0 ? 0 : this.depths[parent] + 1;
      perLevel[this.depths[node]]++;
    }
    let levels = 0;
    for (let listed = perLevel[0]; levels < count; levels++) {
      listed += perLevel[levels + 1];
      // A lone root always opens, since one row says nothing.
      if (listed > FIRST_ROWS && perLevel[levels] > 1) break;
    }
    this.open = new Uint8Array(count);
    for (let node = 0; node < count; node++) this.open[node] = +(this.depths[node] < levels);
    this.#list();
  }

  search(query: string): void {
    this.words = query.toLowerCase().split(/\s+/).filter(Boolean);
    this.#list();
  }

  /** Whether another node has the same name. */
  hasNamesake(node: number): boolean {
    if (!this.#nameCounts) {
      this.#nameCounts = new Map();
      for (const name of this.nodes.names) this.#nameCounts.set(name, (this.#nameCounts.get(name) ?? 0) + 1);
    }
    return this.#nameCounts.get(this.nodes.names[node]) !== 1;
  }

  setOpen(node: number, open: boolean): void {
    this.open[node] = +open;
    this.#list();
  }

  /** Opens the branches above a node. */
  reveal(node: number): void {
    const { parents } = this.nodes;
    for (let above = parents[node]; above >= 0; above = parents[above]) this.open[above] = 1;
    if (this.words.length === 0) this.#list();
  }

  #list(): void {
    const order = this.#order;
    const rows = new Int32Array(order.length);
    let length = 0;
    if (this.words.length > 0) {
      this.#lowerNames ??= this.nodes.names.map((name) => name.toLowerCase());
      const names = this.#lowerNames;
      const query = this.words.join(" ");
      const matches = order.filter((node) => this.words.every((word) => names[node].includes(word)));
      // "Hips" means "mixamorig:Hips" before it means "HipsCtrl".
      const rankOf = (name: string) => (name === query ? 0 : name.endsWith(`:${query}`) ? 1 : 2);
      for (const rank of [0, 1, 2]) for (const node of matches) if (rankOf(names[node]) === rank) rows[length++] = node;
    } else {
      for (let at = 0; at < order.length; at += this.open[order[at]] ? 1 : this.sizes[order[at]]) {
        rows[length++] = order[at];
      }
    }
    this.rows = rows.subarray(0, length);
  }
}
