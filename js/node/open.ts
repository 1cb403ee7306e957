// Loads a scene from the disk.
import { type LoadOptions, load, type Scene, type Warning } from "rigreel";
import { isImageName } from "../images/names.js";
import { readWhole } from "./read.js";
import { isProjectModel, Resources, sceneFile } from "./resources.js";

export interface OpenOptions extends LoadOptions {
  /** Images are looked for only if this is given: beside the file, and then in these folders. */
  imageFolders?: readonly string[];
}

/** A file or a Demo3D folder, read and not yet parsed. */
export interface SceneFile {
  bytes: Uint8Array;
  resolveResource: LoadOptions["resolveResource"];
  /** The real paths of what `resolveResource` has given. */
  resourcePaths: Set<string>;
}

/** No other scene is JSON. Space before the brace beyond this many bytes is not waited for. */
const SNIFFED_BYTES = 256;

export const isGltf = (bytes: Uint8Array): boolean =>
  /^(glTF|\s*\{)/.test(new TextDecoder().decode(bytes.subarray(0, SNIFFED_BYTES)));

export async function readScene(path: string, imageFolders?: readonly string[]): Promise<SceneFile> {
  const file = sceneFile(path);
  const bytes = await readWhole(file);
  const resourcePaths = new Set<string>();
  if (!imageFolders && !isProjectModel(file) && !isGltf(bytes))
    return { bytes, resolveResource: undefined, resourcePaths };
  const places = [Resources.beside(file), ...(imageFolders ?? []).map(Resources.imagesIn)];
  const resolveResource = async (written: string): Promise<Uint8Array | undefined> => {
    if (!imageFolders && !isProjectModel(file) && isImageName(written)) return undefined;
    const found = places.map((place) => place.find(written)).find(Boolean);
    if (found === undefined) return undefined;
    resourcePaths.add(found);
    return readWhole(found);
  };
  return { bytes, resolveResource, resourcePaths };
}

export async function parseScene({ bytes, resolveResource }: SceneFile, options: LoadOptions): Promise<Scene> {
  // Loaded only here, since its libraries take longer to start than a small FBX file takes to sample.
  const parse = isGltf(bytes) ? (await import("rigreel/gltf")).loadGltf : load;
  return parse(bytes, { ...options, resolveResource });
}

export async function openScene(path: string, { imageFolders, ...options }: OpenOptions): Promise<Scene> {
  return parseScene(await readScene(path, imageFolders), options);
}

/** The flags that do what the library's messages ask of its options. */
const FLAGS: Record<string, string> = { CLIP_SPAN_MISMATCH: "--span keys", BVH_UNIT_GUESSED: "--unit" };

export const describeWarning = ({ code, message }: { code: string; message: string }): string =>
  `${message}${code in FLAGS ? ` (on the command line: ${FLAGS[code]})` : ""} [${code}]`;

/** Without those about images, for a scene whose images were not looked for. */
export const motionWarnings = ({ warnings }: Scene): Warning[] =>
  warnings.filter(({ code }) => code !== "FBX_RESOURCE_MISSING" && code !== "GLTF_RESOURCE_MISSING");
