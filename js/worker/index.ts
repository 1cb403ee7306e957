import type { Scene } from "../core/api.js";
import { checkOptions, unlessAborted } from "../core/load/import.js";
import type { ImportedMesh } from "../core/load/imported.js";
import { isBlob, SOURCE_KINDS, toBytes } from "../core/load/importer.js";
import { assembleScene } from "../core/scene.js";
import type { LoadOptions, Source } from "../core/types.js";
import { wasmModule } from "../core/wasm-source.js";
// Through the main entry, so that the bundler keeps the core in one chunk.
import { RigreelError } from "../index.js";
import type { ToPage, ToWorker } from "./messages.js";

export interface WorkerLoadOptions extends LoadOptions {
  /** For a host that bundles or serves "rigreel/worker/thread" itself. The worker is ended after the load. */
  createWorker?(): Worker;
}

// Bundlers look for this very expression.
const startWorker = (): Worker => new Worker(new URL("./thread.js", import.meta.url), { type: "module" });

function converse(worker: Worker, module: WebAssembly.Module, source: Source, options: LoadOptions): Promise<Scene> {
  const { space, span, metersPerUnit, motionOnly, includeHiddenLayers, limits, resolveResource, resolveStringKeys } =
    options;
  const send = (message: ToWorker): void => worker.postMessage(message);
  const meshes: ImportedMesh[] = [];
  return new Promise((resolve, reject) => {
    const hear = async (message: ToPage): Promise<void> => {
      options.signal?.throwIfAborted();
      if (message.type === "progress") options.onProgress?.(message.fraction);
      if (message.type === "meshes") meshes.push(...message.meshes);
      if (message.type === "resource")
        send({ type: "answer", ticket: message.ticket, answer: await resolveResource?.(message.path) });
      if (message.type === "strings")
        send({ type: "answer", ticket: message.ticket, answer: resolveStringKeys?.(message.request) });
      if (message.type === "refusal") throw new RigreelError(message.code, message.message);
      if (message.type === "error") throw message.error;
      if (message.type !== "scene") return;
      const { scene, block } = message;
      resolve(
        assembleScene(module, scene, meshes, {
          size: block.length,
          write: (memory, address) => memory.set(block, address),
        }),
      );
    };
    worker.onmessage = ({ data }) => hear(data).catch(reject);
    worker.onerror = (event) => {
      event.preventDefault();
      const advice = 'Serve "rigreel/worker/thread", and start it with the createWorker option.';
      reject(
        new RigreelError(
          "WORKER_UNAVAILABLE",
          `the worker did not run (${event.message ?? "its script did not load"}). ${advice}`,
        ),
      );
    };
    const resolves = {
      resolvesResources: resolveResource !== undefined,
      resolvesStrings: resolveStringKeys !== undefined,
    };
    send({
      type: "load",
      module,
      source,
      options: { space, span, metersPerUnit, motionOnly, includeHiddenLayers, limits },
      ...resolves,
    });
  });
}

/**
 * Like load(), but the file is parsed in a Web Worker and the page stays responsive. The callbacks run on the page.
 * Bytes are copied to the worker; a Blob or File is not.
 */
export async function loadInWorker(source: Source, options: WorkerLoadOptions = {}): Promise<Scene> {
  checkOptions(options);
  const content = isBlob(source) ? source : toBytes(SOURCE_KINDS, source);
  const module = await unlessAborted(wasmModule(), options.signal);
  if (!options.createWorker && typeof Worker !== "function") {
    throw new RigreelError(
      "WORKER_UNAVAILABLE",
      "there are no Web Workers here: use load(), in a worker thread if need be",
    );
  }
  const worker = (options.createWorker ?? startWorker)();
  try {
    return await unlessAborted(converse(worker, module, content, options), options.signal);
  } finally {
    worker.terminate();
  }
}
