// `rigreel events`: its flags.
import type { LoadOptions } from "rigreel";
import { parseArguments, refuseTogether } from "../arguments.js";
import { BATCH_FLAGS, parseBatch } from "../batch/flags.js";
import { runBatch } from "../batch/run.js";
import { LOAD_FLAGS, parseFps, parseLoadFlags, parseRange, RANGE_FLAGS, type TimeRange } from "../scene-flags.js";
import type { ClipChoice } from "../selection.js";
import { UsageError } from "../terminal.js";

const FORMATS = ["csv", "jsonl"] as const;

export interface EventSettings extends ClipChoice, TimeRange {
  command: "events";
  load: LoadOptions;
  nodes: string[];
  lifetimes: boolean;
  fps: number | undefined;
  format: (typeof FORMATS)[number];
  toTerminal: boolean;
}

const FLAGS = {
  ...LOAD_FLAGS,
  ...RANGE_FLAGS,
  ...BATCH_FLAGS,
  clip: { type: "string" },
  "all-clips": { type: "boolean" },
  nodes: { type: "string", multiple: true },
  space: { type: "string" },
  lifetimes: { type: "boolean" },
  fps: { type: "string" },
} as const;

export async function run(args: string[]): Promise<void> {
  const { values, paths } = parseArguments(args, FLAGS);
  refuseTogether(values, [["clip", "all-clips"]]);
  if (values.fps !== undefined && !values.lifetimes) {
    throw new UsageError("--fps is for the distances of --lifetimes. Events have their exact times.");
  }
  const batch = parseBatch(values, paths, FORMATS);
  await runBatch(batch, {
    command: "events",
    load: parseLoadFlags(values),
    ...parseRange(values),
    clip: values.clip,
    allClips: !!values["all-clips"],
    nodes: values.nodes ?? [],
    lifetimes: !!values.lifetimes,
    fps: parseFps(values.fps),
    format: batch.format,
    toTerminal: batch.toTerminal,
  });
}
