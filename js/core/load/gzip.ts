// Servers and downloads often leave a file gzipped.
import { RigreelError } from "../errors.js";

export function isGzip(head: Uint8Array): boolean {
  return head[0] === 0x1f && head[1] === 0x8b && head[2] === 8;
}

/** The content, piece by piece, so that the caller can stop at a limit. */
export async function* gunzip(file: Blob): AsyncGenerator<Uint8Array> {
  if (typeof DecompressionStream !== "function")
    throw new RigreelError("UNKNOWN_FORMAT", "the file is compressed with gzip: unpack it first");
  const reader = file.stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  try {
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) yield piece.value;
  } catch (cause) {
    throw new RigreelError("GZIP_INVALID", "the gzipped file is damaged or cut short", { cause });
  } finally {
    reader.cancel().catch(() => {});
  }
}
