// What is shown, and its clock. Every part of the viewer reads it and listens to it, and only its methods change it.
import type { SceneEvent, Vec3 } from "rigreel";
import type { Loaded } from "../files/read.js";
import { hasShapes } from "../view/extent.js";
import { Emitter } from "./emitter.js";
import { DEFAULT_FRAME_RATE, type ListedClip, type Model, spanOf } from "./model.js";

/** Times are shown and typed to the millisecond, so one within half of that is on its frame. */
const ON_FRAME_SECONDS = 0.0005;

export interface Display {
  skeleton: boolean;
  ground: boolean;
  shadows: boolean;
  /** The selected node's path. */
  path: boolean;
}

/** One end of a measurement: a point that moves with a node. */
export interface Anchor {
  node: number;
  /** In the node's own space. */
  offset: Vec3;
}

export type Range = readonly [from: number, to: number];

/** All that a user sets, in a form that a saved page can hold. */
export interface PlayerSettings extends Pick<Player, "time" | "range" | "playing" | "speed" | "looping" | "selected"> {
  /** A position in model.clips, or -1 for the rest pose. */
  clip: number;
  display: Display;
  anchors: readonly Anchor[] | undefined;
  hiddenLayers: number[];
  hiddenNodes: number[];
}

export type Change =
  /** Another file. */
  | "model"
  /** Another playback: that of another file, or of the same one read or lit anew. */
  | "playback"
  /** The list of clips. */
  | "clips"
  | "clip"
  /** Anything that is drawn. */
  | "pose"
  /** Playing, speed, looping or the range. */
  | "controls"
  | "ended"
  | "selection"
  | "visibility"
  | "display"
  | "measure";

const EVERYTHING: Change[] = [
  "playback",
  "clips",
  "clip",
  "visibility",
  "display",
  "selection",
  "measure",
  "controls",
  "pose",
];

export class Player extends Emitter<Change> {
  model: Model | undefined;
  /** Undefined for the rest pose. */
  clip: ListedClip | undefined;
  time = 0;
  start = 0;
  end = 0;
  /** The part of the clip that plays, when it is not the whole. */
  range: Range | undefined;
  playing = false;
  speed = 1;
  looping = true;
  selected = -1;
  display: Readonly<Display> = { skeleton: false, ground: true, shadows: true, path: false };
  /** Undefined unless the user is measuring. Two make a measurement. */
  anchors: readonly Anchor[] | undefined;
  #events: { clip: ListedClip; all: SceneEvent[]; node: number; ofNode: SceneEvent[] } | undefined;

  get frameRate(): number {
    return this.clip?.frameRate ?? DEFAULT_FRAME_RATE;
  }

  /** It has a fraction between two frames. */
  get frame(): number {
    const position = this.time * this.frameRate;
    return Math.abs(position - Math.round(position)) <= ON_FRAME_SECONDS * this.frameRate
      ? Math.round(position)
      : position;
  }

  /** What plays: the range, or else the clip. */
  get span(): Range {
    return this.range ?? [this.start, this.end];
  }

  /** What happens to the selected node in this clip. */
  get events(): readonly SceneEvent[] {
    const { model, clip, selected: node } = this;
    if (!model || !clip || node < 0) return [];
    // One node's events cost as much to find as all, which in a large recording is too much for every selection.
    if (this.#events?.clip !== clip) {
      const all = model.scene.events(clip.clip, { from: this.start, to: this.end });
      this.#events = { clip, all, node: -1, ofNode: [] };
    }
    const known = this.#events;
    if (known.node !== node) Object.assign(known, { node, ofNode: known.all.filter((event) => event.node === node) });
    return known.ofNode;
  }

  get settings(): PlayerSettings {
    const { model, time, range, playing, speed, looping, selected, display, anchors } = this;
    return {
      ...{ time, range, playing, speed, looping, selected, display, anchors },
      clip: model && this.clip ? model.clips.indexOf(this.clip) : -1,
      hiddenLayers: [...(model?.hiddenLayers ?? [])],
      hiddenNodes: [...(model?.hiddenNodes ?? [])],
    };
  }

  /** Takes a model over and frees the one before it. What `settings` leaves out is as a file first opens. */
  show(model: Model | undefined, settings: Partial<PlayerSettings> = {}): void {
    this.#take(model, settings, ["model", ...EVERYTHING]);
  }

  /** Takes over a new reading of the same file, and changes nothing else. */
  replace(model: Model): void {
    this.#take(model, this.settings, EVERYTHING);
  }

