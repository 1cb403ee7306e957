// Writes a ZIP archive as a stream: entries are stored, with their sizes and checksums in their headers, where
// readers that stream, such as Java's ZipInputStream, need them.
// Its directory is always ZIP64, so that large archives take no path of their own.
import zlib from "node:zlib";
import type { Piece } from "../batch/files.js";

export interface ZipEntry {
  /** ASCII. */
  name: string;
  size: number;
  pieces(): Iterable<Uint8Array>;
}

const SIGNATURES = { local: 0x04034b50, central: 0x02014b50, end64: 0x06064b50, locator: 0x07064b50, end: 0x06054b50 };
/** 4.5, the first with ZIP64. */
const VERSION = 45;
const ZIP64_FIELD = 1;
/** 1 January 1980, so that equal data gives equal bytes. */
const DATE = 0x21;
const SEE_ZIP64 = 0xffffffff;

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

/** For Node before 20.15. */
function portableCrc32(bytes: Uint8Array, previous: number): number {
  let crc = ~previous;
  for (let i = 0; i < bytes.length; i++) crc = CRC_TABLE[(crc ^ bytes[i]) & 0xff] ^ (crc >>> 8);
  return ~crc >>> 0;
}

// zlib takes an empty piece, whose address is null, as a call to start again.
const crc32 = (piece: Uint8Array, previous: number): number =>
  piece.length === 0 ? previous : (zlib.crc32 ?? portableCrc32)(piece, previous);

/** Gives a function that writes numbers of this many bytes, little-endian. */
const unsigned =
  (width: number) =>
  (...values: number[]): Uint8Array =>
    Uint8Array.from(
      values.flatMap((value) => Array.from({ length: width }, (_, place) => Math.floor(value / 256 ** place) % 256)),
    );
const [u16, u32, u64] = [2, 4, 8].map(unsigned);

const zip64Field = (...values: number[]): Buffer =>
  Buffer.concat([u16(ZIP64_FIELD, 8 * values.length), u64(...values)]);

/** The part that the local and the central header share. */
function sharedFields(name: Buffer, crc: number, shortSize: number, extra: Buffer): Buffer {
  const [flags, method, time] = [0, 0, 0];
  return Buffer.concat([
    u16(VERSION, flags, method, time, DATE),
    u32(crc, shortSize, shortSize),
    u16(name.length, extra.length),
  ]);
}

function localHeader(name: Buffer, crc: number, size: number): Buffer {
  const extra = size < SEE_ZIP64 ? Buffer.alloc(0) : zip64Field(size, size);
  return Buffer.concat([u32(SIGNATURES.local), sharedFields(name, crc, Math.min(size, SEE_ZIP64), extra), name, extra]);
}

function centralHeader(name: Buffer, crc: number, size: number, offset: number): Buffer {
  const extra = zip64Field(size, size, offset);
  return Buffer.concat([
    u32(SIGNATURES.central),
    u16(VERSION),
    sharedFields(name, crc, SEE_ZIP64, extra),
    u16(0, 0, 0), // No comment, the first disk, no internal attributes.
    u32(0, SEE_ZIP64), // No external attributes; the offset.
    name,
    extra,
  ]);
}

/** What follows a directory of `count` entries and `size` bytes that begins at `offset`. */
function endRecords(count: number, size: number, offset: number): Buffer {
  const record = Buffer.concat([u16(VERSION, VERSION), u32(0, 0), u64(count, count, size, offset)]);
  const end64 = [u32(SIGNATURES.end64), u64(record.length), record];
  const locator = [u32(SIGNATURES.locator, 0), u64(offset + size), u32(1)];
  const end = [u32(SIGNATURES.end), u16(0, 0, count, count), u32(size, Math.min(offset, SEE_ZIP64)), u16(0)];
  return Buffer.concat([...end64, ...locator, ...end]);
}

/** With `canSeek` each header is mended afterwards. Without, each entry is made twice: first for its checksum alone. */
export function* encodeZip(entries: Iterable<ZipEntry>, canSeek: boolean): Generator<Piece> {
  const directory: Buffer[] = [];
  let offset = 0;
  for (const { size, pieces, ...entry } of entries) {
    const name = Buffer.from(entry.name);
    let crc = 0;
    if (!canSeek) for (const piece of pieces()) crc = crc32(piece, crc);
    const header = localHeader(name, crc, size);
    yield header;
    for (const piece of pieces()) {
      if (canSeek) crc = crc32(piece, crc);
      yield piece;
    }
    if (canSeek) yield { offset, bytes: localHeader(name, crc, size) };
    directory.push(centralHeader(name, crc, size, offset));
    offset += header.length + size;
  }
  const listing = Buffer.concat(directory);
  yield Buffer.concat([listing, endRecords(directory.length, listing.length, offset)]);
}
