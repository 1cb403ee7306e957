// The bytes of a file's buffers and images, from its data URIs and from the host.
import { BufferUtils, type GLTF } from "@gltf-transform/core";
import { type LoadOptions, RigreelError } from "rigreel";
import { packingOf } from "./accessors.js";
import type { Budget } from "./budget.js";
import { type Bytes, viewOf } from "./container.js";
import { invalid, quote } from "./errors.js";
import type { Image } from "./file.js";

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
  if (paths.length === 0) return new Map();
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

/** An image that lies in a buffer gets no bytes here. */
export async function readResources(
  json: GLTF.IGLTF,
  binary: Bytes | undefined,
  budget: Budget,
  options: LoadOptions,
): Promise<{ buffers: (Bytes | undefined)[]; images: Image[] }> {
  const { buffers = [], images = [], bufferViews = [] } = json;
  const outsidePath = ({ uri }: { uri?: string }): string => (uri === undefined || isData(uri) ? "" : pathOf(uri));
  // A compressed file's fallback buffers are never read.
  const needed = new Set(bufferViews.map((view) => (packingOf(view) ?? view).buffer));
  const imagePaths = images.map((image) => (image.bufferView === undefined ? outsidePath(image) : ""));
  const paths = [
    ...buffers.filter((_, index) => needed.has(index)).map(outsidePath),
    ...(options.motionOnly ? [] : imagePaths),
  ];
  const answers = await askHost(paths.filter(Boolean), budget, options);

  const contentOf = (item: { uri?: string }, place: string) =>
    item.uri !== undefined && isData(item.uri) ? decodeData(item.uri, place) : answers.get(outsidePath(item));
  const contents = buffers.map((buffer, index) => {
    const place = `buffers[${index}]`;
    const bytes = buffer.uri === undefined ? (index === 0 ? binary : undefined) : contentOf(buffer, place);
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
    return bytes;
  });
  return {
    buffers: contents,
    images: images.map((image, index) => ({
      path: imagePaths[index],
      bytes: image.bufferView === undefined ? contentOf(image, `images[${index}]`) : undefined,
    })),
  };
}
