// When things happen in one clip: its key times, by what they drive, and its switches.
import type { Clip, Scene, SceneEvent, Track } from "rigreel";
import { Range, type Survey, uniteAll } from "./time.js";

/** Extrapolated curves and derived clips can move where they have no key, so frames are looked at as well as keys. */
const USUAL_FRAME_RATE = 30;
const HIGHEST_FRAME_RATE = 60;
/** Over ten minutes of frames. A longer clip gets them further apart. */
const MOST_FRAMES = 20_000;
/** A sample costs a node about this many times less when all are sampled at once. */
const GAIN_OF_SHARING = 4;

/** Nodes without tracks can move too. When there are more than any figure has, they only get a glance. */
const MOST_UNKEYED = 1000;

/** Whether its keys have different values. */
export function varies({ values = [] }: Track): boolean {
  for (let key = 1; key < values.length; key++) if (values[key] !== values[0]) return true;
  return false;
}

/** Whether it changes a material, a light or a camera. */
export function changesLook(track: Track): boolean {
  const { kind, slot } = track.target;
  return (
    (kind === "material" || kind === "light" || kind === "camera" || (kind === "node" && slot >= 0)) && varies(track)
  );
}

export class Timeline {
  readonly clip: Clip;
  readonly range: Range;
  /** Whether it is one of scene.clips. Of a derived clip, neither the tracks nor nodes.moving tell all that moves. */
  readonly isOwn: boolean;
  /** After the range's start, in the clip's time. */
  readonly events: readonly SceneEvent[];
  readonly eventsByNode = new Map<number, SceneEvent[]>();
  /** The nodes whose local transform may differ from rest. */
  readonly movers: readonly number[];
  /** Other nodes, whose local transform is very unlikely to. */
  readonly bystanders: readonly number[];
  /** One survey for everything, unless the nodes have too many key times of their own, as in a recording. */
  readonly sharedSurvey: Survey | undefined;
  readonly #lists = new Map<string, Set<Float64Array>>();
  readonly #keys = new Map<string, Float64Array>();

  constructor(scene: Scene, clip: Clip, from: number, to: number) {
    const { nodes, file, isRecording } = scene;
    const frameRate = isRecording ? 0 : Math.min(file.frameRate || USUAL_FRAME_RATE, HIGHEST_FRAME_RATE);
    this.clip = clip;
    this.range = new Range(clip.start, from, to, Math.max(1 / frameRate, (to - from) / MOST_FRAMES));
    this.isOwn = scene.clips.includes(clip);
    const switches = !this.isOwn || nodes.switching.includes(1);
    this.events = switches ? scene.events(clip, { from, to }).filter(({ time }) => time > from) : [];

    for (const event of this.events) {
      if (!this.eventsByNode.get(event.node)?.push(event)) this.eventsByNode.set(event.node, [event]);
    }

    const lists = new Set<Float64Array>();
    const keyCounts = new Uint32Array(nodes.count);
    for (const { target, times } of clip.tracks) {
      lists.add(times);
      if (target.kind === "node") keyCounts[target.index] = Math.max(keyCounts[target.index], times.length);
    }
    const movable = [...keyCounts.keys()].filter((node) => !this.isOwn || nodes.moving[node]);
    const keyed = movable.filter((node) => keyCounts[node] > 0);
    const keys = uniteAll(isRecording ? [] : [...lists]);
    const samplesApart = keyed.reduce((sum, node) => sum + keyCounts[node] + this.range.leastSpans, 0);
    const shares = !isRecording && (!this.isOwn || keys.length * keyed.length <= GAIN_OF_SHARING * samplesApart);
    this.sharedSurvey = shares ? this.range.survey(keys) : undefined;
    const takesAll = shares && movable.length - keyed.length <= MOST_UNKEYED;
    this.movers = takesAll ? movable : keyed;
    this.bystanders = takesAll || isRecording ? [] : movable.filter((node) => keyCounts[node] === 0);
  }

  /** The key times of all tracks on one thing, in the clip's time. */
  keysOf(kind: Track["target"]["kind"], index: number): Float64Array {
    if (this.#lists.size === 0) {
      for (const { target, times } of this.clip.tracks) {
        const name = `${target.kind} ${target.index}`;
        this.#lists.set(name, (this.#lists.get(name) ?? new Set()).add(times));
      }
    }
    const name = `${kind} ${index}`;
    const keys = this.#keys.get(name) ?? uniteAll([...(this.#lists.get(name) ?? [])]);
    this.#keys.set(name, keys);
    return keys;
  }

  /** Whether some track on that thing has keys of different values. */
  varies(kind: Track["target"]["kind"], index: number): boolean {
    return this.clip.tracks.some(
      (track) => track.target.kind === kind && track.target.index === index && varies(track),
    );
  }

  /** For what follows from the tracks on these things. */
  surveyOf(...targets: [kind: Track["target"]["kind"], index: number][]): Survey {
    return this.sharedSurvey ?? this.range.survey(uniteAll(targets.map(([kind, index]) => this.keysOf(kind, index))));
  }

  clipTimes(times: Float64Array): Float64Array {
    const result = new Float64Array(times.length);
    for (let i = 0; i < times.length; i++) result[i] = this.range.clipTime(times[i]);
    return result;
  }
}
