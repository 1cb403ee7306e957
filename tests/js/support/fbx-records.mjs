// Encodes a tree of FBX records as a binary or an ASCII file. fbx-writer.mjs builds such trees.
import { deflateSync } from "node:zlib";

/**
 * A value is a number, a bigint, a string, a fullName(), a letter(), a Uint8Array of raw bytes, or an Int32Array,
 * BigInt64Array, Float32Array or Float64Array. Children that are undefined or false are left out.
 */
export const record = (name, values = [], children = []) => ({ name, values, children: children.filter(Boolean) });
export const fullName = (kind, name) => ({ kind, name });
export const letter = (character) => ({ letter: character });

const ARRAY_TYPES = { Int32Array: "i", BigInt64Array: "l", Float32Array: "f", Float64Array: "d" };
const isInt32 = (number) => Object.is(number, number | 0);

export function encodeBinary(records, { version = 7400, compress = false, bigEndian = false } = {}) {
  const ordered = (array) => {
    const bytes = Buffer.from(array.slice().buffer);
    if (!bigEndian) return bytes;
    return array.BYTES_PER_ELEMENT === 8 ? bytes.swap64() : bytes.swap32();
  };
  const u32 = (...numbers) => ordered(Uint32Array.from(numbers));
  const words = version >= 7500 ? (...numbers) => ordered(BigUint64Array.from(numbers, BigInt)) : u32;
  const tagged = (type, ...parts) => Buffer.concat([Buffer.from(type), ...parts]);
  const sized = (type, bytes) => tagged(type, u32(bytes.length), bytes);

  function encodeValue(value) {
    if (typeof value === "bigint") return tagged("L", ordered(BigInt64Array.of(value)));
    if (typeof value === "number") {
      return isInt32(value) ? tagged("I", u32(value)) : tagged("D", ordered(Float64Array.of(value)));
    }
    if (typeof value === "string") return sized("S", Buffer.from(value));
    if (value instanceof Uint8Array) return sized("R", value);
    if (value.letter) return Buffer.from(`C${value.letter}`);
    if (value.kind) return encodeValue(`${value.name}\0\x01${value.kind}`);
    const stored = compress ? deflateSync(ordered(value), compress === true ? {} : compress) : ordered(value);
    return tagged(ARRAY_TYPES[value.constructor.name], u32(value.length, compress ? 1 : 0, stored.length), stored);
  }

  const chunks = [Buffer.from(`Kaydara FBX Binary  \0\x1a${bigEndian ? "\x01" : "\0"}`), u32(version)];
  const nullRecord = Buffer.alloc(words(0, 0, 0).length + 1);
  let size = 27;
  function writeList(list) {
    for (const { name, values, children } of list) {
      const body = Buffer.concat(values.map(encodeValue));
      const header = chunks.length;
      chunks.push(undefined, Buffer.from(String.fromCharCode(name.length) + name), body);
      size += nullRecord.length + name.length + body.length;
      if (children.length > 0) writeList(children);
      chunks[header] = words(size, values.length, body.length);
    }
    chunks.push(nullRecord);
    size += nullRecord.length;
  }
  writeList(records);
  return new Uint8Array(Buffer.concat(chunks));
}

function numberText(number) {
  if (Object.is(number, -0)) return "-0";
  return String(number).replace("Infinity", "inf");
}

function valueText(value, name, version) {
  if (typeof value === "number" || typeof value === "bigint") return numberText(value);
  if (typeof value === "string") {
    return `"${value.replaceAll('"', "&quot;").replaceAll("\r", "&cr;").replaceAll("\n", "&lf;")}"`;
  }
  if (value instanceof Uint8Array) return `, "${Buffer.from(value).toString("base64")}"`;
  if (value.letter) return value.letter;
  if (value.kind) return valueText(`${value.kind}::${value.name}`);
  const numbers = name === "KeyAttrDataFloat" && version >= 7200 ? new Int32Array(value.slice().buffer) : value;
  return `*${value.length} {\n\ta: ${Array.from(numbers, numberText).join(",")}\n}`;
}

/** The text of the file. */
export function encodeAscii(records, { version = 7400 } = {}) {
  const lines = [`; FBX ${String(version).slice(0, 3).split("").join(".")} project file`];
  function writeList(list, indent) {
    for (const { name, values, children } of list) {
      const hasBlock = children.length > 0 || values.length === 0;
      const text = values.map((value) => valueText(value, name, version)).join(", ");
      lines.push(`${indent}${name}: ${text.replaceAll("\n", `\n${indent}`)}${hasBlock ? " {" : ""}`);
      writeList(children, `${indent}\t`);
      if (hasBlock) lines.push(`${indent}}`);
    }
  }
  writeList(records, "");
  return `${lines.join("\n")}\n`;
}
