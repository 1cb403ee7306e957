// The flags of `rigreel sample`, checked before any file is read.
import { availableParallelism } from "node:os";
import { extname } from "node:path";
import type { Space } from "rigreel";
import { parseArguments, parseChoice, parseNumber } from "../arguments.js";
import { quote, UsageError } from "../terminal.js";

const FORMATS = ["csv", "jsonl", "npz"] as const;
const MOST_DEFAULT_JOBS = 8;

export type OutputFormat = (typeof FORMATS)[number];

/** What decides the bytes of one input's output. */
export interface Settings {
  clip: string | undefined;
  allClips: boolean;
  fps: number | undefined;
  times: number[] | undefined;
  from: number | undefined;
  to: number | undefined;
  nodes: string[];
  local: boolean;
  space: Space;
  vertices: boolean;
  format: OutputFormat;
  toTerminal: boolean;
}

export interface Shard {
  /** From 1. */
  part: number;
  count: number;
}

export interface Batch {
  paths: string[];
  /** Undefined for standard output. */
  out: string | undefined;
  skipExisting: boolean;
  jobs: number;
  shard: Shard;
}

const FLAGS = {
  clip: { type: "string" },
  "all-clips": { type: "boolean" },
  fps: { type: "string" },
  times: { type: "string" },
  from: { type: "string" },
  to: { type: "string" },
  nodes: { type: "string", multiple: true },
  local: { type: "boolean" },
  space: { type: "string" },
  vertices: { type: "boolean" },
  format: { type: "string" },
  out: { type: "string", short: "o" },
  "skip-existing": { type: "boolean" },
  jobs: { type: "string", short: "j" },
  shard: { type: "string" },
} as const;

const EXCLUSIVE = [
  ["clip", "all-clips"],
  ["times", "fps"],
  ["times", "from"],
  ["times", "to"],
] as const;

export const formatOfPath = (path: string): OutputFormat | undefined =>
  FORMATS.find((format) => extname(path).toLowerCase() === `.${format}`);

function parseShard(text: string): Shard {
  const [, part, count] = (/^(\d{1,9})\/(\d{1,9})$/.exec(text) ?? []).map(Number);
  if (!(part >= 1 && part <= count)) throw new UsageError(`--shard needs K/N with K from 1 to N, not ${quote(text)}`);
  return { part, count };
}

function chooseFormat(flag: string | undefined, out: string | undefined): OutputFormat {
  const implied = out === undefined ? undefined : formatOfPath(out);
  if (flag === undefined && /\.(json|npy)$/i.test(out ?? "")) {
    throw new UsageError(`--out ${quote(out ?? "")} would hold CSV. End it in .jsonl or .npz, or give --format.`);
  }
  const format = flag === undefined ? (implied ?? "csv") : parseChoice("--format", flag, FORMATS);
  if (implied && implied !== format) throw new UsageError(`--format is ${format}, but --out ends in .${implied}`);
  return format;
}

export function parseSampleArguments(args: string[]): { settings: Settings; batch: Batch } {
  const { values, paths } = parseArguments(args, FLAGS);
  for (const [a, b] of EXCLUSIVE) {
    if (a in values && b in values) throw new UsageError(`--${a} and --${b} cannot be used together`);
  }
  const number = (flag: "fps" | "from" | "to" | "jobs", expected: string, accepts?: (value: number) => boolean) => {
    const text = values[flag];
    return text === undefined ? undefined : parseNumber(`--${flag}`, text, expected, accepts);
  };
  if (values.out === "") throw new UsageError("--out needs a value");
  const out = values.out === "-" || values.out === "/dev/stdout" ? undefined : values.out;
  const settings: Settings = {
    clip: values.clip,
    allClips: !!values["all-clips"],
    fps: number("fps", "a number above 0", (fps) => fps > 0),
    times: values.times?.split(",").map((time) => parseNumber("--times", time, "seconds between commas")),
    from: number("from", "a time in seconds"),
    to: number("to", "a time in seconds"),
    nodes: values.nodes ?? [],
    local: !!values.local,
    space: parseChoice("--space", values.space ?? "gltf", ["gltf", "source"]),
    vertices: !!values.vertices,
    format: chooseFormat(values.format, out),
    toTerminal: out === undefined && !!process.stdout.isTTY,
  };
  const batch: Batch = {
    paths,
    out,
    skipExisting: !!values["skip-existing"],
    jobs:
      number("jobs", "a whole number above 0", (jobs) => Number.isInteger(jobs) && jobs > 0) ??
      Math.min(availableParallelism(), MOST_DEFAULT_JOBS),
    shard: parseShard(values.shard ?? "1/1"),
  };

  const { from = 0, to = Infinity, format } = settings;
  if (to < from) throw new UsageError(`--to ${to} is before --from ${from}`);
  if (batch.skipExisting && out === undefined) throw new UsageError("--skip-existing needs --out");
  if (format === "npz" && settings.toTerminal) throw new UsageError("NPZ is binary: give --out or redirect the output");
  if (format === "csv" && settings.vertices && settings.local) {
    throw new UsageError("--local has no effect on a CSV of vertices, which are in world space");
  }
  return { settings, batch };
}
