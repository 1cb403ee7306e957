// `rigreel sample`: its flags.
import type { LoadOptions } from "rigreel";
import { parseArguments, parseNumber, refuseTogether } from "../arguments.js";
import { BATCH_FLAGS, parseBatch } from "../batch/flags.js";
import { runBatch } from "../batch/run.js";
import { checkExists } from "../inputs.js";
import { LOAD_FLAGS, parseFps, parseLoadFlags, parseRange, RANGE_FLAGS, type TimeRange } from "../scene-flags.js";
import type { ClipChoice } from "../selection.js";
import { UsageError } from "../terminal.js";

const FORMATS = ["csv", "jsonl", "npz"] as const;

export interface SampleSettings extends ClipChoice, TimeRange {
  command: "sample";
  load: LoadOptions;
  fps: number | undefined;
  times: number[] | undefined;
  uniform: boolean;
  nodes: string[];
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
  ...LOAD_FLAGS,
  ...RANGE_FLAGS,
  ...BATCH_FLAGS,
  clip: { type: "string" },
  "all-clips": { type: "boolean" },
  fps: { type: "string" },
  times: { type: "string" },
  uniform: { type: "boolean" },
  nodes: { type: "string", multiple: true },
  joints: { type: "boolean" },
  humanoid: { type: "boolean" },
  drawn: { type: "boolean" },
  onto: { type: "string" },
  "in-place": { type: "boolean" },
  local: { type: "boolean" },
  space: { type: "string" },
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
    ["clip", "all-clips"],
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
    load: parseLoadFlags(values),
    ...parseRange(values),
    clip: values.clip,
    allClips: !!values["all-clips"],
    fps: parseFps(values.fps),
    times: values.times?.split(",").map((time) => parseNumber("--times", time, "seconds between commas")),
    uniform: !!values.uniform,
    nodes: values.nodes ?? [],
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
