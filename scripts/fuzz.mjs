// `npm run fuzz [-- TARGET... --seconds N --jobs N]`: runs the libFuzzer targets, and prints how far each got.
import { spawn } from "node:child_process";
import { closeSync, copyFileSync, existsSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { buildFuzzers } from "./support/cmake.mjs";
import { BuildError, listFiles, main, root, run, say } from "./support/system.mjs";

/** The project's own files join the small seeds. @type {Record<string, string[]>} */
const SAMPLES = { fbx_binary: ["tests/fixtures/character-motion.fbx"] };
// Larger inputs are cut to this, since short ones run many times as often.
const MOST_BYTES = 16384;

/** @param {string} folder @param {string} target @param {string} seconds @returns {Promise<boolean>} whether it passed */
async function fuzz(folder, target, seconds) {
  const work = join(root, "build", "fuzzing", target);
  const [corpus, log] = [join(work, "corpus"), join(work, "log.txt")];
  mkdirSync(corpus, { recursive: true });
  for (const sample of SAMPLES[target] ?? []) copyFileSync(join(root, sample), join(corpus, basename(sample)));
  const seeds = join(root, "build", "seeds", target);
  const cases = join(root, "tests", "fuzz", "cases", target);
  const limits = [`-max_total_time=${seconds}`, `-max_len=${MOST_BYTES}`, "-timeout=20", "-malloc_limit_mb=512"];
  const options = [...limits, `-dict=${seeds}.dict`, `-artifact_prefix=${work}/`, "-print_final_stats=1"];
  say(`fuzzing ${target} for ${seconds} s`);
  const output = openSync(log, "w");
  const child = spawn(join(folder, `${target}_fuzz`), [...options, corpus, seeds, ...[cases].filter(existsSync)], {
    stdio: ["ignore", output, output],
  });
  const status = await new Promise((resolve) => child.on("close", resolve));
  closeSync(output);
  const text = readFileSync(log, "utf8");
  const runs = text.match(/number_of_executed_units: (\d+)/)?.[1];
  const edges = [...text.matchAll(/ cov: (\d+)/g)].at(-1)?.[1];
  console.log(`${target}: ${runs} runs, ${edges} edges, ${status === 0 ? "no fault" : `FAILED, see ${log}`}`);
  return status === 0;
}

await main(async () => {
  const { values, positionals } = parseArgs({
    options: { seconds: { type: "string", default: "600" }, jobs: { type: "string", default: "2" } },
    allowPositionals: true,
  });
  const targets = listFiles("tests/fuzz", /_fuzz\.c$/).map((file) => basename(file, "_fuzz.c"));
  const unknown = positionals.find((name) => !targets.includes(name));
  if (unknown) throw new BuildError(`"${unknown}" is not a target. The targets are ${targets.join(", ")}.`);
  if (![values.seconds, values.jobs].every((text) => /^[1-9]\d*$/.test(text))) {
    throw new BuildError("--seconds and --jobs take a whole number above 0");
  }
  const folder = await buildFuzzers();
  run(process.execPath, ["tests/fuzz/write-seeds.mjs"]);
  const queue = positionals.length > 0 ? positionals : targets;
  let passed = true;
  const work = async () => {
    for (let target = queue.shift(); target; target = queue.shift()) {
      if (!(await fuzz(folder, target, values.seconds))) passed = false;
    }
  };
  await Promise.all(Array.from({ length: Number(values.jobs) }, work));
  if (!passed) throw new BuildError("a fuzzer found a fault. Its input is beside the log.");
});
