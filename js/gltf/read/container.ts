// From a file's bytes to its JSON, and to the bytes of its buffers and images.
import { BufferUtils, type GLTF, type JSONDocument } from "@gltf-transform/core";
import { type LoadOptions, load, RigreelError, type Source } from "rigreel";
import type { Budget } from "./budget.js";
import { invalid, quote } from "./errors.js";

type Bytes = Uint8Array<ArrayBuffer>;

const [MAGIC, JSON_CHUNK, BINARY_CHUNK] = [0x46546c67, 0x4e4f534a, 0x004e4942];
const [HEADER_BYTES, CHUNK_HEADER_BYTES] = [12, 8];
/** What V8 takes for the costliest JSON, "[{},{},...", for each of its brackets, commas and colons. */
const BYTES_PER_JSON_MARK = 40;
/** An engine whose heap is full does not throw: it ends the process. This many take at most about a gigabyte. */
const MOST_JSON_MARKS = 25e6;

function viewOf(given: unknown, problem: string): Bytes {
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

function parseJson(bytes: Bytes, budget: Budget): GLTF.IGLTF {
  let marks = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === 0x2c || byte === 0x3a || byte === 0x5b || byte === 0x7b) marks++;
  }
  if (marks > MOST_JSON_MARKS)
    throw new RigreelError("LIMIT_EXCEEDED", `the file's JSON has more than ${MOST_JSON_MARKS} values`);
  // The text, and the strings that are made from it.
  budget.spend("memoryBytes", marks * BYTES_PER_JSON_MARK + bytes.length * 2);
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
  // Later minor versions promise to be readable, and glTF-Transform accepts only this one.
  json.asset.version = "2.0";
  return json;
}

/** The core knows many kinds of file by their first bytes. */
async function refuseOther(bytes: Bytes): Promise<never> {
  const refusal = await load(bytes.subarray(0, 4096)).then(
    (scene) => scene.dispose(),
    (error) => error,
  );
  const isNamed =
    refusal?.code === "EMPTY_FILE" || (refusal?.code === "UNKNOWN_FORMAT" && !refusal.message.includes("is not FBX"));
  throw isNamed ? refusal : new RigreelError("UNKNOWN_FORMAT", "the file is not glTF; load() opens the other formats");
}

export async function readContainer(
  source: Source,
  budget: Budget,
): Promise<{ json: GLTF.IGLTF; binary: Bytes | undefined }> {
  const bytes = await bytesOf(source, budget);
  if (bytes.length >= 4 && new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true) === MAGIC) {
    const chunks = readChunks(bytes);
    const text = chunks.get(JSON_CHUNK);
    if (!text) throw invalid("it has no JSON chunk");
    return { json: parseJson(text, budget), binary: chunks.get(BINARY_CHUNK) };
  }
  if (!/^\s*\{/.test(new TextDecoder().decode(bytes.slice(0, 4096)))) return refuseOther(bytes);
  return { json: parseJson(bytes, budget), binary: undefined };
}

function pathOf(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    // Exporters that escape nothing leave a lone "%".
    return uri;
  }
}

const isData = (uri: string): boolean => /^data:/i.test(uri);

function decodeData(uri: string, place: string): Bytes {
  try {
    return viewOf(BufferUtils.createBufferFromDataURI(uri), "");
  } catch (cause) {
    throw invalid(`the data URI of ${place} cannot be decoded`, cause);
  }
}

/** Asks for all at once, and does not wait for them after an abort. */
async function askHost(
  paths: string[],
  budget: Budget,
  { resolveResource, signal }: LoadOptions,
): Promise<Map<string, Bytes | undefined>> {
  const asking = Array.from(new Set(paths), async (path) => {
    const answer = await resolveResource?.(path);
    if (answer === undefined || answer === null) return [path, undefined] as const;
    const bytes = viewOf(answer, `resolveResource(${quote(path)}) must give a Uint8Array or undefined`);
    budget.check("inputBytes", bytes.length);
    budget.spend("memoryBytes", bytes.length);
    return [path, bytes] as const;
  });
  const { promise: aborted, stop } = watch(signal);
  return new Map(await Promise.race([Promise.all(asking), aborted]).finally(stop));
}

function watch(signal: AbortSignal | undefined): { promise: Promise<never>; stop(): void } {
  const watching = new AbortController();
  const promise = new Promise<never>((_, reject) => {
    if (signal?.aborted) reject(signal.reason);
    signal?.addEventListener("abort", () => reject(signal.reason), { signal: watching.signal });
  });
  return { promise, stop: () => watching.abort() };
}

/** Gives each buffer and image a URI of ours, so that nothing in the file chooses what glTF-Transform looks up. */
export async function readResources(
  json: GLTF.IGLTF,
  binary: Bytes | undefined,
  budget: Budget,
  options: LoadOptions,
): Promise<{ resources: JSONDocument["resources"]; imagePaths: string[] }> {
  const { buffers = [], images = [], bufferViews = [] } = json;
  const outsidePath = ({ uri }: { uri?: string }): string => (uri === undefined || isData(uri) ? "" : pathOf(uri));
  // A compressed file's fallback buffers are never read.
  const needed = new Set(
    bufferViews.map((view) => ((view.extensions?.EXT_meshopt_compression ?? view) as GLTF.IBufferView).buffer),
  );
  const imagePaths = images.map((image) => (image.bufferView === undefined ? outsidePath(image) : ""));
  const paths = [
    ...buffers.filter((_, index) => needed.has(index)).map(outsidePath),
    ...(options.motionOnly ? [] : imagePaths),
  ];
  const answers = await askHost(paths.filter(Boolean), budget, options);

  const resources: Record<string, Bytes | null> = {};
  const contentOf = (item: { uri?: string }, place: string) =>
    item.uri !== undefined && isData(item.uri) ? decodeData(item.uri, place) : answers.get(outsidePath(item));
  for (const [index, buffer] of buffers.entries()) {
    const place = `buffers[${index}]`;
    const bytes = buffer.uri === undefined ? binary : contentOf(buffer, place);
    if (needed.has(index) && !bytes) {
      if (buffer.uri === undefined) throw invalid(`${place} has no URI, and there is no binary chunk`);
      throw new RigreelError(
        "GLTF_BUFFER_MISSING",
        `the glTF file keeps its data in ${quote(outsidePath(buffer))}, which was not supplied`,
      );
    }
    if (needed.has(index) && bytes && bytes.length < buffer.byteLength) {
      throw new RigreelError(
        "TRUNCATED",
        `${outsidePath(buffer) ? quote(outsidePath(buffer)) : place} is cut short: it has ${bytes.length} of ${buffer.byteLength} bytes`,
      );
    }
    buffer.uri = `__buffer${index}`;
    resources[buffer.uri] = bytes ?? null;
  }
  for (const [index, image] of images.entries()) {
    const bytes = image.bufferView === undefined ? contentOf(image, `images[${index}]`) : undefined;
    image.uri = `__image${index}`;
    resources[image.uri] = bytes ?? null;
  }
  return { resources: resources as JSONDocument["resources"], imagePaths };
}
