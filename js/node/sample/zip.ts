// Writes a ZIP archive as a stream: entries are stored, and each one's checksum follows its data.
// It is always ZIP64, as numpy.savez's entries are, so that large archives take no path of their own.
import zlib from "node:zlib";

export interface ZipEntry {
  /** ASCII. */
  name: string;
  pieces: Iterable<Uint8Array>;
}

const VERSION = 45;
const FLAG_DESCRIPTOR = 8;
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

const crc32 = zlib.crc32 ?? portableCrc32;

/** Little-endian numbers, each of the width in bytes that its digit in `widths` gives. */
function pack(widths: string, ...values: number[]): Buffer {
  const bytes = values.flatMap((value, i) =>
    Array.from({ length: Number(widths[i]) }, (_, place) => Math.floor(value / 256 ** place) % 256),
  );
  return Buffer.from(bytes);
}

export function* encodeZip(entries: Iterable<ZipEntry>): Generator<Uint8Array> {
  const directory: Buffer[] = [];
  let offset = 0;
  for (const entry of entries) {
    const name = Buffer.from(entry.name);
    /** The part that the local and the central header share. */
    const fields = (crc: number, extra: Buffer): Buffer =>
      pack("2222244422", VERSION, FLAG_DESCRIPTOR, 0, 0, DATE, crc, SEE_ZIP64, SEE_ZIP64, name.length, extra.length);
    const noSizes = pack("2288", 1, 16, 0, 0);
    const header = Buffer.concat([pack("4", 0x04034b50), fields(0, noSizes), name, noSizes]);
    yield header;
    let crc = 0;
    let size = 0;
    for (const piece of entry.pieces) {
      // zlib takes an empty piece, whose address is null, as a call to start again.
      if (piece.length === 0) continue;
      crc = crc32(piece, crc);
      size += piece.length;
      yield piece;
    }
    const descriptor = pack("4488", 0x08074b50, crc, size, size);
    yield descriptor;
    const sizes = pack("22888", 1, 24, size, size, offset);
    const place = pack("22244", 0, 0, 0, 0, SEE_ZIP64);
    directory.push(Buffer.concat([pack("42", 0x02014b50, VERSION), fields(crc, sizes), place, name, sizes]));
    offset += header.length + size + descriptor.length;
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
