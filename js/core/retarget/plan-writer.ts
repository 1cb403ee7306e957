// Lays out the plans of src/play/retarget/plan.h.

/** A struct's size and the offsets of its members, as the build generates them. */
type Struct<Member extends string> = { readonly sizeof: number } & Readonly<Record<Member, number>>;

/** The members of one struct, by their type. What is left out is zero. */
export interface Fields<Member extends string> {
  floats?: { [M in Member]?: number | readonly number[] };
  integers?: { [M in Member]?: number | readonly number[] };
}

export const LANES = 4;

/** The items four at a time. The last fills the lanes that are left over. */
export function inGroups<Item>(items: readonly Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / LANES) }, (_, group) =>
    Array.from({ length: LANES }, (_, lane) => items[Math.min(group * LANES + lane, items.length - 1)]),
  );
}

/** Four vectors or quaternions as C keeps them: all the x's, then all the y's, and so on. */
export function sideBySide(vectors: readonly (readonly number[])[]): number[] {
  return Array.from({ length: vectors[0].length * LANES }, (_, i) => vectors[i % LANES][Math.floor(i / LANES)]);
}

const aligned = (byteCount: number): number => Math.ceil(byteCount / 16) * 16;

export class PlanWriter {
  #size: number;
  readonly #writes: ((floats: Float32Array, integers: Int32Array) => void)[] = [];

  constructor(header: { readonly sizeof: number }) {
    this.#size = aligned(header.sizeof);
  }

  /** Fills members of the struct at a byte offset, by default the header. */
  set<Member extends string>(struct: Struct<Member>, fields: Fields<NoInfer<Member>>, offset = 0): void {
    const write = (words: Float32Array | Int32Array, values: Fields<Member>["floats"]): void => {
      for (const member in values) {
        const value: number | readonly number[] = values[member as Member] ?? 0;
        const at = (offset + struct[member as Member]) / 4;
        if (typeof value === "number") words[at] = value;
        else words.set(value, at);
      }
    };
    this.#writes.push((floats, integers) => {
      write(floats, fields.floats);
      write(integers, fields.integers);
    });
  }

  /** Appends the items, and gives their rr_plan_list. */
  list<Member extends string>(struct: Struct<Member>, items: Fields<NoInfer<Member>>[]): [number, number] {
    const offset = this.#size;
    this.#size += aligned(struct.sizeof * items.length);
    for (const [i, item] of items.entries()) this.set(struct, item, offset + i * struct.sizeof);
    return [offset, items.length];
  }

  finish(): Uint8Array {
    const buffer = new ArrayBuffer(this.#size);
    const [floats, integers] = [new Float32Array(buffer), new Int32Array(buffer)];
    for (const write of this.#writes) write(floats, integers);
    return new Uint8Array(buffer);
  }
}
