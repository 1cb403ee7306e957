// Turns the paths of a command line into a list of scenes.
import { readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isProjectFolderName, isProjectModel } from "./resources.js";
import { describeError, report, UsageError } from "./terminal.js";

export interface Input {
  /** As it was given, or found under a folder that was given. */
  path: string;
  /** Its place in an output folder, with its own extension still on. */
  name: string;
}

export const hasSceneExtension = (path: string): boolean => /\.(fbx|raw3d|demo3dx?)$/i.test(path);

/** Follows links; undefined for whatever cannot be reached. */
export function statusOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

const isSearched = (path: string): boolean => !isProjectFolderName(resolve(path)) && !!statusOf(path)?.isDirectory();

/** In the order of the names' code units, which no locale or file system changes. */
function* search(folder: string, prefix: string, ancestors: string[]): Generator<Input> {
  try {
    const real = realpathSync(folder);
    if (ancestors.includes(real)) return;
    const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    for (const entry of entries) {
      // Among them are the "._NAME.fbx" companions that macOS leaves, which are no scenes.
      if (entry.name.startsWith(".")) continue;
      const input = { path: join(folder, entry.name), name: join(prefix, entry.name) };
      if (!entry.isFile() && isSearched(input.path)) yield* search(input.path, input.name, [...ancestors, real]);
      else if (hasSceneExtension(entry.name)) yield input;
    }
  } catch (error) {
    report("error", `${folder}: ${describeError(error)}`);
  }
}

/** Reports the folders that give nothing. A missing file stays in the list, and fails when it is opened. */
export function findInputs(paths: string[]): { inputs: Input[]; searched: boolean } {
  if (paths.length === 0) throw new UsageError("name at least one file or folder");
  const folders = new Set(paths.filter(isSearched));
  const byPath = new Map<string, Input>();
  const add = (input: Input): void => {
    if (!byPath.has(resolve(input.path))) byPath.set(resolve(input.path), input);
  };
  for (const path of paths) {
    if (!folders.has(path)) {
      add({ path, name: basename(resolve(isProjectModel(path) ? dirname(path) : path)) });
      continue;
    }
    const found = [...search(path, folders.size > 1 ? basename(resolve(path)) : "", [])];
    if (found.length === 0) report("error", `${path}: holds no .fbx, .raw3d or .demo3d file and no .demo3dx folder`);
    found.forEach(add);
  }
  return { inputs: [...byPath.values()], searched: folders.size > 0 };
}
