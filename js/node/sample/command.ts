// `rigreel sample`: its flags.
import { parseArguments, parseNumber, refuseTogether } from "../arguments.js";
import { BATCH_FLAGS, parseBatch } from "../batch/flags.js";
import { runBatch } from "../batch/run.js";
import { checkExists } from "../inputs.js";
import { parseTableFlags, TABLE_FLAGS, type TableSettings } from "../scene-flags.js";
import { UsageError } from "../terminal.js";

const FORMATS = ["csv", "jsonl", "npz"] as const;

export interface SampleSettings extends TableSettings {
  command: "sample";
  times: number[] | undefined;
  uniform: boolean;
  skeleton: "joints" | "humanoid" | undefined;
  drawn: boolean;
  onto: string | undefined;
  inPlace: boolean;
  local: boolean;
  vertices: boolean;
  velocities: boolean;
  rig: boolean;
  format: (typeof FORMATS)[number];
  toTerminal: boolean;
}

const FLAGS = {
  ...TABLE_FLAGS,
  ...BATCH_FLAGS,
  times: { type: "string" },
  uniform: { type: "boolean" },
  joints: { type: "boolean" },
  humanoid: { type: "boolean" },
  drawn: { type: "boolean" },
  onto: { type: "string" },
  "in-place": { type: "boolean" },
  local: { type: "boolean" },
  vertices: { type: "boolean" },
  velocities: { type: "boolean" },
  rig: { type: "boolean" },
} as const;

function checkFormat({ format, toTerminal, vertices, local, velocities, rig, drawn }: SampleSettings): void {
  if (format === "npz" && toTerminal) throw new UsageError("NPZ is binary: give --out or redirect the output");
  if (format === "npz" && drawn)
    throw new UsageError('--drawn leaves out rows of a table. An NPZ has "drawn" as a mask.');
  if (format !== "npz" && rig) throw new UsageError("--rig adds arrays to an NPZ. Use --format npz.");
  if (format === "csv" && vertices && (local || velocities)) {
    const flag = local ? "--local" : "--velocities";
    throw new UsageError(`${flag} has no effect on a CSV of vertices, which holds their world positions alone`);
  }
}

export async function run(args: string[]): Promise<void> {
  const { values, paths } = parseArguments(args, FLAGS);
  refuseTogether(values, [
    ["times", "fps"],
    ["times", "from"],
    ["times", "to"],
    ["times", "uniform"],
    ["humanoid", "joints"],
    ["humanoid", "nodes"],
  ]);
  const batch = parseBatch(values, paths, FORMATS);
  const settings: SampleSettings = {
    command: "sample",
    ...parseTableFlags(values),
    times: values.times?.split(",").map((time) => parseNumber("--times", time, "seconds between commas")),
    uniform: !!values.uniform,
    skeleton: (["joints", "humanoid"] as const).find((flag) => values[flag]),
    drawn: !!values.drawn,
    onto: values.onto,
    inPlace: !!values["in-place"],
    local: !!values.local,
    vertices: !!values.vertices,
    velocities: !!values.velocities,
    rig: !!values.rig,
    format: batch.format,
    toTerminal: batch.toTerminal,
  };
  checkFormat(settings);
  const helpers = values.onto === undefined ? [] : [checkExists("--onto", values.onto)];
  await runBatch({ ...batch, helpers }, settings);
}
