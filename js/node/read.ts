// Reads a file whole, without taking in more than the library would accept or waiting for ever on a pipe.
import { closeSync, constants, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import { setImmediate, setTimeout } from "node:timers/promises";
import { RigreelError } from "rigreel";

/** The library's own limit, which it could apply only to bytes that were already read. */
const MOST_INPUT_BYTES = 2 ** 30;
/** Long enough for a writer that was started with this command to open its end of a pipe. */
const WRITER_MILLISECONDS = 2000;
const PIECE_BYTES = 1 << 16;

function checkSize(byteCount: number): void {
  if (byteCount <= MOST_INPUT_BYTES) return;
  throw new RigreelError("LIMIT_EXCEEDED", `the file is over the limit inputBytes, ${MOST_INPUT_BYTES} bytes`);
}

/** Undefined while the writer has nothing more yet. */
function readAvailable(file: number, buffer: Uint8Array): number | undefined {
  try {
    return readSync(file, buffer);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
    return undefined;
  }
}

/** Never blocks, so that Ctrl+C gets through. */
async function readStream(file: number, isPipe: boolean): Promise<Uint8Array> {
  const pieces: Uint8Array[] = [];
  const buffer = new Uint8Array(PIECE_BYTES);
  const deadline = Date.now() + WRITER_MILLISECONDS;
  let size = 0;
  for (;;) {
    const count = readAvailable(file, buffer);
    // A pipe that has no writer yet reads like one whose writer has finished.
    if (count === 0 && (size > 0 || !isPipe)) return Buffer.concat(pieces);
    if (count === 0 && Date.now() > deadline) throw new Error("is a pipe that nothing writes to");
    if (count) {
      size += count;
      checkSize(size);
      pieces.push(buffer.slice(0, count));
    }
    await (count ? setImmediate() : setTimeout(1));
  }
}

export async function readWhole(path: string): Promise<Uint8Array> {
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const status = fstatSync(file);
    if (!status.isFile()) return await readStream(file, status.isFIFO());
    checkSize(status.size);
    return readFileSync(file);
  } finally {
    closeSync(file);
  }
}
