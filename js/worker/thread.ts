// The worker's script. It runs one import and sends the plain result to the page.
import { allocating } from "../core/errors.js";
import { importFile } from "../core/load/import.js";
import type { ImportedMesh } from "../core/load/imported.js";
// Through the main entry, so that the bundler keeps the core in one chunk.
import { RigreelError } from "../index.js";
import type { Question, ToPage, ToWorker } from "./messages.js";

// Few enough that the page takes each message in well under a frame.
const MESHES_PER_MESSAGE = 100;

const waiting: ((answer: unknown) => void)[] = [];

function collectBuffers(value: unknown, buffers: Set<ArrayBuffer>): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) buffers.add(value.buffer as ArrayBuffer);
  else if (typeof value === "object" && value !== null)
    for (const item of Object.values(value)) collectBuffers(item, buffers);
  return buffers;
}

function send(message: ToPage): void {
  postMessage(message, { transfer: [...collectBuffers(message, new Set())] });
}

function ask<Answer>(question: Question): Promise<Answer> {
  return new Promise((resolve) =>
    send({ ...question, ticket: waiting.push(resolve as (answer: unknown) => void) - 1 }),
  );
}

async function run({
  module,
  source,
  options,
  resolvesResources,
  resolvesStrings,
}: ToWorker & { type: "load" }): Promise<void> {
  const meshes: ImportedMesh[] = [];
  const flush = (): void => send({ type: "meshes", meshes: meshes.splice(0) });
  await importFile(
    module,
    source,
    {
      ...options,
      onProgress: (fraction) => send({ type: "progress", fraction }),
      resolveResource: resolvesResources ? (path) => ask({ type: "resource", path }) : undefined,
      resolveStringKeys: resolvesStrings ? (request) => ask({ type: "strings", request }) : undefined,
    },
    {
      mesh(mesh) {
        if (meshes.push(mesh) === MESHES_PER_MESSAGE) flush();
      },
      scene(scene, source) {
        flush();
        const block = allocating(() => new Uint8Array(source.size));
        source.write(block, 0);
        send({ type: "scene", scene, block });
      },
    },
  );
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  if (data.type === "answer") return waiting[data.ticket](data.answer);
  run(data).catch((error) =>
    send(
      error instanceof RigreelError
        ? { type: "refusal", code: error.code, message: error.message }
        : { type: "error", error },
    ),
  );
});
