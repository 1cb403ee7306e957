// Reads an input into a scene, in a worker where one can run.
import { type LoadOptions, load, RigreelError, type Scene } from "rigreel";
import { loadInWorker } from "rigreel/worker";
import type { Input } from "./input.js";

export type Span = NonNullable<LoadOptions["span"]>;

export interface Loaded {
  readonly name: string;
  readonly scene: Scene;
  /** Undefined for a snapshot. */
  readonly origin: Origin | undefined;
}

export interface Origin {
  readonly input: Input;
  readonly bytes: Blob;
  /** The other files that it used, by the path that it asked for. */
  readonly resources: ReadonlyMap<string, Blob>;
  /** The paths that it asked for in vain. */
  readonly missing: readonly string[];
  readonly span: Span;
  readonly loadSeconds: number;
}

export type Step = "Fetching" | "Reading" | "Preparing" | "Saving";

export interface Progress {
  readonly signal: AbortSignal;
  /** Without a fraction, the step's length is unknown. */
  report(step: Step, name: string, fraction?: number): void;
}

/** Enough for the title of a saved page, which follows its first few tags. */
const HEAD_BYTES = 1024;

/** A larger file stays on the disk alone, since a copy would double what its load needs. */
const MOST_COPIED_BYTES = 256e6;

/** A file on disk cannot be read once it is written again, as by a new export or by saving over it. A copy can. */
async function lasting(file: Blob): Promise<Blob> {
  return file instanceof File && file.size <= MOST_COPIED_BYTES ? new Blob([await file.arrayBuffer()]) : file;
}

/** By its first bytes: a GLB's mark, or the brace that opens a .gltf. */
export async function isGltf(bytes: Blob): Promise<boolean> {
  return /^(glTF|\s*\{)/.test(await headOf(bytes));
}

function headOf(bytes: Blob): Promise<string> {
  return bytes.slice(0, HEAD_BYTES).text();
}

async function loadScene(bytes: Blob, options: LoadOptions): Promise<Scene> {
  if (/^\s*<!doctype html>.*<title>rigreel<\/title>/is.test(await headOf(bytes))) {
    throw new Error("it is a saved page, which has a viewer of its own. Open it in the browser, like any web page");
  }
  if (await isGltf(bytes)) return (await import("./gltf.js")).loadGltf(bytes, options);
  return loadInWorker(bytes, options).catch((error) => {
    // A content security policy may forbid workers.
    if (error instanceof RigreelError && error.code === "WORKER_UNAVAILABLE") return load(bytes, options);
    throw error;
  });
}

export async function readInput(input: Input, { signal, report }: Progress, span: Span = "declared") {
  report("Fetching", input.name);
  const bytes = await lasting(await input.read(signal, (fraction) => report("Fetching", input.name, fraction)));
  report("Reading", input.name);
  const resources = new Map<string, Blob>();
  // Several paths may lead to one file, which a saved page then holds once.
  const copies = new Map<Blob, Promise<Blob>>();
  const missing: string[] = [];
  const start = performance.now();
  const scene = await loadScene(bytes, {
    signal,
    span,
    includeHiddenLayers: true,
    onProgress: (fraction) => report("Reading", input.name, fraction),
    async resolveResource(path) {
      const found = await input.find(path, signal);
      if (!found) {
        missing.push(path);
        return undefined;
      }
      const copy = copies.get(found) ?? lasting(found);
      copies.set(found, copy);
      resources.set(path, await copy);
      return new Uint8Array(await (await copy).arrayBuffer());
    },
  });
  const origin: Origin = { input, bytes, resources, missing, span, loadSeconds: (performance.now() - start) / 1000 };
  return { name: input.name, scene, origin } satisfies Loaded;
}

/** The same file and images again, with nothing fetched twice. */
export function inputAgain({ input, bytes, resources }: Origin): Input {
  return {
    name: input.name,
    read: async () => bytes,
    find: async (path, signal) => resources.get(path) ?? input.find(path, signal),
  };
}
