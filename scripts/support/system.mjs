// Paths, and running other programs.
import { spawnSync } from "node:child_process";
import { accessSync, constants, existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const dist = join(root, "dist");
export const cache =
  process.env.RIGREEL_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "rigreel");

/** A failure whose message says all that the user needs, so it is shown without a stack. */
export class BuildError extends Error {}

/** Progress goes to stderr, which keeps the output of `npm pack --json` clean. @param {string} message */
export function say(message) {
  console.error(`rigreel: ${message}`);
}

/** Runs a script's body and turns a BuildError into a message and an exit code. @param {() => unknown} body */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    if (!(error instanceof BuildError)) throw error;
    say(error.message);
    process.exitCode = 1;
  }
}

/** @param {string} name @returns {string | undefined} the program's path, if it is on PATH */
export function which(name) {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}

/** @typedef {{ cwd?: string, env?: NodeJS.ProcessEnv, input?: string, quiet?: boolean }} RunOptions */

/**
 * Runs a program to its end and throws if it fails. A quiet run returns its output, and shows it only on failure.
 * @param {string} command @param {string[]} args @param {RunOptions} [options] @returns {string}
 */
export function run(command, args, { cwd = root, env, input, quiet = false } = {}) {
  const result = spawnSync(command, args, {
    cwd,
    env: { ...process.env, ...env },
    input,
    stdio: quiet ? "pipe" : "inherit",
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  const output = (result.stdout ?? "") + (result.stderr ?? "");
  if (result.status === 0) return output;
  const cause = result.error?.message ?? result.signal ?? `exit code ${result.status}`;
  throw new BuildError(`${output}${[command, ...args.slice(0, 4)].join(" ")} failed (${cause})`);
}

/** @param {string} command @param {string[]} args @param {RunOptions} [options] @returns {string | undefined} */
export function tryRun(command, args, options) {
  try {
    return run(command, args, { ...options, quiet: true });
  } catch {
    return undefined;
  }
}

/** Runs a development dependency's program. @param {string} name @param {string[]} args @param {RunOptions} [options] */
export function runTool(name, args, options) {
  return run(join(root, "node_modules", ".bin", name), args, options);
}

/** @param {string} folder relative to the project @param {RegExp} pattern @returns {string[]} paths, sorted */
export function listFiles(folder, pattern) {
  if (!existsSync(join(root, folder))) return [];
  return readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => pattern.test(name))
    .map((name) => join(folder, name))
    .sort();
}

/**
 * Makes a folder appear whole or not at all, so that an interrupted or concurrent build cannot leave half of it.
 * @param {string} target
 * @param {(scratch: string) => string | Promise<string>} fill returns the folder, inside `scratch`, to keep
 */
export async function createFolder(target, fill) {
  mkdirSync(dirname(target), { recursive: true });
  const scratch = mkdtempSync(`${target}.partial-`);
  try {
    const filled = await fill(scratch);
    if (!existsSync(target)) renameSync(filled, target);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
