// From a file's bytes to its JSON and its binary chunk.
import type { GLTF } from "@gltf-transform/core";
import { load, RigreelError, type Source } from "rigreel";
import type { Budget } from "./budget.js";
import { invalid, quote } from "./errors.js";

export type Bytes = Uint8Array<ArrayBuffer>;

export const [MAGIC, JSON_CHUNK, BINARY_CHUNK] = [0x46546c67, 0x4e4f534a, 0x004e4942];
export const [HEADER_BYTES, CHUNK_HEADER_BYTES] = [12, 8];
/** What V8 takes for the costliest JSON, "[{},{},...", for each of its brackets, commas and colons. */
const BYTES_PER_JSON_MARK = 40;
/** An engine whose heap is full does not throw: it ends the process. This many take at most about a gigabyte. */
const MOST_JSON_MARKS = 25e6;

export function viewOf(given: unknown, problem: string): Bytes {
  if (ArrayBuffer.isView(given)) return new Uint8Array(given.buffer as ArrayBuffer, given.byteOffset, given.byteLength);
  if (/ArrayBuffer]$/.test(Object.prototype.toString.call(given))) return new Uint8Array(given as ArrayBuffer);
  throw new TypeError(problem);
}

async function bytesOf(source: Source, budget: Budget): Promise<Bytes> {
  const blob = source as Blob;
  const bytes =
    typeof blob?.arrayBuffer === "function" && typeof blob.size === "number"
      ? undefined
      : viewOf(source, "source must be the file's content: an ArrayBuffer, a typed array or a Blob");
  budget.check("inputBytes", bytes?.length ?? blob.size);
  budget.spend("memoryBytes", bytes?.length ?? blob.size);
  return bytes ?? new Uint8Array(await blob.arrayBuffer());
}

function cutShort(size: number, wanted: number): RigreelError {
  return new RigreelError("TRUNCATED", `the GLB file is cut short: it ends at byte ${size}, before byte ${wanted}`);
}

function readChunks(bytes: Bytes): Map<number, Bytes> {
  if (bytes.length < HEADER_BYTES) throw cutShort(bytes.length, HEADER_BYTES);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [version, size] = [view.getUint32(4, true), view.getUint32(8, true)];
  if (version !== 2) throw unsupportedVersion(version);
  if (size > bytes.length) throw cutShort(bytes.length, size);
  const chunks = new Map<number, Bytes>();
  // The two that count come first.
  for (let at = HEADER_BYTES, count = 0; at + CHUNK_HEADER_BYTES <= size && count < 2; count++) {
    const end = at + CHUNK_HEADER_BYTES + view.getUint32(at, true);
    if (end > bytes.length) throw invalid(`the chunk at byte ${at} runs past the end of the file`);
    chunks.set(view.getUint32(at + 4, true), bytes.subarray(at + CHUNK_HEADER_BYTES, end));
    at = end;
  }
  return chunks;
}

function unsupportedVersion(version: unknown): RigreelError {
  return new RigreelError(
    "GLTF_UNSUPPORTED",
    `the file is glTF version ${quote(version)}: export it again as 2.0, or convert it with gltf-pipeline`,
  );
}

function spendOnJson(bytes: Bytes, budget: Budget): void {
  if (bytes.length <= MOST_JSON_MARKS && !budget.limitsMemory) return;
  let marks = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === 0x2c || byte === 0x3a || byte === 0x5b || byte === 0x7b) marks++;
  }
  if (marks > MOST_JSON_MARKS)
    throw new RigreelError("LIMIT_EXCEEDED", `the file's JSON has more than ${MOST_JSON_MARKS} values`);
  // The text, and the strings that are made from it.
  budget.spend("memoryBytes", marks * BYTES_PER_JSON_MARK + bytes.length * 2);
}

function parseJson(bytes: Bytes, budget: Budget): GLTF.IGLTF {
  spendOnJson(bytes, budget);
  let json: GLTF.IGLTF;
  try {
    // Some writers pad with zeros in place of spaces.
    let end = bytes.length;
    while (bytes[end - 1] === 0) end--;
    json = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  } catch (cause) {
    throw invalid(`its JSON is damaged or cut short (${(cause as Error).message})`, cause);
  }
  const version = json?.asset?.version;
  if (version === undefined)
    throw new RigreelError("UNKNOWN_FORMAT", "the file is JSON, but has no asset.version as glTF does");
  if (!/^2(\.|$)/.test(String(version))) throw unsupportedVersion(version);
  return json;
}

/** The core knows many kinds of file by their first bytes. */
async function refuseOther(bytes: Bytes): Promise<never> {
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) {
    throw new RigreelError(
      "UNKNOWN_FORMAT",
      "the file is gzipped: if it holds glTF, decompress it first; load() opens the other formats",
    );
  }
  const refusal = await load(bytes.subarray(0, 4096)).then(
    (scene) => scene.dispose(),
    (error) => error,
  );
  const isNamed =
    refusal?.code === "EMPTY_FILE" || (refusal?.code === "UNKNOWN_FORMAT" && !refusal.message.includes("is not FBX"));
  throw isNamed ? refusal : new RigreelError("UNKNOWN_FORMAT", "the file is not glTF; load() opens the other formats");
}

export interface Container {
  json: GLTF.IGLTF;
  binary: Bytes | undefined;
}

/** Undefined for a file that starts as neither GLB nor JSON does. */
export function splitContainer(bytes: Bytes, budget: Budget): Container | undefined {
  if (bytes.length >= 4 && new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true) === MAGIC) {
    const chunks = readChunks(bytes);
    const text = chunks.get(JSON_CHUNK);
    if (!text) throw invalid("it has no JSON chunk");
    return { json: parseJson(text, budget), binary: chunks.get(BINARY_CHUNK) };
  }
  if (!/^\s*\{/.test(new TextDecoder().decode(bytes.slice(0, 4096)))) return undefined;
  return { json: parseJson(bytes, budget), binary: undefined };
}

export async function readContainer(source: Source, budget: Budget): Promise<Container> {
  const bytes = await bytesOf(source, budget);
  return splitContainer(bytes, budget) ?? refuseOther(bytes);
}
