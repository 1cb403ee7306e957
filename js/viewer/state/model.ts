// A scene that is ready to draw, with its list of clips and the files that they came from.
import type { Clip, Scene } from "rigreel";
import { createPlayback, type Playback, type ThreeNamespace } from "rigreel/three";
import { stemOf } from "../files/input.js";
import type { Loaded, Origin } from "../files/read.js";
import { adoptMotion, type Fit } from "./motion.js";

export const DEFAULT_FRAME_RATE = 30;

export interface ListedClip {
  readonly clip: Clip;
  /** No two of a model's are alike. */
  label: string;
  /** That of its own file, which need not be the model's. */
  readonly frameRate: number;
  readonly origin: Origin | undefined;
  /** Its position among the clips of its file. */
  readonly take: number;
}

/** A listed clip in a form that outlives the scene. `file` is a position in model.files. */
export type ClipRecord = Pick<ListedClip, "label" | "take"> & { readonly file: number };

/** The declared span, unless the exporter left it empty or put every key outside it. */
export function spanOf({ duration, keyRange: [first, last] }: Clip): [start: number, end: number] {
  const missesKeys = last > first && (duration <= 0 || first >= duration || last <= 0);
  return missesKeys ? [first, last] : [0, Math.max(0, duration)];
}

function draw(scene: Scene, three: ThreeNamespace, fileLights: boolean): Promise<Playback> {
  return createPlayback(scene, { three, clip: null, lights: fileLights, defaultLight: fileLights, floor: false });
}

/** Once a player shows a model, only that player changes it, so that the listeners hear of each change. */
export class Model {
  readonly name: string;
  readonly scene: Scene;
  readonly origin: Origin | undefined;
  readonly hiddenLayers = new Set<number>();
  readonly hiddenNodes = new Set<number>();
  readonly #three: ThreeNamespace;
  #clips: ListedClip[] = [];
  #playback: Playback;
  #fileLights: boolean;
  #users = 1;

  private constructor({ name, scene, origin }: Loaded, three: ThreeNamespace, playback: Playback, fileLights: boolean) {
    this.name = name;
    this.scene = scene;
    this.origin = origin;
    this.#three = three;
    this.#playback = playback;
    this.#fileLights = fileLights;
    const frameRate = scene.file.frameRate || DEFAULT_FRAME_RATE;
    for (const [take, clip] of scene.clips.entries()) {
      this.#list({ clip, label: clip.name || `Clip ${take + 1}`, frameRate, origin, take });
    }
  }

  /** Takes the scene over, and frees it if it cannot be drawn. */
  static async create(loaded: Loaded, three: ThreeNamespace, fileLights = false): Promise<Model> {
    try {
      return new Model(loaded, three, await draw(loaded.scene, three, fileLights), fileLights);
    } catch (error) {
      loaded.scene.dispose();
      throw error;
    }
  }

  get playback(): Playback {
    return this.#playback;
  }

  get fileLights(): boolean {
    return this.#fileLights;
  }

  get clips(): readonly ListedClip[] {
    return this.#clips;
  }

  get defaultClip(): ListedClip | undefined {
    return this.#clips.find(({ clip }) => clip === this.scene.defaultClip) ?? this.#clips[0];
  }

  /** The model's own file, then those that its listed clips came from. */
  get files(): Origin[] {
    return [...new Set([this.origin, ...this.#clips.map(({ origin }) => origin)])].flatMap((origin) => origin ?? []);
  }

  get clipRecords(): ClipRecord[] {
    const { files } = this;
    return this.#clips.map(({ label, origin, take }) => ({ label, take, file: files.indexOf(origin as Origin) }));
  }

  /** Lists just these clips, in this order and under these names. */
  arrange(records: readonly ClipRecord[], files: readonly Origin[]): void {
    this.#clips = records.flatMap(({ label, file, take }) => {
      const found = this.#clips.find((each) => each.origin === files[file] && each.take === take);
      return found ? Object.assign(found, { label }) : [];
    });
  }

  /** Lists the clips of another file, fitted to this model. It throws when they do not fit. */
  addMotion({ name, scene, origin }: Loaded): Fit & { added: ListedClip[] } {
    const fit = adoptMotion(this.scene, scene);
    const frameRate = scene.file.frameRate || DEFAULT_FRAME_RATE;
    const added = fit.takes.map(({ clip, take }) => {
      // A file with one take is usually named after it, while the take itself is called "Take 001".
      const label = fit.takes.length === 1 ? stemOf(name) : `${stemOf(name)}: ${scene.clips[take].name}`;
      return this.#list({ clip, label, frameRate, origin, take });
    });
    return { ...fit, added };
  }

  renameClip(listed: ListedClip, label: string): void {
    listed.label = this.#freeLabel(label.trim() || listed.label, listed);
  }

  removeClip(listed: ListedClip): void {
    this.#clips = this.#clips.filter((each) => each !== listed);
  }

  setVisible(kind: "layer" | "node", index: number, visible: boolean): void {
    this.#playback[kind === "layer" ? "setLayerVisible" : "setNodeVisible"](index, visible);
    (kind === "layer" ? this.hiddenLayers : this.hiddenNodes)[visible ? "delete" : "add"](index);
  }

  /** Makes a new playback, lit by the file's own lights or not. */
  async relight(fileLights: boolean): Promise<void> {
    await this.keepDuring(async () => {
      const playback = await draw(this.scene, this.#three, fileLights);
      for (const layer of this.hiddenLayers) playback.setLayerVisible(layer, false);
      for (const node of this.hiddenNodes) playback.setNodeVisible(node, false);
      playback.setClip(this.#playback.clip ?? null, this.#playback.time);
      this.#playback.dispose();
      this.#playback = playback;
      this.#fileLights = fileLights;
    });
  }

  /** Keeps the scene alive until `work` ends, even if another model takes this one's place. */
  async keepDuring<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#users++;
    try {
      return await work();
    } finally {
      this.release();
    }
  }

  release(): void {
    if (--this.#users > 0) return;
    this.#playback.dispose();
    this.scene.dispose();
  }

  #list(listed: ListedClip): ListedClip {
    listed.label = this.#freeLabel(listed.label, listed);
    this.#clips.push(listed);
    return listed;
  }

  #freeLabel(wanted: string, listed: ListedClip): string {
    const taken = new Set(this.#clips.filter((each) => each !== listed).map(({ label }) => label));
    let label = wanted;
    for (let copy = 2; taken.has(label); copy++) label = `${wanted} (${copy})`;
    return label;
  }
}
