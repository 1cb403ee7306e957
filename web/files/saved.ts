// Writes "Save as HTML" pages, and reads back what such a page holds.
import type { Display, Model, Player } from "../player.js";
import { captureSnapshot } from "../snapshot/capture.js";
import { packSnapshot, unpackSnapshot } from "../snapshot/pack.js";
import { stillScene } from "../snapshot/still-scene.js";
import type { Viewpoint } from "../view/camera.js";
import { isEmbedded, pageWith, readEmbedded } from "./embedded.js";
import type { Input } from "./input.js";
import type { Loaded, Origin } from "./read.js";

/** How the viewer was set when the page was saved. */
export interface Settings {
  display: Display;
  /** Undefined where the viewer chose the view, and can choose again for the reader's window. */
  viewpoint: Viewpoint | undefined;
  clip: number;
  time: number;
  hiddenLayers: number[];
  hiddenNodes: number[];
}

interface StoredFile {
  name: string;
  key: string;
  resources: [path: string, key: string][];
}

interface Manifest {
  name: string;
  settings: Settings;
  /** The model, then the files whose clips were added to it. Empty for a snapshot. */
  files: StoredFile[];
}

export type SavedPage = { settings: Settings } & ({ inputs: Input[] } | { snapshot: Loaded });

function writePage(manifest: Manifest, contents: Map<string, Blob>): Promise<Blob> {
  return pageWith(contents.set("manifest", new Blob([JSON.stringify(manifest)])), ["wasm", "worker"]);
}

export function playablePage(player: Player, model: Model, origin: Origin, viewpoint?: Viewpoint): Promise<Blob> {
  const keys = new Map<Blob, string>();
  const store = (bytes: Blob) => {
    const key = keys.get(bytes) ?? `file-${keys.size}`;
    keys.set(bytes, key);
    return key;
  };
  const files = [origin, ...model.motions].map(({ input, bytes, resources }) => ({
    name: input.name,
    key: store(bytes),
    resources: Array.from(resources, ([path, found]): [string, string] => [path, store(found)]),
  }));
  const { display, clip, time } = player;
  const hidden = { hiddenLayers: [...model.hiddenLayers], hiddenNodes: [...model.hiddenNodes] };
  const settings = { display, viewpoint, clip, time, ...hidden };
  return writePage({ name: model.name, settings, files }, new Map(Array.from(keys, ([bytes, key]) => [key, bytes])));
}

export async function snapshotPage({ display }: Player, model: Model, viewpoint: Viewpoint): Promise<Blob> {
  const settings = { display, viewpoint, clip: -1, time: 0, hiddenLayers: [], hiddenNodes: [] };
  const snapshot = await packSnapshot(captureSnapshot(model, display));
  return writePage({ name: model.name, settings, files: [] }, new Map([["snapshot", snapshot]]));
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

export async function readSavedPage(): Promise<SavedPage> {
  const { name, settings, files }: Manifest = JSON.parse(await (await readEmbedded("manifest")).text());
  if (files.length > 0) return { settings, inputs: files.map(storedInput) };
  const scene = stillScene(await unpackSnapshot(await readEmbedded("snapshot")));
  return { settings, snapshot: { name, scene, origin: undefined } };
}
