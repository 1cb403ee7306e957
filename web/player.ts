// What the viewer shows, and its clock. Every part of the page reads it and listens to it.
import type { Clip, Scene } from "rigreel";
import type { Playback } from "rigreel/three";
import type { Loaded, Origin } from "./files/read.js";

const DEFAULT_FRAME_RATE = 30;
/** In frames: a time this near a frame is on it. */
const ON_FRAME = 1e-3;

export interface Model extends Loaded {
  playback: Playback;
  /** The file's own, then those taken from `motions`. */
  readonly clips: { readonly label: string; readonly clip: Clip }[];
  readonly motions: Origin[];
  readonly hiddenLayers: Set<number>;
  readonly hiddenNodes: Set<number>;
}

export interface Display {
  skeleton: boolean;
  ground: boolean;
  shadows: boolean;
  fileLights: boolean;
}

/** "pose" is any change of what is drawn, and "controls" one of play, speed or looping. */
export type Change = "model" | "clip" | "pose" | "controls" | "selection" | "visibility" | "display" | "warnings";

/** The declared span, unless the exporter left it empty or put every key outside it. */
export function spanOf({ duration, keyRange: [first, last] }: Clip): [start: number, end: number] {
  const missesKeys = last > first && (duration <= 0 || first >= duration || last <= 0);
  return missesKeys ? [first, last] : [0, Math.max(0, duration)];
}

/** Exporters often write an empty take before the real one. */
export function firstMovingClip({ clips }: Scene): number {
  const moving = clips.findIndex(({ keyRange }) => keyRange[1] > keyRange[0]);
  return moving >= 0 ? moving : Math.min(0, clips.length - 1);
}

export class Player {
  model: Model | undefined;
  /** A position in model.clips, or -1 for the rest pose. */
  clip = -1;
  time = 0;
  start = 0;
  end = 0;
  playing = false;
  speed = 1;
  looping = true;
  selected = -1;
  following = -1;
  readonly display: Display = { skeleton: false, ground: true, shadows: true, fileLights: false };
  readonly #listeners = new Map<Change, (() => void)[]>();

  on(changes: Change | readonly Change[], listener: () => void): void {
    for (const change of [changes].flat()) {
      this.#listeners.set(change, [...(this.#listeners.get(change) ?? []), listener]);
    }
  }

  emit(...changes: Change[]): void {
    const listeners = new Set(changes.flatMap((change) => this.#listeners.get(change) ?? []));
    for (const listener of listeners) listener();
  }

  get frameRate(): number {
    return this.model?.scene.file.frameRate || DEFAULT_FRAME_RATE;
  }

  get frame(): number {
    return Math.floor(this.time * this.frameRate + ON_FRAME);
  }

  /** Takes the model over, and frees the one before it. */
  show(model: Model, clip: number, display: Display): void {
    const old = this.model;
    this.model = model;
    this.selected = this.following = -1;
    this.playing = false;
    Object.assign(this.display, display);
    this.#useClip(clip);
    this.emit("model", "clip", "visibility", "display", "selection", "warnings", "controls", "pose");
    old?.playback.dispose();
    old?.scene.dispose();
  }

  #useClip(index: number): void {
    const clip = this.model?.clips[index]?.clip;
    this.clip = clip ? index : -1;
    [this.start, this.end] = clip ? spanOf(clip) : [0, 0];
    this.time = this.start;
    this.model?.playback.setClip(clip ?? null, this.time);
  }

  setClip(index: number): void {
    this.#useClip(index);
    this.playing &&= this.end > this.start;
    this.emit("clip", "controls", "pose");
  }

  seek(seconds: number): void {
    this.time = Math.min(this.end, Math.max(this.start, seconds));
    this.model?.playback.seek(this.time);
    this.emit("pose");
  }

  setPlaying(playing: boolean): void {
    this.playing = playing && this.end > this.start;
    if (this.playing && this.time >= this.end) this.seek(this.start);
    this.emit("controls");
  }

  setControls(controls: Partial<Pick<Player, "speed" | "looping">>): void {
    Object.assign(this, controls);
    this.emit("controls");
  }

  /** Pauses on a whole frame that many frames on. */
  step(frames: number): void {
    const position = this.time * this.frameRate;
    const from = frames > 0 ? this.frame : Math.ceil(position - ON_FRAME);
    this.setPlaying(false);
    this.seek((from + frames) / this.frameRate);
  }

  advance(elapsedSeconds: number): void {
    const time = this.time + elapsedSeconds * this.speed;
    if (time < this.end) this.seek(time);
    else if (this.looping) this.seek(this.start + ((time - this.start) % (this.end - this.start)));
    else {
      this.setPlaying(false);
      this.seek(this.end);
    }
  }

  select(node: number): void {
    this.selected = node;
    this.emit("selection");
  }

  /** -1 stops following. */
  follow(node: number): void {
    this.following = node;
    this.emit("selection");
  }

  setDisplay(display: Partial<Display>): void {
    Object.assign(this.display, display);
    this.emit("display");
  }

  setVisible(kind: "layer" | "node", index: number, visible: boolean): void {
    if (!this.model) return;
    const { hiddenLayers, hiddenNodes, playback } = this.model;
    (kind === "layer" ? hiddenLayers : hiddenNodes)[visible ? "delete" : "add"](index);
    playback[kind === "layer" ? "setLayerVisible" : "setNodeVisible"](index, visible);
    this.emit("visibility", "pose");
  }
}
