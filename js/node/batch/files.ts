// An output is written under a hidden name and then renamed, so that it is never seen in part.
import {
  accessSync,
  closeSync,
  constants,
  mkdirSync,
  openSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { statusOf } from "../inputs.js";
import { describeError } from "../terminal.js";

export interface Destination {
  path: string;
  /** Undefined for a device or a pipe, which is written in place. */
  partial: string | undefined;
}

/** Bytes that replace some that were already written. Only a destination with a `partial` can take one. */
export interface Patch {
  offset: number;
  bytes: Uint8Array;
}

export type Piece = Uint8Array | Patch;

const PARTIAL_NAME = /^\.(.+)\.[0-9a-z]{8}\.partial$/s;

// A name holds 255 bytes, and the hidden one is 18 longer than its stem.
const MOST_STEM_BYTES = 237;

function stemOf(path: string): string {
  const name = basename(path);
  if (Buffer.byteLength(name) <= MOST_STEM_BYTES) return name;
  return Buffer.from(name)
    .reduce((hash, byte) => BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n), 0xcbf29ce484222325n)
    .toString(36);
}

export function destinationFor(output: string): Destination {
  const status = statusOf(output);
  if (status && !status.isFile()) return { path: output, partial: undefined };
  // Renaming onto a link would replace the link.
  const path = status ? realpathSync(output) : output;
  // Random, since processes on other machines may share the folder.
  const tag = Math.random().toString(36).slice(2, 10).padEnd(8, "0");
  return { path, partial: join(dirname(path), `.${stemOf(path)}.${tag}.partial`) };
}

export function removePartial(path: string | undefined): void {
  try {
    if (path !== undefined) rmSync(path, { force: true });
  } catch {
    // It is only litter, and the failure that matters is reported elsewhere.
  }
}

/** Removes what killed runs left of these outputs. Those of other outputs may belong to a running shard. */
export function removeLeftovers(destinations: Destination[]): void {
  const written = destinations.filter(({ partial }) => partial);
  const paths = new Set(written.map(({ path }) => join(dirname(path), stemOf(path))));
  for (const folder of new Set([...paths].map((path) => dirname(path)))) {
    let names: string[] = [];
    try {
      names = readdirSync(folder);
    } catch {
      // Not made yet.
    }
    for (const name of names) {
      const output = PARTIAL_NAME.exec(name)?.[1];
      if (output && paths.has(join(folder, output))) removePartial(join(folder, name));
    }
  }
}

/** Node says "no such file" whatever keeps a folder from being made, so the nearest one that exists is asked first. */
function makeFolder(folder: string): void {
  let existing = folder;
  while (!statusOf(existing) && existing !== dirname(existing)) existing = dirname(existing);
  if (existing === folder) return;
  accessSync(existing, constants.W_OK);
  mkdirSync(folder, { recursive: true });
}

export async function writeWhole({ path, partial }: Destination, pieces: Iterable<Piece>): Promise<void> {
  try {
    makeFolder(dirname(path));
    const file = openSync(partial ?? path, partial ? "wx" : "w");
    try {
      for (const piece of pieces) {
        if (piece instanceof Uint8Array) writeFileSync(file, piece);
        else writeSync(file, piece.bytes, 0, piece.bytes.length, piece.offset);
        // Lets signals and the progress line through.
        await setImmediate();
      }
    } finally {
      closeSync(file);
    }
    if (partial) renameSync(partial, path);
  } catch (error) {
    removePartial(partial);
    throw (error as NodeJS.ErrnoException).syscall ? new Error(`cannot write ${path}: ${describeError(error)}`) : error;
  }
}
