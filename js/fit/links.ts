// A link is a node of a plain hierarchy, in which parents never change and world = parent's world * local.
import type { Clip, Scene } from "rigreel";
import { ROTATION, SCALE, TRANSFORM_SIZE } from "../common/transform.js";
import { type Column, Signal, type Source } from "./signal.js";
import type { Survey } from "./time.js";
import type { Timeline } from "./timeline.js";

/** Where each of a link's channels lies in a transform. */
export const CHANNELS = [
  { path: "translation", baked: "translations", offset: 0, width: 3 },
  { path: "rotation", baked: "rotations", offset: ROTATION, width: 4 },
  { path: "scale", baked: "scales", offset: SCALE, width: 3 },
] as const;

export class LinkSignal extends Signal {
  readonly link: number;
  readonly channel: (typeof CHANNELS)[number];

  constructor(link: number, channel: (typeof CHANNELS)[number], survey: Survey) {
    super(channel.path === "rotation" ? "rotation" : 3, survey);
    this.link = link;
    this.channel = channel;
  }
}

function signalsOf(links: readonly number[], survey: Survey): LinkSignal[] {
  const signals: LinkSignal[] = [];
  for (const link of links) for (const channel of CHANNELS) signals.push(new LinkSignal(link, channel, survey));
  return signals;
}

/** For links that are simply nodes. */
export function localSource(scene: Scene, timeline: Timeline, nodes: readonly number[], survey: Survey) {
  return {
    signals: signalsOf(nodes, survey),
    read(times, signals) {
      const asked: number[] = [];
      const places = signals.map(({ link }) => (asked.at(-1) === link ? asked.length : asked.push(link)) - 1);
      const channels = [...new Set(signals.map(({ channel }) => channel.baked))];
      const baked = scene.bake(timeline.clip, { times: timeline.clipTimes(times), nodes: asked, channels });
      return signals.map(({ channel: { baked: name, width } }, i): Column => {
        return { values: baked[name], offset: places[i] * width, stride: asked.length * width };
      });
    },
  } satisfies Source<LinkSignal>;
}

/** Works out the transforms of links that are not simply nodes. */
export interface Solver {
  readonly links: readonly number[];
  survey(timeline: Timeline): Survey;
  /** A transform for each link at each of the clip's times; with no timeline, at rest. */
  solve(timeline: Timeline | undefined, times: Float64Array): Float32Array;
}

export function solvedSource(solver: Solver, timeline: Timeline): Source<LinkSignal> {
  const places = new Map(solver.links.map((link, place) => [link, place * TRANSFORM_SIZE]));
  return {
    signals: signalsOf(solver.links, solver.survey(timeline)),
    read(times, signals) {
      const values = solver.solve(timeline, timeline.clipTimes(times));
      const stride = places.size * TRANSFORM_SIZE;
      return signals.map(({ link, channel }) => ({ values, offset: (places.get(link) ?? 0) + channel.offset, stride }));
    },
  };
}

/** The nodes' own transforms, time after time. */
export function bakeTransforms(scene: Scene, clip: Clip | null, times: Float64Array, nodes?: number[]): Float32Array {
  const baked = scene.bake(clip, { times, nodes });
  const count = baked.nodes.length * times.length;
  const transforms = new Float32Array(count * TRANSFORM_SIZE);
  for (const { baked: name, offset, width } of CHANNELS) {
    const values = baked[name];
    for (let i = 0; i < count; i++) {
      for (let k = 0; k < width; k++) transforms[i * TRANSFORM_SIZE + offset + k] = values[i * width + k];
    }
  }
  return transforms;
}

export function transformAt(transforms: Float32Array, index: number): Float32Array {
  return transforms.subarray(index * TRANSFORM_SIZE, (index + 1) * TRANSFORM_SIZE);
}
