// `npm run lint [-- PATH...]` checks the code, and `npm run format [-- PATH...]` rewrites it.
import { execFile } from "node:child_process";
import { availableParallelism } from "node:os";
import { relative, resolve, sep } from "node:path";
import { parseArgs, promisify } from "node:util";
import { configureNative } from "./support/cmake.mjs";
import { ensureNodeModules, LINT_PACKAGES, requirePackages } from "./support/packages.mjs";
import { BuildError, listFiles, main, root, run, runTool, say, which } from "./support/system.mjs";

const LLVM_VERSION = 14;

/**
 * Each LLVM release formats and warns in its own way, so only the project's own release can fail the run.
 * @param {string} name @param {(tool: string) => unknown} lint
 */
function lintC(name, lint) {
  return main(async () => {
    requirePackages(LINT_PACKAGES);
    const tool = which(`${name}-${LLVM_VERSION}`) ?? name;
    try {
      await lint(tool);
    } catch (error) {
      if (run(tool, ["--version"], { quiet: true }).includes(`version ${LLVM_VERSION}.`)) throw error;
      say(`these findings are advice only, because ${name} is not version ${LLVM_VERSION}`);
    }
  });
}

/** @param {string} tool @param {string[]} files */
async function clangTidy(tool, files) {
  const folder = await configureNative();
  // Lists files that are new since the last build.
  run("cmake", [folder], { quiet: true });
  const queue = [...files];
  let failed = false;
  const work = async () => {
    for (let file = queue.pop(); file; file = queue.pop()) {
      await promisify(execFile)(tool, ["--quiet", "-p", folder, file], { cwd: root, maxBuffer: 1 << 26 }).catch(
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
await main(() => {
  ensureNodeModules();
  runTool("biome", ["check", values.write ? "--write" : "--error-on-warnings", "--no-errors-on-unmatched", ...paths]);
});
if (cFiles.length > 0) {
  await lintC("clang-format", (tool) => run(tool, [...(values.write ? ["-i"] : ["--dry-run", "--Werror"]), ...cFiles]));
}
// Only the native build lists compile commands, and scripts/wasm is no part of it.
const units = cFiles.filter((file) => file.endsWith(".c") && !file.startsWith("scripts"));
if (units.length > 0 && !values.write) await lintC("clang-tidy", (tool) => clangTidy(tool, units));
