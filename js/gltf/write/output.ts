// What every part of the writer shares: the document, its one buffer, its extensions and the warnings.
import { type Accessor, type Buffer, Document, type Extension, type GLTF, Logger } from "@gltf-transform/core";
import { Warnings } from "./warnings.js";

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

export class Output {
  readonly document = new Document();
  readonly warnings = new Warnings();
  #buffer: Buffer | undefined;
  readonly #shared = new Map<string, Accessor[]>();

  constructor() {
    this.document.setLogger(new Logger(Logger.Verbosity.ERROR));
    this.document.getRoot().getAsset().generator = "rigreel";
  }

  /** Made on first use, since glTF allows no empty buffer. */
  get buffer(): Buffer {
    this.#buffer ??= this.document.createBuffer();
    return this.#buffer;
  }

  use<Used extends Extension>(Class: new (document: Document) => Used): Used {
    return this.document.createExtension(Class);
  }

  /** The document takes the array over. Here and elsewhere defaults are not set, since each setter sends two events. */
  accessor(type: GLTF.AccessorType, array: Numbers, isNormalized = false): Accessor {
    const accessor = this.document.createAccessor("", this.buffer).setArray(array as Float32Array<ArrayBuffer>);
    if (type !== "SCALAR") accessor.setType(type);
    return isNormalized ? accessor.setNormalized(true) : accessor;
  }

  /** One accessor for all equal arrays of one use. 16-bit signed ones are normalised. */
  sharedAccessor(use: string, type: GLTF.AccessorType, array: Numbers): Accessor {
    const key = `${use} ${type} ${hashOf(array)}`;
    const candidates = this.#shared.get(key) ?? [];
    let accessor = candidates.find((each) => !each.isDisposed() && areEqual(each.getArray() as Numbers, array));
    if (!accessor) {
      accessor = this.accessor(type, array, array instanceof Int16Array);
      candidates.push(accessor);
      this.#shared.set(key, candidates);
    }
    return accessor;
  }

  dropIfUnused(accessor: Accessor): void {
    if (accessor.listParents().every((parent) => parent === this.document.getRoot())) accessor.dispose();
  }

  /** Replaces in place what is not finite, with a warning about `owner`. */
  repair<List extends Float32Array | number[]>(values: List, owner: string, standIn: readonly number[] = [0]): List {
    let sum = 0;
    for (let i = 0; i < values.length; i++) sum += values[i];
    if (Number.isFinite(sum)) return values;
    for (let at = 0; at < values.length; at += standIn.length) {
      if (standIn.every((_, k) => Number.isFinite(values[at + k]))) continue;
      for (const [k, value] of standIn.entries()) values[at + k] = value;
    }
    this.warnings.add("GLTF_VALUE_REPAIRED", owner);
    return values;
  }
}