  #take(model: Model | undefined, settings: Partial<PlayerSettings>, changes: Change[]): void {
    const old = this.model;
    const savedHidden = model?.scene.layers.flatMap(({ visible }, layer) => (visible ? [] : layer));
    for (const layer of settings.hiddenLayers ?? savedHidden ?? []) model?.setVisible("layer", layer, false);
    for (const node of settings.hiddenNodes ?? []) model?.setVisible("node", node, false);
    this.model = model;
    this.#events = undefined;
    this.#enterClip(settings.clip === undefined ? model?.defaultClip : model?.clips[settings.clip], settings.time);
    this.range = this.#within(settings.range);
    this.playing = Boolean(settings.playing) && this.end > this.start;
    this.speed = settings.speed ?? this.speed;
    this.looping = settings.looping ?? this.looping;
    this.selected = settings.selected ?? -1;
    this.anchors = settings.anchors;
    this.display = settings.display ?? { ...this.display, skeleton: model !== undefined && !hasShapes(model.scene) };
    this.emit(...changes);
    old?.release();
  }

  #enterClip(clip: ListedClip | undefined, time = Number.NEGATIVE_INFINITY): void {
    this.clip = clip;
    [this.start, this.end] = clip ? spanOf(clip.clip) : [0, 0];
    this.range = undefined;
    this.time = this.#clamp(time);
    this.playing &&= this.end > this.start;
    this.model?.playback.setClip(clip?.clip ?? null, this.time);
  }

  #clamp(seconds: number): number {
    return Math.min(this.end, Math.max(this.start, seconds));
  }

  /** The part of a range that is in the clip, unless that is none or all of it. */
  #within(range: Range | undefined): Range | undefined {
    if (!range) return undefined;
    const [from, to] = range.map((seconds) => this.#clamp(seconds));
    return from < to && (from > this.start || to < this.end) ? [from, to] : undefined;
  }

  setClip(clip: ListedClip | undefined): void {
    this.#enterClip(clip);
    this.emit("clip", "controls", "pose");
  }

  /** Adds another file's clips to the model. It throws when they do not fit. */
  addMotion(motion: Loaded): ReturnType<Model["addMotion"]> {
    if (!this.model) throw new Error("there is no character to play it on");
    const result = this.model.addMotion(motion);
    this.emit("clips");
    return result;
  }

  renameClip(clip: ListedClip, label: string): void {
    this.model?.renameClip(clip, label);
    this.emit("clips");
  }

  removeClip(clip: ListedClip): void {
    const clips = this.model?.clips ?? [];
    const position = clips.indexOf(clip);
    if (clip === this.clip) this.setClip(clips[position + 1] ?? clips[position - 1]);
    this.model?.removeClip(clip);
    this.emit("clips");
  }

  seek(seconds: number): void {
    this.time = this.#clamp(seconds);
    this.model?.playback.seek(this.time);
    this.emit("pose");
  }

  /** The time of the nearest frame, or the clip's end if that is nearer. */
  nearestFrame(seconds: number): number {
    const onFrame = this.#clamp(Math.round(seconds * this.frameRate) / this.frameRate);
    return this.end - seconds < Math.abs(onFrame - seconds) ? this.end : onFrame;
  }

  pauseAt(seconds: number): void {
    this.setPlaying(false);
    this.seek(seconds);
  }

  setPlaying(playing: boolean): void {
    const [from, to] = this.span;
    this.playing = playing && to > from;
    if (this.playing && (this.time < from || this.time >= to)) this.seek(from);
    this.emit("controls");
  }

  /** As the play button does: it stops on a frame. */
  togglePlaying(): void {
    if (this.playing) this.pauseAt(this.nearestFrame(this.time));
    else this.setPlaying(true);
  }

  setControls({ speed = this.speed, looping = this.looping }): void {
    this.speed = speed;
    this.looping = looping;
    this.emit("controls");
  }

  setRange(range: Range | undefined): void {
    this.range = this.#within(range);
    this.emit("controls");
  }

  /** Moves one end of the range. If it passes the other, that one goes back to its end of the clip. */
  setRangeEnd(side: "from" | "to", seconds: number): void {
    const [from, to] = this.span;
    if (side === "from") this.setRange([seconds, seconds < to ? to : this.end]);
    else this.setRange([seconds > from ? from : this.start, seconds]);
  }

  /** Pauses on a whole frame that many frames on. */
  step(frames: number): void {
    this.pauseAt(((frames > 0 ? Math.floor : Math.ceil)(this.frame) + frames) / this.frameRate);
  }

  /** The selected node's next event (1) or its previous one (-1). */
  nextEvent(direction: 1 | -1): SceneEvent | undefined {
    if (direction > 0) return this.events.find(({ time }) => time > this.time);
    return this.events.findLast(({ time }) => time < this.time);
  }

  stepEvent(direction: 1 | -1): void {
    const event = this.nextEvent(direction);
    if (event) this.pauseAt(event.time);
  }

  advance(elapsedSeconds: number): void {
    const [from, to] = this.span;
    const time = this.time < from || this.time > to ? from : this.time + elapsedSeconds * this.speed;
    if (time < to) this.seek(time);
    else if (this.looping) this.seek(from + ((time - from) % (to - from)));
    else {
      this.seek(to);
      this.setPlaying(false);
      this.emit("ended");
    }
  }

  /** -1 selects nothing. */
  select(node: number): void {
    if (node === this.selected) return;
    this.selected = node;
    this.emit("selection");
  }

  /** Undefined stops measuring. */
  setAnchors(anchors: readonly Anchor[] | undefined): void {
    this.anchors = anchors;
    this.emit("measure");
  }

  /** A third starts a new measurement. */
  addAnchor(anchor: Anchor): void {
    this.setAnchors(this.anchors?.length === 1 ? [...this.anchors, anchor] : [anchor]);
  }

  setDisplay(display: Partial<Display>): void {
    this.display = { ...this.display, ...display };
    this.emit("display");
  }

  setVisible(kind: "layer" | "node", index: number, visible: boolean): void {
    this.model?.setVisible(kind, index, visible);
    this.emit("visibility", "pose");
  }

  async setFileLights(on: boolean): Promise<void> {
    const { model } = this;
    await model?.relight(on);
    if (model === this.model) this.emit("playback", "display", "pose");
  }
}
