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

const VERSION = 45;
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

/** Little-endian numbers, each of the width in bytes that its digit in `widths` gives. */
function pack(widths: string, ...values: number[]): Buffer {
  const bytes = values.flatMap((value, i) =>
    Array.from({ length: Number(widths[i]) }, (_, place) => Math.floor(value / 256 ** place) % 256),
  );
  return Buffer.from(bytes);
}

/** With `canSeek` each header is mended afterwards. Without, each entry is made twice: first for its checksum alone. */
export function* encodeZip(entries: Iterable<ZipEntry>, canSeek: boolean): Generator<Piece> {
  const directory: Buffer[] = [];
  let offset = 0;
  for (const { size, pieces, ...entry } of entries) {
    const name = Buffer.from(entry.name);
    let crc = 0;
    /** The part that the local and the central header share. */
    const fields = (shortSize: number, extra: Buffer): Buffer =>
      pack("2222244422", VERSION, 0, 0, 0, DATE, crc, shortSize, shortSize, name.length, extra.length);
    const header = (): Buffer => {
      const sizes = size < SEE_ZIP64 ? Buffer.alloc(0) : pack("2288", 1, 16, size, size);
      return Buffer.concat([pack("4", 0x04034b50), fields(Math.min(size, SEE_ZIP64), sizes), name, sizes]);
    };
    if (!canSeek) for (const piece of pieces()) crc = crc32(piece, crc);
    yield header();
    for (const piece of pieces()) {
      if (canSeek) crc = crc32(piece, crc);
      yield piece;
    }
    if (canSeek) yield { offset, bytes: header() };
    const sizes = pack("22888", 1, 24, size, size, offset);
    const place = pack("22244", 0, 0, 0, 0, SEE_ZIP64);
    directory.push(Buffer.concat([pack("42", 0x02014b50, VERSION), fields(SEE_ZIP64, sizes), place, name, sizes]));
    offset += header().length + size;
  }
  const count = directory.length;
  const listing = Buffer.concat(directory);
  yield Buffer.concat([
    listing,
    pack("4822448888", 0x06064b50, 44, VERSION, VERSION, 0, 0, count, count, listing.length, offset),
    pack("4484", 0x07064b50, 0, offset + listing.length, 1),
    pack("42222442", 0x06054b50, 0, 0, count, count, listing.length, Math.min(offset, SEE_ZIP64), 0),
  ]);
}
