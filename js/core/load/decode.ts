// Turns the entries of src/scene/output.h into plain data. Every array is a copy with a buffer of its own.
import { outOfMemory } from "../errors.js";
import {
  RR_OUT_BIGINT,
  RR_OUT_BOOLEAN,
  RR_OUT_END,
  RR_OUT_F32,
  RR_OUT_F64,
  RR_OUT_I32,
  RR_OUT_I64,
  RR_OUT_LIST,
  RR_OUT_NUMBER,
  RR_OUT_OBJECT,
  RR_OUT_SYMBOL,
  RR_OUT_TEXT,
  RR_OUT_U8,
  RR_OUT_U16,
  RR_OUT_U32,
} from "../generated/shared.js";

// A name that begins with U+FEFF keeps it.
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

export function decodeText(bytes: Uint8Array): string {
  // An engine's strings end at about 2^29 characters, and each fails in its own way past that.
  if (bytes.length > 500e6) throw outOfMemory();
  return utf8.decode(bytes);
}

export function readCString(memory: Uint8Array, address: number): string {
  const start = address >>> 0;
  return decodeText(memory.subarray(start, memory.indexOf(0, start)));
}

const ARRAYS = {
  [RR_OUT_U8]: Uint8Array,
  [RR_OUT_U16]: Uint16Array,
  [RR_OUT_U32]: Uint32Array,
  [RR_OUT_I32]: Int32Array,
  [RR_OUT_I64]: BigInt64Array,
  [RR_OUT_F32]: Float32Array,
  [RR_OUT_F64]: Float64Array,
} as const;

type Container = unknown[] | Record<string, unknown>;

// About what V8 takes for a member of an object with a boxed number, and for a typed array with its buffer.
const MEMBER_BYTES = 32;
const ARRAY_BYTES = 200;

/** About how much of the JS engine's memory decodeOutput() would take. */
export function outputBytes(buffer: ArrayBuffer, address: number, count: number): number {
  const words = new Uint32Array(buffer, address >>> 0, count * 4);
  let bytes = count * MEMBER_BYTES;
  for (let i = 0; i < count; i++) {
    const kind = words[i * 4];
    if (kind === RR_OUT_TEXT) bytes += words[i * 4 + 3] * 2;
    else if (kind in ARRAYS)
      bytes += ARRAY_BYTES + words[i * 4 + 3] * ARRAYS[kind as keyof typeof ARRAYS].BYTES_PER_ELEMENT;
  }
  return bytes;
}

/** Gives the top-level entries with their keys. `literals` remembers the module's string literals by address. */
export function decodeOutput(
  buffer: ArrayBuffer,
  address: number,
  count: number,
  literals: Map<number, string>,
): [key: string, value: unknown][] {
  const bytes = new Uint8Array(buffer);
  const words = new Uint32Array(buffer, address >>> 0, count * 4);
  const numbers = new Float64Array(buffer, address >>> 0, count * 2);
  const literal = (at: number): string => {
    let text = literals.get(at);
    if (text === undefined) {
      text = readCString(bytes, at);
      literals.set(at, text);
    }
    return text;
  };

  const top: [string, unknown][] = [];
  const outer: (Container | undefined)[] = [];
  let open: Container | undefined;
  for (let i = 0; i < count; i++) {
    const kind = words[i * 4];
    const key = words[i * 4 + 1];
    const data = words[i * 4 + 2];
    const size = words[i * 4 + 3];
    if (kind === RR_OUT_END) {
      open = outer.pop();
      continue;
    }
    let value: unknown;
    if (kind === RR_OUT_NUMBER) value = numbers[i * 2 + 1];
    else if (kind === RR_OUT_OBJECT) value = {};
    else if (kind === RR_OUT_LIST) value = [];
    else if (kind === RR_OUT_BIGINT) value = new BigInt64Array(buffer, (address >>> 0) + i * 16 + 8, 1)[0];
    else if (kind === RR_OUT_BOOLEAN) value = size !== 0;
    else if (kind === RR_OUT_SYMBOL) value = data === 0 ? undefined : literal(data);
    else if (kind === RR_OUT_TEXT) value = size === 0 ? "" : decodeText(bytes.subarray(data, data + size));
    else {
      const Type = ARRAYS[kind as typeof RR_OUT_F32];
      value = size === 0 ? new Type(0) : new Type(new Type(buffer, data, size));
    }
    if (open === undefined) top.push([literal(key), value]);
    else if (Array.isArray(open)) open.push(value);
    else open[literal(key)] = value;
    if (kind === RR_OUT_OBJECT || kind === RR_OUT_LIST) {
      outer.push(open);
      open = value as Container;
    }
  }
  return top;
}

/** Many texts in one array. Text i is bytes[ends[i - 1]] up to bytes[ends[i]]. */
export interface Strings {
  bytes: Uint8Array;
  ends: Uint32Array;
}

/** Undefined for the id -1. */
export function stringAt({ bytes, ends }: Strings, id: number): string | undefined {
  return id < 0 ? undefined : decodeText(bytes.subarray(id > 0 ? ends[id - 1] : 0, ends[id]));
}

export function allStrings(strings: Strings): string[] {
  const whole = decodeText(strings.bytes);
  // With one character for each byte, the offsets hold for the text as well.
  const plain = whole.length === strings.bytes.length;
  const texts: string[] = [];
  let start = 0;
  for (const end of strings.ends) {
    texts.push(plain ? whole.slice(start, end) : decodeText(strings.bytes.subarray(start, end)));
    start = end;
  }
  return texts;
}
