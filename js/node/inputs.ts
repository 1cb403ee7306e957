// Turns the paths of a command line into a list of scenes.
import { type Dirent, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { isProjectFolderName, isProjectModel } from "./resources.js";
import { describeError, report, UsageError } from "./terminal.js";

export interface Input {
  /** As it was given, or found under a folder that was given. */
  path: string;
  /** Its place in an output folder, with its own extension still on. */
  name: string;
}

const SEARCHED = ".fbx, .glb, .gltf, .vrm, .bvh, .raw3d or .demo3d file and no .demo3dx folder";

/** Of the formats that other scenes are converted to. */
export const isInterchangeFile = (path: string): boolean => /\.(glb|gltf|vrm|bvh)$/i.test(path);

/** Not ".zip", which opens when it is named but in a folder is as likely to be anything else. */
export const hasSceneExtension = (path: string): boolean =>
  /\.(fbx(\.gz)?|raw3d|demo3dx?)$/i.test(path) || isInterchangeFile(path);

export function stemOf(name: string): string {
  const unzipped = name.replace(/(?<=\.\w+)\.gz$/i, "");
  return unzipped.slice(0, unzipped.length - extname(unzipped).length);
}

/** Follows links; undefined for whatever cannot be reached. */
export function statusOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

const isSearched = (path: string): boolean => !isProjectFolderName(resolve(path)) && !!statusOf(path)?.isDirectory();

/** Why an entry of a folder cannot be read, if it might be a scene or hold one. */
function faultOf(entry: Dirent, path: string): string | undefined {
  const isScene = hasSceneExtension(entry.name);
  if (entry.isFile() && !isScene) return undefined;
  const status = statusOf(path);
  // Node reads a name as UTF-8, and cannot find it again by what is left of one that is not.
  if (!status && entry.name.includes("\ufffd")) return "its name is not UTF-8. Rename it, for instance with convmv.";
  return isScene && status && !status.isFile() && !status.isDirectory()
    ? "is a pipe or a device, not a file"
    : undefined;
}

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
      const fault = faultOf(entry, input.path);
      if (fault) report("error", `${input.path}: ${fault}`);
      else if (!entry.isFile() && isSearched(input.path)) yield* search(input.path, input.name, [...ancestors, real]);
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
    if (found.length === 0) report("error", `${path}: holds no ${SEARCHED}`);
    found.forEach(add);
  }
  return { inputs: [...byPath.values()], searched: folders.size > 0 };
}

/** For a path that every input needs, so that it fails once and not for each of them. */
export function checkExists(flag: string, path: string): string {
  if (!statusOf(path)) throw new Error(`${flag} ${path}: no such file or directory`);
  return path;
}
