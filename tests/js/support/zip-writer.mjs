// Writes ZIP archives, sound or not.
import { deflateRawSync, gzipSync } from "node:zlib";

/** zlib's own CRC-32, from the end of a gzip stream. */
export function crc32(bytes) {
  const stream = gzipSync(bytes, { level: 0 });
  return stream.readUInt32LE(stream.length - 8);
}

/** Little-endian integers, each given as [width in bytes, value]. */
function record(...fields) {
  const bytes = Buffer.alloc(fields.reduce((sum, [width]) => sum + width, 0) + 8);
  let at = 0;
  for (const [width, value] of fields) {
    bytes.writeBigUInt64LE(BigInt(value), at);
    at += width;
  }
  return bytes.subarray(0, at);
}

export const toBytes = (data) =>
  typeof data === "string" ? Buffer.from(data) : Buffer.from(data.buffer, data.byteOffset, data.byteLength);

/** Info-ZIP's field 0x7075, which gives the UTF-8 of a name that is stored as `nameBytes`. */
export function unicodePathField(name, nameBytes) {
  const utf8 = Buffer.from(name);
  return Buffer.concat([record([2, 0x7075], [2, 5 + utf8.length], [1, 1], [4, crc32(nameBytes)]), utf8]);
}

function describe(name, content) {
  const entry = typeof content === "string" || ArrayBuffer.isView(content) ? { data: content } : content;
  const data = toBytes(entry.data);
  const method = entry.method ?? 8;
  const packed = entry.packed ?? (method === 8 ? deflateRawSync(data, { level: 1 }) : data);
  return {
    nameBytes: Buffer.from(name),
    flags: 0x800,
    size: data.length,
    ...entry,
    crc: entry.crc ?? crc32(data),
    method,
    packed,
  };
}

/**
 * `entries` maps each name to a string, a typed array, or { data } with any of these to override: method, flags, crc,
 * size, packed (the stored bytes), nameBytes and fields (extra fields). `streamed` leaves the sizes to data descriptors.
 */
export function zip(entries, { zip64 = false, streamed = false, comment = "" } = {}) {
  const parts = [];
  const directory = [];
  const list = Object.entries(entries);
  let offset = 0;
  for (const [name, content] of list) {
    const { nameBytes, flags, method, crc, size, packed, fields = Buffer.alloc(0) } = describe(name, content);
    const start = record([2, 45], [2, flags | (streamed ? 8 : 0)], [2, method], [4, 0x00210000]);
    const sizes = record([4, crc], [4, packed.length], [4, size]);
    const local = Buffer.concat([
      record([4, 0x04034b50]),
      start,
      streamed ? Buffer.alloc(12) : sizes,
      record([2, nameBytes.length], [2, 4]),
      nameBytes,
      record([2, 0xcafe], [2, 0]),
      packed,
      ...(streamed ? [record([4, 0x08074b50]), sizes] : []),
    ]);
    const wide = zip64 ? [record([2, 1], [2, 24], [8, size], [8, packed.length], [8, offset])] : [];
    const extra = Buffer.concat([fields, ...wide]);
    directory.push(
      record([4, 0x02014b50], [2, 45]),
      start,
      zip64 ? record([4, crc], [4, 0xffffffff], [4, 0xffffffff]) : sizes,
      record([2, nameBytes.length], [2, extra.length], [6, 0], [4, 0], [4, zip64 ? 0xffffffff : offset]),
      nameBytes,
      extra,
    );
    parts.push(local);
    offset += local.length;
  }
  const records = Buffer.concat(directory);
  const [count, size] = [list.length, records.length];
  parts.push(records);
  if (zip64) {
    parts.push(
      record([4, 0x06064b50], [8, 44], [2, 45], [2, 45], [8, 0], [8, count], [8, count], [8, size], [8, offset]),
      record([4, 0x07064b50], [4, 0], [8, offset + size], [4, 1]),
    );
  }
  const short = zip64 ? 0xffff : count % 0x10000;
  const note = toBytes(comment);
  parts.push(record([4, 0x06054b50], [4, 0], [2, short], [2, short], [4, size]));
  parts.push(record([4, zip64 ? 0xffffffff : offset], [2, note.length]), note);
  return new Uint8Array(Buffer.concat(parts));
}
