// One clip, or one blend of clips, with its playhead and its fade.
import type { MixLayer } from "../api.js";
import { checkBetween, checkFinite, checkType } from "../checks.js";
import type { ClipRecord } from "../clips/record.js";
import type { Clip } from "../types.js";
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
}

function listMarkers(markers: NonNullable<ActionOptions["markers"]>, length: number): Marker[] {
  checkType("markers", markers, "object");
  const listed = Object.entries(markers).flatMap(([name, times]) => [times].flat().map((time) => ({ name, time })));
  for (const { name, time } of listed) checkBetween(`markers.${name}`, time, 0, length);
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
  weight = 0;
  /** The mean over the last update, which is how much its root motion counts. */
  meanWeight = 0;
  /** What the overlays above leave of `weight`. */
  shownWeight = 0;
  /** How long one cycle takes at speed 1. */
  cycleSeconds = 0;
  isStopping = false;
  #speed = 1;
  #parameter = 0;
  #targetWeight = 0;
  #fadeSecondsLeft = 0;
  readonly #markers: readonly Marker[];
  readonly #listener: Listener;
  readonly #wantsLoops: boolean;

  /** With `fadesOutAtEnd` it stops by itself, as slowly as it faded in. */
  constructor(voices: readonly Voice[], isBlend: boolean, options: ActionOptions, fadesOutAtEnd = false) {
    const length = isBlend ? 1 : voices[0].clip.duration;
    const {
      fade,
      loop = true,
      speed = 1,
      time = speed < 0 ? length : 0,
      markers = {},
      onMarker,
      onLoop,
      onEnd,
    } = options;
    checkBetween("time", time, 0, length);
    this.voices = voices;
    this.isBlend = isBlend;
    this.playhead = new Playhead(length, time);
    this.playhead.loops = loop;
    this.#speed = speed;
    this.#parameter = voices[0].at;
    this.#markers = listMarkers(markers, length);
    this.#wantsLoops = onLoop !== undefined;
    this.#listener = {
      marker: (name) => onMarker?.(name, this),
      loop: () => onLoop?.(this),
      end: () => {
        if (fadesOutAtEnd && !this.isStopping) this.stop(fade);
        onEnd?.(this);
      },
    };
    this.#shareOut();
  }

  get time(): number {
    return this.playhead.time;
  }
  set time(time: number) {
    checkBetween("time", time, 0, this.playhead.length);
    this.playhead.time = time;
    this.playhead.hasEnded = false;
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
    return this.playhead.length > 0 ? this.playhead.time / this.playhead.length : 0;
  }

  fadeTo(weight: number, seconds = 0): this {
    checkBetween("weight", weight, 0);
    checkBetween("seconds", seconds, 0);
    this.#targetWeight = weight;
    this.#fadeSecondsLeft = seconds;
    if (seconds === 0) this.weight = weight;
    this.isStopping = false;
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
    const before = this.weight;
    const left = this.#fadeSecondsLeft;
    const faded = Math.min(seconds, left);
    this.weight = faded === left ? this.#targetWeight : before + ((this.#targetWeight - before) * faded) / left;
    this.#fadeSecondsLeft = left - faded;
    this.meanWeight = seconds > 0 ? this.weight + ((before - this.weight) * faded) / (2 * seconds) : this.weight;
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
    this.playhead.report(this.#markers, this.#listener, this.#wantsLoops);
  }
}
