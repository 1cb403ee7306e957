// The command line, as whole processes run in turn. Run alone: node tests/bench/batch.mjs MOCAP-FIGURE.fbx
import { execFileSync } from "node:child_process";
import { copyFileSync, linkSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { load } from "rigreel";
import { costRatio } from "./measure.mjs";

const FILES = 200;
const FPS = 30;
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const SAMPLE = [here("../../dist/node/cli.js"), "sample"];
const PRINT_PEAK = "data:text/javascript,process.on('exit', () => console.log(process.resourceUsage().maxRSS))";

function milliseconds(args) {
  const start = performance.now();
  execFileSync(process.execPath, args, { stdio: ["ignore", "ignore", "inherit"] });
  return performance.now() - start;
}

// Through a shell that forks, because a child's peak starts from its parent's size.
function peakMegabytes(args) {
  const command = ["-c", '"$@"; exit $?', "sh", process.execPath, "--import", PRINT_PEAK, ...args];
  return (Number(execFileSync("sh", command)) * 1024) / 1e6;
}

/** The median for each command, with the commands taking turns. */
function medians(rounds, measure, commands) {
  const results = Array.from({ length: rounds }, () => commands.map((args) => measure(args)));
  return commands.map((_, i) => results.map((round) => round[i]).sort((a, b) => a - b)[rounds >> 1]);
}

/** Fails unless the peer's script did the same work: as many frames, and each joint in the same place. */
async function checkPeer(mocap, output) {
  const { names, frames } = JSON.parse(readFileSync(`${output}.json`, "utf8"));
  const theirs = new Float32Array(new Uint8Array(readFileSync(output)).buffer);
  const scene = await load(readFileSync(mocap), { space: "source" });
  const { times, worldTranslations } = scene.bake(0, { fps: FPS, nodes: names, channels: ["worldTranslations"] });
  scene.dispose();
  const size = worldTranslations.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const agrees = worldTranslations.every(
    (value, i) => Math.abs(value - theirs[10 * Math.floor(i / 3) + (i % 3)]) < size / 1000,
  );
  if (frames !== times.length || !agrees) throw new Error("the Three.js script computes other transforms");
}

export default async function measure({ mocap }) {
  const folder = mkdtempSync(join(tmpdir(), "rigreel-batch-"));
  const at = (...parts) => join(folder, ...parts);
  try {
    const single = medians(9, milliseconds, [
      [...SAMPLE, mocap, "--fps", `${FPS}`, "--out", at("one.npz")],
      [here("batch-three.mjs"), mocap, `${FPS}`, at("three.bin")],
    ]);
    await checkPeer(mocap, at("three.bin"));

    const csv = (fps) => [...SAMPLE, mocap, "--fps", `${fps}`, "--out", at("one.csv")];
    const memory = medians(3, peakMegabytes, [csv(10 * FPS), csv(FPS)]);

    mkdirSync(at("in"));
    copyFileSync(mocap, at("in", "0.fbx"));
    for (let i = 1; i < FILES; i++) linkSync(at("in", "0.fbx"), at("in", `${i}.fbx`));
    const batch = (jobs) => [...SAMPLE, at("in"), "--format", "npz", "--jobs", `${jobs}`, "--out", at("out")];
    const intoEmptyFolder = (args) => {
      rmSync(at("out"), { recursive: true, force: true });
      return milliseconds(args);
    };
    const jobs = medians(3, intoEmptyFolder, [batch(2), batch(1)]);

    return [
      costRatio("mocap-figure.fbx to NPZ, whole process", "Three.js script", ...single, "ms", 1 / 3),
      costRatio(`${FILES} files to NPZ with two jobs`, "one job", ...jobs, "ms", 0.65),
      costRatio(`Peak memory for CSV at ${10 * FPS} fps`, `${FPS} fps`, ...memory, "MB", 1.2),
    ];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

if (process.argv[1] && import.meta.url === pathToFileURL(process.argv[1]).href) {
  console.table(await measure({ mocap: process.argv[2] }));
}
