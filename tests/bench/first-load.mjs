// A fresh process that imports rigreel, loads one file and poses it. firstLoad() runs it and gives what it saw.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const script = fileURLToPath(import.meta.url);

/** The least of each figure over `rounds` processes. Memory is in MiB. */
export function firstLoad(path, rounds) {
  // Through a shell that forks, because a child's peak starts from its parent's size.
  const run = () => JSON.parse(execFileSync("sh", ["-c", '"$@"; exit $?', "sh", process.execPath, script, path]));
  const results = Array.from({ length: rounds }, run);
  return Object.fromEntries(
    Object.keys(results[0]).map((key) => [key, Math.min(...results.map((result) => result[key]))]),
  );
}

if (process.argv[1] === script) {
  const peak = () => process.resourceUsage().maxRSS / 1024;
  const emptyPeak = peak();
  const bytes = readFileSync(process.argv[2]);
  const start = performance.now();
  const { load } = await import("rigreel");
  (await load(bytes)).createPose().sample(0, 0);
  console.log(JSON.stringify({ milliseconds: performance.now() - start, peak: peak(), growth: peak() - emptyPeak }));
}
