// The limits of docs/limits.md, for the part of a glTF load that runs in JS. Each is spent before its memory is taken.
import { type Limits, RigreelError } from "rigreel";

const LIMITS = {
  inputBytes: { most: 1073741824, unit: "bytes" },
  inflatedBytes: { most: 2147483648, unit: "inflated bytes" },
  nodes: { most: 1000000, unit: "nodes" },
  keys: { most: 50000000, unit: "keys" },
  vertices: { most: 50000000, unit: "vertices" },
  memoryBytes: { most: Infinity, unit: "bytes of memory to take" },
};

/** About what a node, track, part or morph of a description takes in JS, until it has been copied in. */
const DESCRIBED_ITEM_BYTES = 1000;
/** As for a file's meshes and other items. A full JS heap ends the process, so memoryBytes alone would not do. */
const MOST_DESCRIBED_ITEMS = 1000000;

type Name = keyof typeof LIMITS;

export class Budget {
  readonly #lowered: Partial<Limits>;
  readonly #spent = new Map<Name, number>();
  #describedItems = 0;

  constructor(lowered: Partial<Limits> = {}) {
    this.#lowered = lowered;
  }

  #most(name: Name): number {
    return Math.min(LIMITS[name].most, this.#lowered[name] ?? Infinity);
  }

  get limitsMemory(): boolean {
    return this.#most("memoryBytes") < Infinity;
  }

  exceeded(name: Name): RigreelError {
    return new RigreelError(
      "LIMIT_EXCEEDED",
      `the file has more than ${this.#most(name)} ${LIMITS[name].unit}, which is the limit "${name}"`,
    );
  }

  check(name: Name, amount: number): void {
    if (amount > this.#most(name)) throw this.exceeded(name);
  }

  spend(name: Name, amount: number): void {
    const spent = (this.#spent.get(name) ?? 0) + amount;
    this.check(name, spent);
    this.#spent.set(name, spent);
  }

  /** For bytes that are decoded or copied, which a small file can ask for any number of times. */
  inflate(byteCount: number): void {
    this.spend("inflatedBytes", byteCount);
    this.spend("memoryBytes", byteCount);
  }

  /** For the items of the description, which can be far more than the file lists, as a shared mesh's morphs are. */
  describe(itemCount: number): void {
    this.#describedItems += itemCount;
    if (this.#describedItems > MOST_DESCRIBED_ITEMS) {
      throw new RigreelError(
        "LIMIT_EXCEEDED",
        `the file has more than ${MOST_DESCRIBED_ITEMS} nodes, parts, morphs, tracks and other items`,
      );
    }
    this.spend("memoryBytes", itemCount * DESCRIBED_ITEM_BYTES);
  }

  /** For createScene(), whose input is not the file. */
  left(): Partial<Limits> {
    const { inputBytes: _, ...limits } = this.#lowered;
    return { ...limits, memoryBytes: this.#most("memoryBytes") - (this.#spent.get("memoryBytes") ?? 0) };
  }
}
