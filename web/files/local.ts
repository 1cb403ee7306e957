// Tells the models among local files, and finds the files that they refer to.
import type { LocalFile } from "./dropped.js";
import { type Input, modelName, PROJECT_DOCUMENT } from "./input.js";

const MODEL = /\.(fbx|raw3d|demo3d|demo3dx)$/i;
const IMAGE = /\.(png|jpe?g|tga|bmp|gif|webp|avif|tiff?|dds|psd|exr|hdr)$/i;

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

/** Of the files with that name: the one where the path leads, else the nearest, else the best match from the end. */
function findFile(files: readonly LocalFile[], folder: readonly string[], path: string): LocalFile | undefined {
  const wanted = partsOf(path);
  const backwards = wanted.toReversed();
  const place = [...folder];
  for (const part of wanted) part === ".." ? place.pop() : place.push(part);
  const ranked = files.flatMap((file) => {
    const parts = partsOf(file.path);
    if (parts.at(-1) !== backwards[0]) return [];
    const exact = parts.join("/") === place.join("/");
    return {
      file,
      rank: [+exact, sharedStart(parts, folder), sharedStart(parts.toReversed(), backwards), -parts.length],
    };
  });
  ranked.sort((a, b) => b.rank.map((value, at) => value - a.rank[at]).find(Boolean) ?? 0);
  return ranked[0]?.file;
}

function modelOf({ path, file }: LocalFile, files: readonly LocalFile[]): LocalModel {
  const folder = partsOf(path).slice(0, -1);
  // Every project has a meshes/v0.dat, and must not be given its neighbour's.
  const within = PROJECT_DOCUMENT.test(path)
    ? files.filter((each) => sharedStart(partsOf(each.path), folder) === folder.length)
    : files;
  return {
    path,
    file,
    name: modelName(path),
    read: async () => file,
    find: async (wanted) => findFile(within, folder, wanted)?.file,
  };
}

export function isImage({ path }: LocalFile): boolean {
  return IMAGE.test(path);
}

/** A lone file counts whatever its name, since the loader goes by content. */
export function modelsAmong(files: readonly LocalFile[]): LocalModel[] {
  const named = files.filter(({ path }) => MODEL.test(path) && !/(^|\/)\._/.test(path));
  const models = named.length === 0 && files.length === 1 ? files : named;
  return models
    .map((model) => modelOf(model, files))
    .sort((a, b) => a.path.localeCompare(b.path, "en", { numeric: true }));
}

/** The same model, with more files to look among first. */
export function withFiles(input: Input, files: readonly LocalFile[]): Input {
  return { ...input, find: async (path, signal) => findFile(files, [], path)?.file ?? input.find(path, signal) };
}
