// Reads an input into a scene, in a worker.
import { type Scene, setWasmSource } from "rigreel";
import { loadInWorker } from "rigreel/worker";
import { readEmbedded } from "./embedded.js";
import type { Input } from "./input.js";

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
  readonly loadSeconds: number;
}

export interface Progress {
  readonly signal: AbortSignal;
  /** Without a fraction, the step's length is unknown. */
  report(step: string, fraction?: number): void;
}

let workerAddress: Promise<string> | undefined;

async function startEngine(): Promise<string> {
  setWasmSource(new Uint8Array(await (await readEmbedded("wasm")).arrayBuffer()));
  return URL.createObjectURL(new Blob([await readEmbedded("worker")], { type: "text/javascript" }));
}

export async function readInput(input: Input, { signal, report }: Progress, motionOnly = false) {
  workerAddress ??= startEngine();
  const address = await workerAddress;
  const bytes = await input.read(signal, (fraction) => report(`Fetching ${input.name}`, fraction));
  const resources = new Map<string, Blob>();
  const start = performance.now();
  const scene = await loadInWorker(bytes, {
    signal,
    motionOnly,
    includeHiddenLayers: true,
    createWorker: () => new Worker(address),
    onProgress: (fraction) => report(`Reading ${input.name}`, fraction),
    async resolveResource(path) {
      const found = await input.find(path, signal);
      if (!found) return undefined;
      resources.set(path, found);
      return new Uint8Array(await found.arrayBuffer());
    },
  });
  const origin: Origin = { input, bytes, resources, loadSeconds: (performance.now() - start) / 1000 };
  return { name: input.name, scene, origin } satisfies Loaded;
}
