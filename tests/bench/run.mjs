// npm run bench -- [FILE.fbx...] [--only GROUP]... [--runs N]
// Prints one table. Each group runs in a process of its own, so that none warms up or burdens another.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { cpus } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const here = fileURLToPath(new URL(".", import.meta.url));
const root = join(here, "../..");
const shared = join(root, "../shared");
const scratch = join(root, "build/bench");
const mocap = join(shared, "bench/mocap-figure.fbx");
const STANDARD_FILES = [
  join(root, "examples/assets/character.fbx"),
  join(shared, "conformance/fbx/files/maya_kenney_character_7700_binary.fbx"),
  join(shared, "conformance/fbx/files/blender_293_barbarian_7400_binary.fbx"),
  mocap,
];
const GROUPS = [
  "characters",
  "mixing",
  "frame",
  "warehouse",
  "scaling",
  "footprint",
  "playback",
  "retarget",
  "gltf",
  "bvh",
  "events",
  "batch",
  "chromium",
  "responsive",
  "babylon",
];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string", multiple: true }, runs: { type: "string", default: "1" } },
});
const groups = values.only ?? (positionals.length > 0 ? ["characters", "mixing", "frame"] : GROUPS);
const unknown = groups.find((group) => !GROUPS.includes(group));
if (unknown) throw new Error(`"${unknown}" is not a group. The groups are ${GROUPS.join(", ")}.`);
const runs = Number(values.runs);
if (!(Number.isInteger(runs) && runs > 0)) throw new Error(`--runs must be a whole number above 0, got ${values.runs}`);

// The generator is deterministic, so its files are kept.
function warehouse(scale) {
  const path = join(scratch, `warehouse-${scale}.raw3d`);
  const generator = join(root, "examples/assets/make-warehouse.mjs");
  if (!existsSync(path))
    execFileSync(process.execPath, [generator, path, "--scale", String(scale)], { stdio: ["ignore", 2, 2] });
  return path;
}

function runGroup(group) {
  const inputs = {
    scratch,
    files:
      positionals.length > 0
        ? positionals.map((path) => resolve(process.env.INIT_CWD ?? ".", path))
        : STANDARD_FILES.filter(existsSync),
    mocap: existsSync(mocap) ? mocap : STANDARD_FILES[0],
    warehouse: ["warehouse", "scaling", "playback", "responsive", "gltf", "events"].includes(group)
      ? warehouse(1)
      : undefined,
    largeWarehouse: group === "scaling" ? warehouse(10) : undefined,
  };
  const script = `import measure from ${JSON.stringify(new URL(`${group}.mjs`, import.meta.url))};
    console.log("\\n" + JSON.stringify(await measure(${JSON.stringify(inputs)})));`;
  const output = execFileSync(process.execPath, ["--expose-gc", "--input-type=module", "-e", script], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", 2],
  });
  return JSON.parse(output.trim().split("\n").at(-1));
}

/** Each row from the run in which it is the median, with the range of all runs. Of two in the middle, the lower counts. */
function medianRows(group) {
  const tables = Array.from({ length: runs }, () => runGroup(group));
  const result = ({ ratio, ours }) => ratio ?? ours;
  return tables[0].map((_, row) => {
    const sorted = tables.map((table) => table[row]).sort((a, b) => result(a) - result(b));
    return { ...sorted[(runs - 1) >> 1], range: runs > 1 ? [sorted[0], sorted.at(-1)].map(result) : [] };
  });
}

const digits = (value) => String(Number(value.toPrecision(3)));
const amount = (value, unit) => (typeof value === "number" ? `${digits(value)} ${unit}` : "");

function format({ work, peer = "", ours, theirs, unit, ratio, target, met, range }) {
  const verdict = target ? `${target}: ${met ? "met" : "MISSED"}` : "";
  const amounts = [amount(ours, unit), amount(theirs, unit), ratio ? digits(ratio) : ""];
  return `| ${[work, peer, ...amounts, range.map(digits).join(" to "), verdict].join(" | ")} |`;
}

mkdirSync(scratch, { recursive: true });
console.log(`Node ${process.versions.node}, ${cpus().length} cores of ${cpus()[0].model}\n`);
console.log("| Work | Beside | rigreel | Peer | Ratio | Range | Target |\n|---|---|--:|--:|--:|--:|---|");
for (const group of groups) {
  try {
    for (const row of medianRows(group)) console.log(format(row));
  } catch {
    console.error(`The group "${group}" failed.`);
    process.exitCode = 1;
  }
}
