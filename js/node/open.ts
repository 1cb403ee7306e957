import { readFileSync } from "node:fs";
import { type LoadOptions, load, type Scene, type Warning } from "rigreel";
import { isProjectModel, Resources, sceneFile } from "./resources.js";

/** Loads a file or a Demo3D folder. Images beside a file are looked for only if `findImages` is set. */
export function openScene(path: string, options: LoadOptions, findImages = false): Promise<Scene> {
  const file = sceneFile(path);
  const bytes = readFileSync(file);
  if (!findImages && !isProjectModel(file)) return load(bytes, options);
  const resources = new Resources(file);
  const resolveResource = (written: string): Uint8Array | undefined => {
    const found = resources.find(written);
    return found === undefined ? undefined : readFileSync(found);
  };
  return load(bytes, { ...options, resolveResource });
}

export const describeWarning = ({ code, message }: Warning): string => `${message} [${code}]`;
