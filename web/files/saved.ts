// Writes the pages that carry the viewer and a scene, and reads back what such a page holds.
import { createScene } from "rigreel";
import type { Input } from "../../js/viewer/files/input.js";
import type { Progress } from "../../js/viewer/files/read.js";
import type { Model } from "../../js/viewer/state/model.js";
import { type Recipe, recipeOf, type Settings, type Viewer } from "../../js/viewer/viewer.js";
import { captureSnapshot } from "../snapshot/capture.js";
import { packSnapshot, unpackSnapshot } from "../snapshot/pack.js";
import { isEmbedded, pageWith, readEmbedded } from "./embedded.js";

interface StoredFile {
  name: string;
  key: string;
  resources: [path: string, key: string][];
}

/** Only the viewer in the same page reads it, so it can change from one release to the next. */
interface Manifest extends Omit<Recipe, "inputs"> {
  name: string;
  settings: Settings;
  /** As a recipe's inputs. Empty for a snapshot. */
  files: StoredFile[];
}

function writePage(manifest: Manifest, contents: Map<string, Blob>): Promise<Blob> {
  return pageWith(contents.set("manifest", new Blob([JSON.stringify(manifest)])));
}

export function playablePage({ settings }: Viewer, model: Model): Promise<Blob> {
  const keys = new Map<Blob, string>();
  const store = (bytes: Blob) => {
    const key = keys.get(bytes) ?? `file-${keys.size}`;
    keys.set(bytes, key);
    return key;
  };
  const files = model.files.map(({ input, bytes, resources }) => ({
    name: input.name,
    key: store(bytes),
    resources: Array.from(resources, ([path, found]): [string, string] => [path, store(found)]),
  }));
  const { clips, span, fileLights } = recipeOf(model);
  const manifest = { name: model.name, settings, files, clips, span, fileLights };
  return writePage(manifest, new Map(Array.from(keys, ([bytes, key]) => [key, bytes])));
}

export async function snapshotPage({ player, settings: { viewpoint, staging } }: Viewer, model: Model): Promise<Blob> {
  const { name, fileLights } = model;
  const { display } = player;
  // It has no nodes to follow and no list of cameras, and framing it anew would leave out the hidden parts.
  const still = { ...viewpoint, mode: { kind: "orbit" }, framedAspect: undefined } as const;
  const settings = { player: { display }, viewpoint: still, staging };
  const snapshot = await packSnapshot(captureSnapshot(model, display));
  return writePage({ name, settings, files: [], fileLights }, new Map([["snapshot", snapshot]]));
}

function storedInput({ name, key, resources }: StoredFile): Input {
  const keys = new Map(resources);
  return {
    name,
    read: () => readEmbedded(key),
    async find(path) {
      const found = keys.get(path);
      return found ? readEmbedded(found) : undefined;
    },
  };
}

export function isSavedPage(): boolean {
  return isEmbedded("manifest");
}

export async function showSavedPage(viewer: Viewer, progress: Progress): Promise<void> {
  const { name, settings, files, ...recipe }: Manifest = JSON.parse(await (await readEmbedded("manifest")).text());
  if (files.length > 0) {
    return viewer.restore(await viewer.read({ ...recipe, inputs: files.map(storedInput) }, progress), settings);
  }
  const scene = await createScene(await unpackSnapshot(await readEmbedded("snapshot")));
  viewer.restore(await viewer.prepare({ name, scene, origin: undefined }, progress, recipe.fileLights), settings);
}
