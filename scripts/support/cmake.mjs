// Configures and builds the CMake project, for WebAssembly or for this machine.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { cmakeArguments, ensureLibraries } from "./libraries.mjs";
import { FUZZ_PACKAGES, requirePackages } from "./packages.mjs";
import { root, run } from "./system.mjs";

/**
 * Configures build/<name>, from nothing if the settings have changed, since CMake cannot swap a compiler.
 * @param {string} name @param {Record<string, string>} settings @param {NodeJS.ProcessEnv} [env]
 * @returns {string} the build folder
 */
export function configure(name, settings, env) {
  const folder = join(root, "build", name);
  const stamp = join(folder, "settings.json");
  const args = ["-S", root, "-B", folder, ...cmakeArguments(settings)];
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === JSON.stringify(args)) return folder;
  rmSync(folder, { recursive: true, force: true });
  run("cmake", args, { env, quiet: true });
  writeFileSync(stamp, JSON.stringify(args));
  return folder;
}

/**
 * Shows the compiler's warnings and errors, and no progress.
 * @param {string} folder @param {{ env?: NodeJS.ProcessEnv, targets?: string[] }} [options]
 */
export function compile(folder, { env, targets = ["all"] } = {}) {
  const args = ["--build", folder, "--parallel", `${availableParallelism()}`, "--target", ...targets];
  const output = run("cmake", args, { env, quiet: true });
  if (output.includes("warning:")) console.error(output.replace(/^\[[\d/ %]+\] .*\n/gm, ""));
}

const SANITIZE =
  "-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -O1 -g -fno-omit-frame-pointer";

/** @param {string} name @param {Record<string, string>} compiler @param {Record<string, string>} [options] */
async function configureWithLibraries(name, compiler, options) {
  return configure(name, { ...compiler, ...(await ensureLibraries(compiler)).settings, ...options });
}

/** Configures the sanitized build of the library and tests/c. @returns {Promise<string>} the build folder */
export function configureNative() {
  return configureWithLibraries("native", { CMAKE_C_FLAGS: SANITIZE });
}

/** Builds each tests/fuzz/NAME_fuzz.c as the program NAME_fuzz. @returns {Promise<string>} the folder that holds them */
export async function buildFuzzers() {
  requirePackages(FUZZ_PACKAGES, { install: true });
  const compiler = { CMAKE_C_COMPILER: "clang", CMAKE_C_FLAGS: `${SANITIZE} -fsanitize=fuzzer-no-link` };
  const folder = await configureWithLibraries("fuzz", compiler, { RR_FUZZ: "ON" });
  compile(folder);
  return folder;
}
