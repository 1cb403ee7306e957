// `rigreel convert`: its flags.
import type { LoadOptions } from "rigreel";
import { optionalNumber, parseArguments, refuseTogether } from "../arguments.js";
import { BATCH_FLAGS, parseBatch } from "../batch/flags.js";
import { runBatch } from "../batch/run.js";
import { checkExists, findInputs } from "../inputs.js";
import { LOAD_FLAGS, parseFps, parseLoadFlags, parseRange, RANGE_FLAGS, type TimeRange } from "../scene-flags.js";
import { UsageError } from "../terminal.js";

const FORMATS = ["glb", "gltf", "vrm", "bvh"] as const;

export interface ConvertSettings extends TimeRange {
  command: "convert";
  load: LoadOptions;
  imageFolders: string[];
  /** Files whose motions are put on each input. */
  add: string[];
  /** The character that each input's motions are put on. */
  onto: string | undefined;
  clips: string[];
  inPlace: boolean;
  tolerance: number | undefined;
  motionOnly: boolean;
  compress: boolean;
  extensions: boolean;
  cubic: boolean;
  fps: number | undefined;
  format: (typeof FORMATS)[number];
}

const FLAGS = {
  ...LOAD_FLAGS,
  ...RANGE_FLAGS,
  ...BATCH_FLAGS,
  images: { type: "string", multiple: true },
  add: { type: "string", multiple: true, list: true },
  onto: { type: "string" },
  clip: { type: "string", multiple: true },
  "in-place": { type: "boolean" },
  tolerance: { type: "string" },
  "motion-only": { type: "boolean" },
  compress: { type: "boolean" },
  "no-extensions": { type: "boolean" },
  "no-cubic": { type: "boolean" },
  fps: { type: "string" },
} as const;

const GLTF_FLAGS = ["images", "tolerance", "motion-only", "compress", "no-extensions", "no-cubic"] as const;

export async function run(args: string[]): Promise<void> {
  const { values, paths } = parseArguments(args, FLAGS);
  refuseTogether(values, [["add", "onto"]]);
  if (paths.length === 0 && values.add)
    throw new UsageError("name the character first: --add takes every file after it");
  if (values.out === undefined) throw new UsageError("give --out a file such as NAME.glb, or a folder");
  const batch = parseBatch(values, paths, FORMATS);
  const { format, out, toTerminal } = batch;
  const unused = format === "bvh" && GLTF_FLAGS.find((flag) => flag in values);
  if (unused) throw new UsageError(`--${unused} is for glTF, and has no effect on BVH`);
  if (format === "bvh" && (values.clip?.length ?? 0) > 1) throw new UsageError("a BVH file holds one clip");
  if (format !== "bvh" && values.fps !== undefined) {
    throw new UsageError("--fps is for BVH. glTF keys are fitted to an error, which --tolerance sets.");
  }
  if (format === "gltf" && out === undefined)
    throw new UsageError("a .gltf comes with other files, so it needs a path");
  if (toTerminal) throw new UsageError("give --out a path, or redirect the output");

  const settings: ConvertSettings = {
    command: "convert",
    load: parseLoadFlags(values),
    ...parseRange(values),
    tolerance: optionalNumber("--tolerance", values.tolerance, "metres above 0", (meters) => meters > 0),
    fps: parseFps(values.fps),
    imageFolders: (values.images ?? []).map((folder) => checkExists("--images", folder)),
    add: values.add ? findInputs(values.add).inputs.map(({ path }) => checkExists("--add", path)) : [],
    onto: values.onto === undefined ? undefined : checkExists("--onto", values.onto),
    clips: values.clip ?? [],
    inPlace: !!values["in-place"],
    motionOnly: !!values["motion-only"],
    compress: !!values.compress,
    extensions: !values["no-extensions"],
    cubic: !values["no-cubic"],
    format,
  };
  // The search has reported why some motions cannot be added, and no output should lack them.
  if (process.exitCode) return;
  await runBatch({ ...batch, helpers: settings.onto === undefined ? settings.add : [settings.onto] }, settings);
}
