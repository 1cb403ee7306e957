// Tells the models among local files, and finds the files that they refer to.
import { isImageName, otherImageNames } from "../../js/images/names.js";
import { type Input, modelName, PROJECT_DOCUMENT } from "../../js/viewer/files/input.js";
import type { Origin } from "../../js/viewer/files/read.js";
import type { LocalFile } from "./dropped.js";

const MODEL = /\.(fbx|glb|gltf|vrm|bvh|raw3d|demo3d|demo3dx)(\.gz)?$/i;
/** One inside a folder is more often a spare copy of its textures than a model. */
export const DROPPED_ARCHIVE = /^[^/]+\.zip$/i;

export interface LocalModel extends Input, LocalFile {}

/** Exporters write either slash and any case, and macOS decomposes accents. */
function partsOf(path: string): string[] {
  return path
    .normalize()
    .toLowerCase()
    .split(/[\\/]/)
    .filter((part) => part !== "" && part !== ".");
}

function sharedStart(a: readonly string[], b: readonly string[]): number {
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared++;
  return shared;
}

/** Files by their names, since a model may ask for hundreds among thousands. */
type FileIndex = ReadonlyMap<string | undefined, readonly LocalFile[]>;

function indexFiles(files: readonly LocalFile[]): FileIndex {
  const index = new Map<string | undefined, LocalFile[]>();
  for (const file of files) {
    const name = partsOf(file.path).at(-1);
    if (!index.get(name)?.push(file)) index.set(name, [file]);
  }
  return index;
}

/** Of the files with that name: the one where the path leads, else the nearest, else the best match from the end. */
function findFile(files: FileIndex, folder: readonly string[], path: string): LocalFile | undefined {
  const wanted = partsOf(path);
  const backwards = wanted.toReversed();
  const place = [...folder];
  for (const part of wanted) part === ".." ? place.pop() : place.push(part);
  const ranked = (files.get(backwards[0]) ?? []).map((file) => {
    const parts = partsOf(file.path);
    const exact = parts.join("/") === place.join("/");
    return {
      file,
      rank: [+exact, sharedStart(parts, folder), sharedStart(parts.toReversed(), backwards), -parts.length],
    };
  });
  ranked.sort((a, b) => b.rank.map((value, at) => value - a.rank[at]).find(Boolean) ?? 0);
  return ranked[0]?.file;
}

/** Failing the name itself, an image may have been converted to another format. */
function findAnyFormat(files: FileIndex, folder: readonly string[], path: string): LocalFile | undefined {
  return [path, ...otherImageNames(path)].map((name) => findFile(files, folder, name)).find(Boolean);
}

function modelOf({ path, file }: LocalFile, files: readonly LocalFile[]): LocalModel {
  const folder = partsOf(path).slice(0, -1);
  // Every project has a meshes/v0.dat, and must not be given its neighbour's.
  const within = PROJECT_DOCUMENT.test(path)
    ? files.filter((each) => sharedStart(partsOf(each.path), folder) === folder.length)
    : files;
  let index: FileIndex | undefined;
  return {
    path,
    file,
    name: modelName(path),
    read: async () => file,
    async find(wanted) {
      index ??= indexFiles(within);
      return findAnyFormat(index, folder, wanted)?.file;
    },
  };
}

export function isImage({ path }: LocalFile): boolean {
  return isImageName(path) && !isSystemFile(path);
}

export function isModelName(path: string): boolean {
  return MODEL.test(path) && !isSystemFile(path);
}

/** macOS writes one beside each file on a foreign disk. */
function isSystemFile(path: string): boolean {
  return /(^|\/)\._/.test(path);
}

/** By its name, a whole scene and never a motion. */
export function isRecordingName({ path }: LocalFile): boolean {
  return /\.(raw3d|demo3dx?)$/i.test(path);
}

export function nameOf({ path }: LocalFile): { name: string } {
  return { name: path.slice(path.lastIndexOf("/") + 1) };
}

/** A lone file that is no image counts whatever its name, since the loader goes by content. */
export function modelsAmong(files: readonly LocalFile[]): LocalModel[] {
  const named = files.filter(({ path }) => isModelName(path) || DROPPED_ARCHIVE.test(path));
  const models = named.length === 0 && files.length === 1 && !isImage(files[0]) ? files : named;
  return models
    .map((model) => modelOf(model, files))
    .sort((a, b) => a.path.localeCompare(b.path, "en", { numeric: true }));
}

/** Which of the files answers each path that a model asked for, whether or not it has had an answer before. */
export function matchResources({ resources, missing }: Origin, files: readonly LocalFile[]): Map<string, LocalFile> {
  return matchPaths([...resources.keys(), ...missing], files);
}

export function matchPaths(paths: readonly string[], files: readonly LocalFile[]): Map<string, LocalFile> {
  const all = indexFiles(files);
  const exact = new Set(paths.map((path) => findFile(all, [], path)));
  // A model that asks for both wall.png and wall.jpg means two images.
  const spare = indexFiles(files.filter((file) => !exact.has(file)));
  return new Map(
    paths.flatMap((path) => {
      const found = findFile(all, [], path) ?? findAnyFormat(spare, [], path);
      return found ? [[path, found] as const] : [];
    }),
  );
}
