// `npm run lint [-- PATH...]` checks the code, and `npm run format [-- PATH...]` rewrites it.
import { execFile } from "node:child_process";
import { availableParallelism } from "node:os";
import { relative, resolve, sep } from "node:path";
import { parseArgs, promisify } from "node:util";
import { configureNative } from "./support/cmake.mjs";
import { BuildError, listFiles, main, root, run, runTool } from "./support/system.mjs";

/** @param {string[]} files */
async function clangTidy(files) {
  if (files.length === 0) return;
  const folder = configureNative();
  // Lists files that are new since the last build.
  run("cmake", [folder], { quiet: true });
  const queue = [...files];
  let failed = false;
  const work = async () => {
    for (let file = queue.pop(); file; file = queue.pop()) {
      await promisify(execFile)("clang-tidy", ["--quiet", "-p", folder, file], { cwd: root, maxBuffer: 1 << 26 }).catch(
        (error) => {
          console.error(error.stdout || error.message);
          failed = true;
        },
      );
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (failed) throw new BuildError("clang-tidy found faults");
}

const { values, positionals } = parseArgs({ options: { write: { type: "boolean" } }, allowPositionals: true });
const paths = positionals.map((path) => relative(root, resolve(path))).filter(Boolean);
const cFiles = ["src", "tests", "scripts"]
  .flatMap((folder) => listFiles(folder, /\.[ch]$/))
  .filter((file) => paths.length === 0 || paths.some((path) => file === path || file.startsWith(path + sep)));

// Each linter runs even if an earlier one fails.
const biomeMode = values.write ? "--write" : "--error-on-warnings";
await main(() => runTool("biome", ["check", biomeMode, "--no-errors-on-unmatched", ...paths]));
if (cFiles.length > 0) {
  await main(() => run("clang-format", [...(values.write ? ["-i"] : ["--dry-run", "--Werror"]), ...cFiles]));
}
if (!values.write)
  await main(() => clangTidy(cFiles.filter((file) => file.endsWith(".c") && !file.startsWith("scripts"))));
