// Copies a description into an import's memory as the tree of src/description/js_value.h. It knows no field: the reader
// there checks every one, and names what is wrong.
import {
  RR_JS_BIGINT,
  RR_JS_BOOLEAN,
  RR_JS_F32,
  RR_JS_F64,
  RR_JS_LIST,
  RR_JS_NUMBER,
  RR_JS_OBJECT,
  RR_JS_OTHER,
  RR_JS_TEXT,
  RR_JS_U8,
  RR_JS_U32,
  rr_js_value,
} from "../generated/shared.js";

// meshes[0].morphs[0].shapes[0].vertices is the deepest field. The bound also ends a walk round a cycle.
const DEEPEST = 7;

type ArrayType = typeof Uint8Array | typeof Uint32Array | typeof Float32Array | typeof Float64Array;

/** Bytes or numbers, at an offset from the start of all such data. */
interface Data {
  kind: number;
  Type: ArrayType;
  items: ArrayLike<number>;
  offset: number;
}

interface Value {
  given: unknown;
  key: Data | undefined;
  parent: number;
  depth: number;
  kind: number;
  data: Data | undefined;
  firstChild: number;
  childCount: number;
}

// By name, which works across realms. Any other array of numbers becomes doubles.
const STORAGE: Record<string, [kind: number, Type: ArrayType] | undefined> = {
  Uint8Array: [RR_JS_U8, Uint8Array],
  Uint16Array: [RR_JS_U32, Uint32Array],
  Uint32Array: [RR_JS_U32, Uint32Array],
  Float32Array: [RR_JS_F32, Float32Array],
};

function isNumbers(given: object): given is ArrayLike<number> {
  if (ArrayBuffer.isView(given)) return /^(Uint|Int|Float)/.test((given as Uint8Array)[Symbol.toStringTag]);
  if (!Array.isArray(given)) return false;
  for (const item of given) if (typeof item !== "number") return false;
  return true;
}

function isPlain(given: object): boolean {
  const prototype = Object.getPrototypeOf(given);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

export class EncodedDescription {
  readonly #values: Value[] = [];
  /** What is given twice is copied once, and the reader can tell. */
  readonly #data = new Map<unknown, Data>();
  readonly #encoder = new TextEncoder();
  #dataBytes = 0;

  constructor(description: object) {
    this.#add(description, undefined, -1);
    // Breadth first, so that the children of each value lie side by side.
    for (let index = 0; index < this.#values.length; index++) this.#visit(index);
  }

  get byteCount(): number {
    return this.#dataBytes + this.#values.length * rr_js_value.sizeof;
  }

  #add(given: unknown, key: string | undefined, parent: number): void {
    const depth = parent < 0 ? 0 : this.#values[parent].depth + 1;
    const keyData = key === undefined ? undefined : this.#keep(key);
    this.#values.push({
      given,
      key: keyData,
      parent,
      depth,
      kind: RR_JS_OTHER,
      data: undefined,
      firstChild: 0,
      childCount: 0,
    });
  }

  #place(kind: number, Type: ArrayType, items: ArrayLike<number>): Data {
    const data = { kind, Type, items, offset: this.#dataBytes };
    // Doubles need a multiple of 8, and even an empty array has an address of its own.
    this.#dataBytes += Math.ceil((items.length * Type.BYTES_PER_ELEMENT) / 8) * 8 || 8;
    return data;
  }

  #store(given: string | number | bigint | boolean | ArrayLike<number>): Data {
    if (typeof given === "string") return this.#place(RR_JS_TEXT, Uint8Array, this.#encoder.encode(given));
    if (typeof given === "bigint")
      return this.#place(RR_JS_BIGINT, Uint32Array, new Uint32Array(BigInt64Array.of(given).buffer));
    if (typeof given === "number") return this.#place(RR_JS_NUMBER, Float64Array, [given]);
    if (typeof given === "boolean") return this.#place(RR_JS_BOOLEAN, Float64Array, [+given]);
    const [kind, Type] = STORAGE[(given as Uint8Array)[Symbol.toStringTag]] ?? [RR_JS_F64, Float64Array];
    return this.#place(kind, Type, given);
  }

  #keep(given: string | number | bigint | boolean | ArrayLike<number>): Data {
    let data = this.#data.get(given);
    if (!data) {
      data = this.#store(given);
      this.#data.set(given, data);
    }
    return data;
  }

  #visit(index: number): void {
    const value = this.#values[index];
    const { given } = value;
    if (given === undefined || given === null || typeof given === "function" || typeof given === "symbol") return;
    if (typeof given !== "object" || this.#data.has(given) || isNumbers(given)) {
      value.data = this.#keep(given as string);
      value.kind = value.data.kind;
      return;
    }
    if (value.depth >= DEEPEST) return;
    value.firstChild = this.#values.length;
    if (Array.isArray(given)) {
      value.kind = RR_JS_LIST;
      for (const item of given) this.#add(item, undefined, index);
    } else if (isPlain(given)) {
      value.kind = RR_JS_OBJECT;
      for (const [key, member] of Object.entries(given)) {
        // Methods are skipped, so that a loaded scene's skin can be passed as it is.
        if (member !== undefined && member !== null && typeof member !== "function") this.#add(member, key, index);
      }
    }
    value.childCount = this.#values.length - value.firstChild;
  }

  /** `address` has room for byteCount bytes, and is a multiple of 8. Gives the address of the root. */
  write(buffer: ArrayBuffer, address: number): number {
    const views = new Map<ArrayType, InstanceType<ArrayType>>();
    for (const Type of [Uint8Array, Uint32Array, Float32Array, Float64Array]) views.set(Type, new Type(buffer));
    for (const { Type, items, offset } of this.#data.values())
      views.get(Type)?.set(items, (address + offset) / Type.BYTES_PER_ELEMENT);

    const root = address + this.#dataBytes;
    const valueAt = (index: number): number => root + index * rr_js_value.sizeof;
    const words = new Uint32Array(buffer);
    for (const [index, { kind, parent, key, data, firstChild, childCount }] of this.#values.entries()) {
      const at = valueAt(index);
      words[(at + rr_js_value.kind) / 4] = kind;
      words[(at + rr_js_value.was_read) / 4] = 0;
      words[(at + rr_js_value.parent) / 4] = parent < 0 ? 0 : valueAt(parent);
      words[(at + rr_js_value.key) / 4] = key ? address + key.offset : 0;
      words[(at + rr_js_value.key_size) / 4] = key?.items.length ?? 0;
      words[(at + rr_js_value.count) / 4] = data?.items.length ?? childCount;
      words[(at + rr_js_value.items) / 4] = data ? address + data.offset : valueAt(firstChild);
    }
    return root;
  }
}
