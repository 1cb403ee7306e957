// One clip, or one blend of clips, with its playhead and its fade.
import type { MixLayer } from "../api.js";
import { checkBetween, checkFinite, checkType, timeWithin } from "../checks.js";
import type { ClipRecord } from "../clips/record.js";
import type { Clip } from "../types.js";
import { Fade } from "./fade.js";
import { type Listener, type Marker, Playhead } from "./playhead.js";
import type { ActionOptions, AnimatorBlend } from "./types.js";

/** One of an action's clips. `share` is its part of the action's weight. */
export interface Voice {
  readonly clip: Clip;
  readonly record: ClipRecord;
  readonly at: number;
  /** The seconds of the clip for each unit of the playhead. */
  readonly timeScale: number;
  readonly layer: MixLayer;
  share: number;
  /** How much its root motion of the last update counts. */
  rootWeight: number;
}

function listMarkers(markers: NonNullable<ActionOptions["markers"]>, length: number): Marker[] {
  checkType("markers", markers, "object");
  const listed = Object.entries(markers).flatMap(([name, times]) =>
    [times].flat().map((time) => ({ name, time: timeWithin(`markers.${name}`, time, 0, length) })),
  );
  return listed.sort((a, b) => a.time - b.time);
}

export function checkActionOptions(options: ActionOptions): void {
  checkType("options", options, "object");
  const { fade = 0, loop = true, speed = 1 } = options;
  checkBetween("fade", fade, 0);
  checkType("loop", loop, "boolean");
  checkFinite("speed", speed);
  for (const name of ["onMarker", "onLoop", "onEnd"] as const) {
    if (options[name] !== undefined) checkType(name, options[name], "function");
  }
}

export class Action implements AnimatorBlend {
  /** In order of `at`. */
  readonly voices: readonly Voice[];
  /** A blend's playhead counts cycles, and a clip's seconds. */
  readonly isBlend: boolean;
  readonly playhead: Playhead;
  /** Whether it keeps step with the other such actions. */
  isSynced = false;
  readonly fade = new Fade();
  /** Its fade is that of all base actions together, and it has what the others leave of that. */
  takesRemainder = false;
  weight = 0;
  /** The mean over the last update. */
  meanWeight = 0;
  /** For how much of the last update it played: one that is stopping does so only until it has faded out. */
  playedSeconds = 0;
  /** What the overlays above leave of `weight`. */
  shownWeight = 0;
  /** How long one cycle takes at speed 1. */
  cycleSeconds = 0;
  isStopping = false;
  /** Over how many seconds it fades out by itself at its end, if it does. */
  readonly endFade: number | undefined;
  #speed = 1;
  #parameter = 0;
  #markers: readonly Marker[] = [];
  #callbacks: Pick<ActionOptions, "onMarker" | "onLoop" | "onEnd"> = {};
  readonly #listener: Listener = {
    marker: (name) => this.#callbacks.onMarker?.(name, this),
    loop: () => this.#callbacks.onLoop?.(this),
    end: () => this.#callbacks.onEnd?.(this),
  };

  constructor(voices: readonly Voice[], isBlend: boolean, options: ActionOptions, endFade?: number) {
    const length = isBlend ? 1 : voices[0].clip.duration;
    const { loop = true, speed = 1, time = speed < 0 ? length : 0 } = options;
    this.voices = voices;
    this.isBlend = isBlend;
    this.endFade = endFade;
    this.playhead = new Playhead(length, timeWithin("time", time, 0, length));
    this.playhead.loops = loop;
    this.#parameter = voices[0].at;
    this.#shareOut();
    this.configure(options);
  }

  /** Takes the speed, markers and callbacks that are given, and keeps its others. */
  configure({ speed, markers, onMarker, onLoop, onEnd }: ActionOptions): void {
    if (markers !== undefined) this.#markers = listMarkers(markers, this.playhead.length);
    this.#speed = speed ?? this.#speed;
    if (onMarker) this.#callbacks.onMarker = onMarker;
    if (onLoop) this.#callbacks.onLoop = onLoop;
    if (onEnd) this.#callbacks.onEnd = onEnd;
  }

  get time(): number {
    return this.playhead.time;
  }
  set time(time: number) {
    this.playhead.seek(timeWithin("time", time, 0, this.playhead.length));
  }

  get speed(): number {
    return this.#speed;
  }
  set speed(speed: number) {
    checkFinite("speed", speed);
    this.#speed = speed;
  }

  get loop(): boolean {
    return this.playhead.loops;
  }
  set loop(loop: boolean) {
    checkType("loop", loop, "boolean");
    this.playhead.loops = loop;
  }

  get parameter(): number {
    return this.#parameter;
  }
  set parameter(parameter: number) {
    checkFinite("parameter", parameter);
    this.#parameter = parameter;
    this.#shareOut();
  }

  get ended(): boolean {
    return this.playhead.hasEnded;
  }

  /** Each voice's share falls evenly from 1 at its own point to 0 at its neighbours'. */
  #shareOut(): void {
    const { voices } = this;
    this.cycleSeconds = 0;
    for (let i = 0; i < voices.length; i++) {
      const { at } = voices[i];
      const neighbour = this.#parameter < at ? i - 1 : i + 1;
      const isOutermost = neighbour < 0 || neighbour === voices.length;
      voices[i].share = isOutermost ? 1 : Math.max(0, 1 - (this.#parameter - at) / (voices[neighbour].at - at));
      this.cycleSeconds += voices[i].share * voices[i].clip.duration;
    }
  }

  /** The share of its cycle that it has reached. */
  get phase(): number {
    return this.playhead.length > 0 ? (this.playhead.time / this.playhead.length) % 1 : 0;
  }

  fadeTo(weight: number, seconds = 0): this {
    checkBetween("weight", weight, 0);
    checkBetween("seconds", seconds, 0);
    this.fade.start(this.weight, weight, seconds);
    this.weight = this.fade.value;
    this.isStopping = false;
    this.takesRemainder = false;
    return this;
  }

  stop(fadeSeconds = 0): this {
    this.fadeTo(0, fadeSeconds).isStopping = true;
    return this;
  }

  get isGone(): boolean {
    return this.isStopping && this.weight === 0;
  }

  advanceFade(seconds: number): void {
    const { fade } = this;
    fade.advance(seconds);
    this.weight = fade.value;
    this.meanWeight = fade.mean;
    this.playedSeconds = this.isStopping ? fade.fadedSeconds : seconds;
  }

  /** After the playhead has moved: the time that it stood at its end already counts towards the fade. */
  fadeOutIfEnded(): void {
    const { playhead, endFade } = this;
    if (endFade === undefined || !playhead.hasEnded || this.isStopping || playhead.step === 0) return;
    const unusedShare = 1 - (playhead.to - playhead.from) / playhead.step;
    this.stop(endFade).fade.advance(this.playedSeconds * Math.max(unusedShare, 0));
    this.weight = this.fade.value;
  }

  /** Writes its state to the layers of its voices. */
  writeLayers(mask: Float32Array | undefined): void {
    for (let i = 0; i < this.voices.length; i++) {
      const voice = this.voices[i];
      voice.layer.time = this.playhead.time * voice.timeScale;
      voice.layer.weight = this.shownWeight * voice.share;
      voice.layer.mask = mask;
    }
  }

  report(): void {
    this.playhead.report(this.#markers, this.#listener, this.#callbacks.onLoop !== undefined);
  }
}
