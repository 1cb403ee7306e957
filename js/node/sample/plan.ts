// Decides where each input goes. Every shard makes the same plan for all the inputs, then keeps its own part.
import { realpathSync } from "node:fs";
import { dirname, extname, join, relative, resolve, sep } from "node:path";
import { findInputs, hasSceneExtension, type Input, statusOf } from "../inputs.js";
import { isInside, isProjectModel } from "../resources.js";
import { quote, UsageError } from "../terminal.js";
import { type Batch, formatOfPath, type OutputFormat, type Shard } from "./settings.js";

export interface Assignment {
  input: string;
  /** Undefined for standard output. */
  output: string | undefined;
}

/** FNV-1a of the name alone, so that an input keeps its shard when others come and go. */
function isInShard({ name }: Input, { part, count }: Shard): boolean {
  let hash = 0x811c9dc5;
  for (const byte of Buffer.from(name.normalize().replaceAll(sep, "/"))) hash = Math.imul(hash ^ byte, 0x01000193);
  // FNV's low bits alone follow simple patterns in numbered names.
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return ((hash ^ (hash >>> 13)) >>> 0) % count === part - 1;
}

function commonFolder(paths: string[]): string {
  let folder = dirname(paths[0]);
  for (const path of paths) {
    while (!isInside(folder, dirname(path)) && folder !== dirname(folder)) folder = dirname(folder);
  }
  return folder;
}

/** A name for each input, without an extension; no two are equal even where the file system ignores case. */
function outputNames(inputs: Input[]): string[] {
  const key = (name: string): string => name.normalize().toLowerCase();
  const names = inputs.map(({ name }) => name.slice(0, name.length - extname(name).length));
  const groups = new Map<string, number[]>();
  names.forEach((name, i) => {
    if (!groups.get(key(name))?.push(i)) groups.set(key(name), [i]);
  });
  const taken = new Set(groups.keys());
  const absolute = inputs.map(({ path }) => resolve(path));
  // Sorted, so that the order of the arguments changes no name.
  const byPath = (a: number, b: number): number => (absolute[a] < absolute[b] ? -1 : 1);
  const clashes = [...groups.values()].filter((group) => group.length > 1).map((group) => group.sort(byPath));
  for (const group of clashes.sort((a, b) => byPath(a[0], b[0]))) {
    const folder = commonFolder(group.map((i) => absolute[i]));
    for (const i of group) {
      const longer = join(dirname(names[i]), relative(folder, absolute[i]).replaceAll(":", "_"));
      names[i] = longer;
      for (let copy = 2; taken.has(key(names[i])); copy++) names[i] = `${longer}~${copy}`;
      taken.add(key(names[i]));
    }
  }
  return names;
}

function chooseOutputs(inputs: Input[], several: boolean, out: string, format: OutputFormat): string[] {
  const status = statusOf(out);
  if (status ? status.isDirectory() : out.endsWith("/") || out.endsWith(sep) || (several && !formatOfPath(out))) {
    return outputNames(inputs).map((name) => join(out, `${name}.${format}`));
  }
  if (inputs.length > 1) {
    const advice = format === "npz" ? "" : ", or leave --out out and redirect standard output for one table";
    throw new UsageError(`${inputs.length} inputs cannot share the file ${quote(out)}. Name a folder${advice}.`);
  }
  return inputs.map(() => out);
}

/** Compares files and not names, since links and case give a file many. */
function protectInputs(inputs: Input[], outputs: string[]): void {
  const identity = (path: string): string | undefined => {
    const status = statusOf(path);
    return status && `${status.dev}:${status.ino}`;
  };
  const guarded = new Set(inputs.map(({ path }) => identity(isProjectModel(path) ? dirname(path) : path)));
  guarded.delete(undefined);
  const isGuarded = (path: string): boolean =>
    guarded.has(identity(path)) || (path !== dirname(path) && isGuarded(dirname(path)));
  const overwriting = outputs.find((output) => statusOf(output) && isGuarded(realpathSync(output)));
  if (overwriting) throw new UsageError(`${quote(overwriting)} is an input, and is never overwritten`);
}

export function plan({ paths, out, shard }: Batch, format: OutputFormat): Assignment[] {
  // As in "--out *.fbx", where the shell makes the first input the flag's value.
  if (out !== undefined && hasSceneExtension(out)) {
    throw new UsageError(`--out ${quote(out)} is named like an input, and an input is never overwritten`);
  }
  const { inputs, searched } = findInputs(paths);
  if (out === undefined && format === "npz" && inputs.length > 1) {
    throw new UsageError(`${inputs.length} inputs cannot share one NPZ file. Name a folder with --out.`);
  }
  const outputs = out === undefined ? [] : chooseOutputs(inputs, searched || paths.length > 1, out, format);
  protectInputs(inputs, outputs);
  return inputs.flatMap((input, i) => (isInShard(input, shard) ? [{ input: input.path, output: outputs[i] }] : []));
}
