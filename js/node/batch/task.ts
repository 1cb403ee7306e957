// One input, from its bytes to its output. The same code runs on the main thread and in a worker.
import type { Scene } from "rigreel";
import type { ConvertSettings } from "../convert/command.js";
import type { EventSettings } from "../events/command.js";
import { describeWarning } from "../open.js";
import type { SampleSettings } from "../sample/command.js";
import { describeError } from "../terminal.js";
import { type Destination, type Piece, writeWhole } from "./files.js";

/** What decides the bytes of one input's output. It is sent to other threads, so it is plain data. */
export type Settings = SampleSettings | EventSettings | ConvertSettings;

export interface Task {
  input: string;
  /** Undefined for standard output. */
  destination: Destination | undefined;
  /** Rises from 0 to 1; shared with the thread that shows it. */
  progress: Float32Array;
}

export interface Outcome {
  warnings: string[];
  error?: string;
}

/** Takes a piece of standard output. The bytes may be overwritten once the promise settles. */
export type Send = (bytes: Uint8Array) => Promise<void>;

/** What a command sees of its task. */
export class Job {
  readonly input: string;
  readonly destination: Destination | undefined;
  readonly warnings = new Set<string>();
  readonly #progress: Float32Array;
  readonly #scenes: Scene[] = [];
  #done = 0;

  constructor({ input, destination, progress }: Task) {
    this.input = input;
    this.destination = destination;
    this.#progress = progress;
  }

  /** Each text is told once, when the task ends. */
  warn(...warnings: readonly (string | { code: string; message: string })[]): void {
    for (const warning of warnings) this.warnings.add(typeof warning === "string" ? warning : describeWarning(warning));
  }

  /** The scene is disposed when the task ends. */
  keep(scene: Scene): Scene {
    this.#scenes.push(scene);
    return scene;
  }

  /** Adds a share of the whole output to the progress shown, which only the task's end makes 1. */
  advance(share: number): void {
    this.#done += share;
    this.#progress[0] = Math.min(this.#done, 0.999);
  }

  end(): void {
    for (const scene of this.#scenes) scene.dispose();
  }
}

/** Each piece is valid until the next is asked for. The first piece of a CSV is its header, and nothing more. */
async function produce(job: Job, settings: Settings): Promise<Iterable<Piece>> {
  if (settings.command === "sample") return (await import("../sample/produce.js")).produceSamples(job, settings);
  if (settings.command === "events") return (await import("../events/produce.js")).produceEvents(job, settings);
  return (await import("../convert/produce.js")).produceConversion(job, settings);
}

export async function runTask(task: Task, settings: Settings, send: Send): Promise<Outcome> {
  const job = new Job(task);
  try {
    const pieces = await produce(job, settings);
    if (task.destination) await writeWhole(task.destination, pieces);
    else for (const piece of pieces) await send(piece as Uint8Array);
    return { warnings: [...job.warnings] };
  } catch (error) {
    return { warnings: [...job.warnings], error: describeError(error) };
  } finally {
    job.end();
  }
}
