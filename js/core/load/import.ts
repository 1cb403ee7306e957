// Runs an import from the first byte to plain data, answering the reader's questions between its steps.
import { checkFinite, checkType, show } from "../checks.js";
import type { EncodedDescription } from "../description/encode.js";
import type { LoadOptions, Source, StringKeyRequest } from "../types.js";
import type { ImportedMesh, ImportedScene } from "./imported.js";
import { Importer, toBytes } from "./importer.js";

// How long an import runs before it lets timers, input and an abort through.
const SLICE_MILLISECONDS = 25;

/** The animation block. `write` works only during the call that is given it. */
export interface BlockSource {
  size: number;
  write(memory: Uint8Array, address: number): void;
}

export interface Receiver<Result> {
  mesh(mesh: ImportedMesh): void;
  scene(scene: ImportedScene, block: BlockSource): Result;
}

/** A worker's answers have to come from the page, so here they may be promises. */
export interface ImportOptions extends Omit<LoadOptions, "resolveStringKeys"> {
  resolveStringKeys?(request: StringKeyRequest): unknown;
}

export function checkOptions(options: LoadOptions): void {
  checkType("options", options, "object");
  const { space = "gltf", span = "declared", metersPerUnit, signal } = options;
  if (space !== "gltf" && space !== "source")
    throw new RangeError(`space must be "gltf" or "source", got ${show(space)}`);
  if (span !== "declared" && span !== "keys")
    throw new RangeError(`span must be "declared" or "keys", got ${show(span)}`);
  if (metersPerUnit !== undefined) {
    checkFinite("metersPerUnit", metersPerUnit);
    if (metersPerUnit <= 0) throw new RangeError(`metersPerUnit must be above 0, got ${metersPerUnit}`);
  }
  if (signal !== undefined) checkType("signal.throwIfAborted", signal?.throwIfAborted, "function");
  for (const name of ["onProgress", "resolveResource", "resolveStringKeys"] as const) {
    if (options[name] !== undefined) checkType(name, options[name], "function");
  }
  for (const name of ["motionOnly", "includeHiddenLayers"] as const) {
    if (options[name] !== undefined) checkType(name, options[name], "boolean");
  }
}

// A timer would be slowed to 4 ms, and to a second in a background tab.
function nextTask(): Promise<unknown> {
  return new Promise((resolve) => {
    if (typeof setImmediate === "function") return void setImmediate(resolve);
    // Cloudflare Workers have neither.
    if (typeof MessageChannel !== "function") return void setTimeout(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}

/** Settles as `promise` does, or rejects as soon as the signal aborts. */
export function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Resolves to what is to be done with the importer once every answer is in. */
type Answer = Promise<(importer: Importer) => void>;

async function askResource({ ticket, path }: { ticket: number; path: string }, options: ImportOptions): Answer {
  const answer = await options.resolveResource?.(path);
  return (importer) => {
    if (answer === undefined || answer === null) return;
    const bytes = toBytes(`resolveResource(${show(path)}) must give a Uint8Array or undefined`, answer);
    importer.wasm.importAnswerResource(importer.address, ticket, importer.keep(bytes), bytes.length);
  };
}

async function askStrings(
  { ticket, ...request }: StringKeyRequest & { ticket: number },
  options: ImportOptions,
): Answer {
  const answer = await options.resolveStringKeys?.(request);
  return (importer) => {
    if (answer === undefined || answer === null) return;
    // The reader refuses a wrong number of strings, and names the track.
    const texts: string[] = Array.isArray(answer) && answer.every((text) => typeof text === "string") ? answer : [];
    importer.call((wasm, self) => wasm.importAnswerStrings(self, ticket, texts.length));
    const encoder = new TextEncoder();
    texts.forEach((text, index) => {
      const bytes = encoder.encode(text);
      importer.wasm.importAnswerString(importer.address, ticket, index, importer.keep(bytes), bytes.length);
    });
  };
}

function blockSource(importer: Importer, { size, pieces }: { size: number; pieces: Uint32Array }): BlockSource {
  return {
    size,
    write(memory, address) {
      const { buffer } = importer.memory;
      for (let i = 0; i < pieces.length; i += 3) {
        memory.set(new Uint8Array(buffer, pieces[i], pieces[i + 1]), address + pieces[i + 2]);
      }
    },
  };
}

async function runSteps<Result>(
  importer: Importer,
  options: ImportOptions,
  receiver: Receiver<Result>,
): Promise<Result> {
  const { signal, onProgress } = options;
  let sliceStart = performance.now();
  let reported = 0;
  onProgress?.(0);
  for (;;) {
    signal?.throwIfAborted();
    importer.call((wasm, self) => wasm.importStep(self));
    const output = importer.output();
    if (output[0][0] === "scene") {
      const scene = output[0][1] as ImportedScene;
      const block = blockSource(importer, output[1][1] as never);
      importer.spendMemory(block.size + scene.pose.size);
      onProgress?.(1);
      signal?.throwIfAborted();
      return receiver.scene(scene, block);
    }
    const answers: Answer[] = [];
    let fraction = 0;
    for (const [key, value] of output) {
      if (key === "mesh") receiver.mesh(value as ImportedMesh);
      else if (key === "resource") answers.push(askResource(value as never, options));
      else if (key === "strings") answers.push(askStrings(value as never, options));
      else fraction = Math.min(value as number, 1) * 0.97;
    }
    if (answers.length > 0) for (const give of await unlessAborted(Promise.all(answers), signal)) give(importer);
    if (fraction > reported) {
      reported = fraction;
      onProgress?.(fraction);
    }
    if (performance.now() - sliceStart > SLICE_MILLISECONDS) {
      await nextTask();
      sliceStart = performance.now();
    }
  }
}

async function withImporter<Result>(
  module: WebAssembly.Module,
  options: ImportOptions,
  work: (importer: Importer) => Promise<Result>,
): Promise<Result> {
  options.signal?.throwIfAborted();
  const importer = new Importer(module, options as LoadOptions);
  try {
    if (options.limits !== undefined) importer.lowerLimits(options.limits);
    return await work(importer);
  } finally {
    importer.close();
  }
}

export function withFile<Result>(
  module: WebAssembly.Module,
  source: Source,
  options: ImportOptions,
  work: (importer: Importer) => Result | Promise<Result>,
): Promise<Result> {
  return withImporter(module, options, async (importer) => {
    const reading = importer.read(source, options.signal);
    if (reading) await reading;
    return work(importer);
  });
}

export function importFile<Result>(
  module: WebAssembly.Module,
  source: Source,
  options: ImportOptions,
  receiver: Receiver<Result>,
): Promise<Result> {
  return withFile(module, source, options, (importer) => runSteps(importer, options, receiver));
}

export function importDescription<Result>(
  module: WebAssembly.Module,
  description: EncodedDescription,
  options: ImportOptions,
  receiver: Receiver<Result>,
): Promise<Result> {
  return withImporter(module, options, (importer) => {
    importer.describe(description);
    return runSteps(importer, options, receiver);
  });
}
