// What every part of the writer shares: the document, its one buffer, its extensions and the warnings.
import {
  type Accessor,
  type Animation,
  type Buffer,
  Document,
  type Extension,
  type GLTF,
  Logger,
  type Primitive,
} from "@gltf-transform/core";
import { ArrayIds, type Numbers } from "./array-ids.js";
import type { Channels } from "./channels.js";
import type { PrimitiveData } from "./meshes/vertex-data.js";
import { Warnings } from "./warnings.js";

export class Output {
  readonly document = new Document();
  readonly warnings = new Warnings();
  /** What each primitive still lacks. */
  readonly primitives = new Map<Primitive, PrimitiveData>();
  /** What each animation still lacks. */
  readonly channels = new Map<Animation, Channels[]>();
  readonly ids = new ArrayIds();
  #buffer: Buffer | undefined;
  readonly #shared = new Map<string, Accessor>();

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
    const key = `${use} ${type} ${this.ids.of(array)}`;
    let accessor = this.#shared.get(key);
    if (!accessor) {
      accessor = this.accessor(type, array, array instanceof Int16Array);
      this.#shared.set(key, accessor);
    }
    return accessor;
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
