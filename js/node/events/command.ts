// `rigreel events`: its flags.
import { parseArguments } from "../arguments.js";
import { BATCH_FLAGS, parseBatch } from "../batch/flags.js";
import { runBatch } from "../batch/run.js";
import { parseTableFlags, TABLE_FLAGS, type TableSettings } from "../scene-flags.js";
import { UsageError } from "../terminal.js";

const FORMATS = ["csv", "jsonl"] as const;

export interface EventSettings extends TableSettings {
  command: "events";
  lifetimes: boolean;
  format: (typeof FORMATS)[number];
  toTerminal: boolean;
}

const FLAGS = {
  ...TABLE_FLAGS,
  ...BATCH_FLAGS,
  lifetimes: { type: "boolean" },
} as const;

export async function run(args: string[]): Promise<void> {
  const { values, paths } = parseArguments(args, FLAGS);
  if (values.fps !== undefined && !values.lifetimes) {
    throw new UsageError("--fps is for the distances of --lifetimes. Events have their exact times.");
  }
  const batch = parseBatch(values, paths, FORMATS);
  await runBatch(batch, {
    command: "events",
    ...parseTableFlags(values),
    lifetimes: !!values.lifetimes,
    format: batch.format,
    toTerminal: batch.toTerminal,
  });
}
