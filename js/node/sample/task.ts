// One input, from its bytes to its output. The same code runs on the main thread and in a worker.
import type { Scene } from "rigreel";
import { describeWarning, openScene } from "../open.js";
import { describeError } from "../terminal.js";
import { type Destination, writeWhole } from "./files.js";
import { Sampler } from "./sampler.js";
import type { OutputFormat, Settings } from "./settings.js";
import { surprises } from "./surprises.js";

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

/** Each piece is valid until the next is asked for. The first piece of a CSV is its header, and nothing more. */
type Encoder = (sampler: Sampler) => Iterable<Uint8Array>;

const ENCODERS: Record<OutputFormat, () => Promise<Encoder>> = {
  csv: async () => (await import("./csv.js")).encodeCsv,
  jsonl: async () => (await import("./jsonl.js")).encodeJsonLines,
  npz: async () => (await import("./npz.js")).encodeNpz,
};

export async function runTask(
  { input, destination, progress }: Task,
  settings: Settings,
  send: Send,
): Promise<Outcome> {
  const warnings: string[] = [];
  let scene: Scene | undefined;
  try {
    const encode = await ENCODERS[settings.format]();
    const motionOnly = !settings.vertices && settings.format !== "jsonl";
    scene = await openScene(input, { space: settings.space, motionOnly });
    // An FBX file's only resources are images, which were not looked for.
    warnings.push(...scene.warnings.filter(({ code }) => code !== "FBX_RESOURCE_MISSING").map(describeWarning));
    const sampler = new Sampler(input, scene, settings, progress);
    for (const surprise of surprises(sampler)) warnings.push(surprise);
    const pieces = encode(sampler);
    if (destination) await writeWhole(destination, pieces);
    else for (const piece of pieces) await send(piece);
    return { warnings };
  } catch (error) {
    return { warnings, error: describeError(error) };
  } finally {
    scene?.dispose();
  }
}
