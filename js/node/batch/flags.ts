// The flags of every command that turns many inputs into outputs, checked before any file is read.
import { availableParallelism } from "node:os";
import { extname } from "node:path";
import { optionalNumber, parseChoice, type Values } from "../arguments.js";
import { hasSceneExtension, statusOf } from "../inputs.js";
import { isProjectFolderName } from "../resources.js";
import { quote, UsageError } from "../terminal.js";

/** Each job holds a scene in memory, and beyond this many the disk is usually what limits a run. */
const MOST_DEFAULT_JOBS = 8;
/** What people might hope to get by naming an output after it. */
const OTHER_FORMAT =
  /\.(csv|jsonl?|np[yz]|xlsx?|ods|parquet|feather|arrow|h5|hdf5?|mat|pkl|pickle|pt|sqlite|c3d|trc|obj|ply|stl|dae|abc|usd[acz]?|blend|zip|gz|mp4|png)$/i;

export const BATCH_FLAGS = {
  format: { type: "string" },
  out: { type: "string", short: "o" },
  "skip-existing": { type: "boolean" },
  jobs: { type: "string", short: "j" },
  shard: { type: "string" },
} as const;

export interface Shard {
  /** From 1. */
  part: number;
  count: number;
}

export interface Batch<Format extends string = string> {
  paths: string[];
  /** Scenes that are read beside each input, such as the character of --onto. */
  helpers: string[];
  /** Also the extension of the outputs. */
  format: Format;
  /** Undefined for standard output. */
  out: string | undefined;
  toTerminal: boolean;
  skipExisting: boolean;
  jobs: number;
  shard: Shard;
}

export const extensionOf = (path: string): string => extname(path).slice(1).toLowerCase();

function parseShard(text: string): Shard {
  const [, part, count] = (/^(\d{1,9})\/(\d{1,9})$/.exec(text) ?? []).map(Number);
  if (!(part >= 1 && part <= count)) throw new UsageError(`--shard needs K/N with K from 1 to N, not ${quote(text)}`);
  return { part, count };
}

/** Refuses a file whose name would promise something that it does not hold. */
function checkOutputName(out: string, formats: readonly string[], formatIsGiven: boolean): void {
  if (/[\\/]$/.test(out) || (statusOf(out)?.isDirectory() && !isProjectFolderName(out))) return;
  const endings = `End it in ${formats.map((format) => `.${format}`).join(" or ")}`;
  if (["glb", "gltf", "bvh"].includes(extensionOf(out))) {
    throw new UsageError(
      `--out ${quote(out)} names a 3D file, which "rigreel convert" writes. ${endings} for a table.`,
    );
  }
  // As in "--out *.fbx", where the shell makes the first input the flag's value.
  if (hasSceneExtension(out)) {
    throw new UsageError(`--out ${quote(out)} is named like an input, and an input is never overwritten. ${endings}.`);
  }
  if (!formatIsGiven && OTHER_FORMAT.test(out)) {
    throw new UsageError(`--out ${quote(out)} would hold ${formats[0].toUpperCase()}. ${endings}, or give --format.`);
  }
}

/** The first of `formats` is the default. */
export function parseBatch<Format extends string>(
  values: Values<typeof BATCH_FLAGS>,
  paths: string[],
  formats: readonly Format[],
): Batch<Format> {
  if (values.out === "") throw new UsageError("--out needs a value");
  const out = values.out === "-" || values.out === "/dev/stdout" ? undefined : values.out;
  const implied = formats.find((format) => format === extensionOf(out ?? ""));
  if (out !== undefined && !implied) checkOutputName(out, formats, values.format !== undefined);
  const format = parseChoice("--format", values.format ?? implied ?? formats[0], formats);
  if (implied && implied !== format) throw new UsageError(`--format is ${format}, but --out ends in .${implied}`);
  if (values["skip-existing"] && out === undefined) throw new UsageError("--skip-existing needs --out");
  const isCount = (jobs: number): boolean => Number.isInteger(jobs) && jobs > 0;
  return {
    paths,
    helpers: [],
    format,
    out,
    toTerminal: out === undefined && !!process.stdout.isTTY,
    skipExisting: !!values["skip-existing"],
    jobs:
      optionalNumber("--jobs", values.jobs, "a whole number above 0", isCount) ??
      Math.min(availableParallelism(), MOST_DEFAULT_JOBS),
    shard: parseShard(values.shard ?? "1/1"),
  };
}
