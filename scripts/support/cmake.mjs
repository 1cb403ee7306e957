// Configures and builds the CMake project, for WebAssembly or for this machine.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { FUZZ_PACKAGES, requirePackages } from "./packages.mjs";
import { root, run, which } from "./system.mjs";

/**
 * Configures build/<name>, from nothing if the settings have changed, since CMake cannot swap a compiler.
 * @param {string} name @param {Record<string, string>} settings @param {NodeJS.ProcessEnv} [env]
 * @returns {string} the build folder
 */
export function configure(name, settings, env) {
  const folder = join(root, "build", name);
  const stamp = join(folder, "settings.json");
  const args = ["-S", root, "-B", folder, ...(which("ninja") ? ["-G", "Ninja"] : [])];
  args.push(...Object.entries(settings).map(([key, value]) => `-D${key}=${value}`));
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === JSON.stringify(args)) return folder;
  rmSync(folder, { recursive: true, force: true });
  run("cmake", args, { env, quiet: true });
  writeFileSync(stamp, JSON.stringify(args));
  return folder;
}

/** Shows the compiler's warnings and errors, and no progress. @param {string} folder @param {NodeJS.ProcessEnv} [env] */
export function compile(folder, env) {
  const output = run("cmake", ["--build", folder, "--parallel", `${availableParallelism()}`], { env, quiet: true });
  if (output.includes("warning:")) console.error(output.replace(/^\[[\d/ %]+\] .*\n/gm, ""));
}

/** Configures the sanitized build of the library and tests/c. @returns {string} the build folder */
export function configureNative() {
  return configure("native", {});
}

/** Builds each tests/fuzz/NAME_fuzz.c as the program NAME_fuzz. @returns {string} the folder that holds them */
export function buildFuzzers() {
  requirePackages(FUZZ_PACKAGES, { install: true });
  const folder = configure("fuzz", { CMAKE_C_COMPILER: "clang", RR_FUZZ: "ON" });
  compile(folder);
  return folder;
}
