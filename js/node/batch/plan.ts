// Decides where each input goes. Every shard makes the same plan for all the inputs, then keeps its own part.
import { realpathSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { findInputs, type Input, isInterchangeFile, statusOf, stemOf } from "../inputs.js";
import { isInside, isProjectModel } from "../resources.js";
import { quote, UsageError } from "../terminal.js";
import { type Batch, extensionOf, type Shard } from "./flags.js";

/** The formats in which several inputs make one table. */
const TABLES = ["csv", "jsonl"];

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
  const names = inputs.map(({ name }) => stemOf(name));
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
    // A glTF or BVH copy beside its original does not rename the original's output.
    const originals = group.filter((i) => !isInterchangeFile(inputs[i].name));
    for (const i of group) {
      if (originals.length === 1 && originals[0] === i) continue;
      const longer = join(dirname(names[i]), relative(folder, absolute[i]).replaceAll(":", "_"));
      names[i] = longer;
      for (let copy = 2; taken.has(key(names[i])); copy++) names[i] = `${longer}~${copy}`;
      taken.add(key(names[i]));
    }
  }
  return names;
}

function isFolder(out: string, several: boolean, format: string): boolean {
  const status = statusOf(out);
  if (status) return status.isDirectory();
  return out.endsWith("/") || out.endsWith(sep) || (several && extensionOf(out) !== format);
}

/** A search also finds what an earlier conversion wrote: in the output folder, or beside the inputs. */
function withoutOutputs(inputs: Input[], { paths, format }: Batch, out: string): Input[] {
  const outputs = new Set(
    inputs
      .flatMap(({ name }) => (extensionOf(name) === format ? [] : [stemOf(name), name]))
      .map((name) => resolve(out, `${name}.${format}`)),
  );
  const searchesOutput = paths.some((path) => isInside(out, path));
  return inputs.filter(
    ({ path }) =>
      extensionOf(path) !== format ||
      paths.includes(path) ||
      !(searchesOutput ? outputs.has(resolve(path)) : isInside(out, path)),
  );
}

/** Compares files and not names, since links and case give a file many. */
function protectInputs(inputs: string[], outputs: string[]): void {
  const identity = (path: string): string | undefined => {
    const status = statusOf(path);
    return status && `${status.dev}:${status.ino}`;
  };
  const guarded = new Set(inputs.map((path) => identity(isProjectModel(path) ? dirname(path) : path)));
  guarded.delete(undefined);
  const isGuarded = (path: string): boolean =>
    guarded.has(identity(path)) || (path !== dirname(path) && isGuarded(dirname(path)));
  const overwriting = outputs.find((output) => statusOf(output) && isGuarded(realpathSync(output)));
  if (overwriting) throw new UsageError(`${quote(overwriting)} is an input, and is never overwritten`);
}

export function plan(batch: Batch): Assignment[] {
  const { paths, helpers, out, format, shard } = batch;
  const found = findInputs(paths);
  const toFolder = out !== undefined && isFolder(out, found.searched || paths.length > 1, format);
  const inputs = toFolder ? withoutOutputs(found.inputs, batch, out) : found.inputs;
  if (!toFolder && inputs.length > 1 && (out !== undefined || !TABLES.includes(format))) {
    const file = out === undefined ? `one ${format.toUpperCase()} file` : `the file ${quote(out)}`;
    const advice = TABLES.includes(format) ? ", or leave it out and redirect standard output for one table" : "";
    throw new UsageError(`${inputs.length} inputs cannot share ${file}. Name a folder with --out${advice}.`);
  }
  const outputs = toFolder ? outputNames(inputs).map((name) => join(out, `${name}.${format}`)) : inputs.map(() => out);
  protectInputs(
    [...inputs.map(({ path }) => path), ...helpers],
    outputs.filter((output) => output !== undefined),
  );
  return inputs.flatMap((input, i) => (isInShard(input, shard) ? [{ input: input.path, output: outputs[i] }] : []));
}
