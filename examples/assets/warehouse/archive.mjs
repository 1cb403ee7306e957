// The ZIP file and the PNG images in it.
import { writeFileSync } from "node:fs";
import { deflateRawSync, deflateSync } from "node:zlib";
import { range } from "./numbers.mjs";

const { floor, min } = Math;

const CRC_TABLE = Int32Array.from(range(256), (n) =>
  range(8).reduce((c) => (c & 1 ? 0xedb88320 ^ (c >>> 1) : c >>> 1), n),
);
/** @param {Uint8Array} bytes */
function crc32(bytes) {
  let c = -1;
  for (let i = 0; i < bytes.length; i++) c = CRC_TABLE[(c ^ bytes[i]) & 255] ^ (c >>> 8);
  return ~c >>> 0;
}

/**
 * Little-endian integers: record([width in bytes, value], ...).
 * @param {...[number, number]} fields
 */
function record(...fields) {
  const bytes = fields.flatMap(([width, value]) => range(width).map((i) => floor(value / 256 ** i) % 256));
  return Buffer.from(bytes);
}

/** @type {Buffer[]} */
const chunks = [];
/** @type {Buffer[]} */
const directory = [];
let written = 0;
let inflated = 0;

/** @param {Buffer} bytes */
function write(bytes) {
  chunks.push(bytes);
  written += bytes.length;
}

/** @param {string} path @param {ArrayBufferView} data */
export function addEntry(path, data) {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  const packed = deflateRawSync(bytes);
  const name = Buffer.from(path);
  const common = record(
    [2, 20],
    [2, 0],
    [2, 8],
    [2, 0],
    [2, 0x5c21],
    [4, crc32(bytes)],
    [4, packed.length],
    [4, bytes.length],
    [2, name.length],
    [2, 0],
  );
  directory.push(Buffer.concat([record([4, 0x02014b50], [2, 20]), common, record([10, 0], [4, written]), name]));
  write(Buffer.concat([record([4, 0x04034b50]), common, name]));
  write(packed);
  inflated += bytes.length;
  return path;
}

/** @param {string} file */
export function saveArchive(file) {
  const start = written;
  const count = directory.length;
  write(Buffer.concat(directory));
  const size = written - start;
  if (count >= 0xffff) {
    write(record([4, 0x06064b50], [8, 44], [2, 45], [2, 45], [8, 0], [8, count], [8, count], [8, size], [8, start]));
    write(record([4, 0x07064b50], [4, 0], [8, start + size], [4, 1]));
  }
  write(
    record([4, 0x06054b50], [4, 0], [2, min(count, 0xffff)], [2, min(count, 0xffff)], [4, size], [4, start], [2, 0]),
  );
  writeFileSync(file, Buffer.concat(chunks));
  return { entries: count, written, inflated };
}

/**
 * A 64 x 64 grey image; shade(x, y) is 0 to 255.
 * @param {(x: number, y: number) => number} shade
 */
export function png(shade) {
  /** @param {string} type @param {Buffer} data */
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([record([4, data.length]).reverse(), body, record([4, crc32(body)]).reverse()]);
  };
  const rows = Buffer.from(range(64).flatMap((y) => [0, ...range(64).map((x) => shade(x, y))]));
  const header = Buffer.from([0, 0, 0, 64, 0, 0, 0, 64, 8, 0, 0, 0, 0]);
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(rows)),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}
