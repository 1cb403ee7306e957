export type Numbers = Float32Array | Uint32Array | Uint16Array | Int16Array | Uint8Array | Int8Array;

/** A hash looks at no more than about this many numbers, since arrays with one hash are compared in full. */
const HASHED_NUMBERS = 64;

function hashOf(array: Numbers): number {
  let hash = array.length;
  for (let i = 0; i < array.length; i += 1 + Math.floor(array.length / HASHED_NUMBERS)) {
    hash = (Math.imul(hash, 31) + array[i] * 65537) | 0;
  }
  return hash;
}

function areEqual(a: Numbers, b: Numbers): boolean {
  if (a.constructor !== b.constructor || a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** Gives equal arrays one number. They must not change afterwards. */
export class ArrayIds {
  readonly #known = new Map<number, { array: Numbers; id: number }[]>();
  #count = 0;

  of(array: Numbers): number {
    const hash = hashOf(array);
    const candidates = this.#known.get(hash) ?? [];
    const equal = candidates.find((each) => areEqual(each.array, array));
    if (equal) return equal.id;
    candidates.push({ array, id: this.#count });
    this.#known.set(hash, candidates);
    return this.#count++;
  }
}
