// Which nodes, clips and times the flags ask for in one scene.
import type { Clip, Scene } from "rigreel";
import { nearMatches } from "../near.js";
import { quote } from "../terminal.js";
import type { Settings } from "./settings.js";

/** An end this close to a frame, in frames, is that frame, as in bake(). */
const FRAME_TOLERANCE = 1e-3;
/** FBX counts time in ticks, so its end can miss a frame by this many seconds. */
const TICK_TOLERANCE = 1e-8;
const MOST_FRAMES = 2 ** 32;

/** The frames of one clip, or the one frame of the rest pose. */
export interface Take {
  clip: Clip | undefined;
  /** The clip's name, with its position added when an earlier clip has the same. */
  label: string;
  frameCount: number;
  timeAt(frame: number): number;
}

export function selectNodes(nodes: Scene["nodes"], patterns: string[]): Int32Array {
  if (patterns.length === 0) return Int32Array.from(nodes.names.keys());
  const found = patterns.flatMap((pattern) => {
    const matches = (nodes as typeof nodes & { find(pattern: string): number[] }).find(pattern);
    if (matches.length > 0) return matches;
    const advice = pattern.includes(",") ? " For several patterns, repeat --nodes or write {A,B}." : "";
    throw new Error(`no node matches ${quote(pattern)}. ${nearMatches(pattern, nodes.names)}${advice}`);
  });
  return Int32Array.from(new Set(found)).sort();
}

function frameTimes(clip: Clip, frameRate: number | undefined, settings: Settings): Omit<Take, "clip" | "label"> {
  const { times, fps = frameRate ?? 30, from = 0, to = clip.duration } = settings;
  if (times) return { frameCount: times.length, timeAt: (frame) => times[frame] };
  if (from > to) throw new Error(`--from ${from} is after the end of the clip ${quote(clip.name)}, at ${to} s`);
  const last = Math.max(Math.ceil((to - from) * fps - FRAME_TOLERANCE), to > from ? 1 : 0);
  if (!(last < MOST_FRAMES)) throw new Error(`${to - from} s at ${fps} fps is too many frames. Use --fps or --to.`);
  const onFrame = settings.to === undefined && Math.abs(from + last / fps - to) < TICK_TOLERANCE;
  return { frameCount: last + 1, timeAt: (frame) => (frame < last || onFrame ? from + frame / fps : to) };
}

export function selectTakes({ clips, file }: Scene, settings: Settings): Take[] {
  const labels = new Set<string>();
  clips.forEach(({ name }, i) => {
    let label = name;
    while (labels.has(label)) label += `#${i}`;
    labels.add(label);
  });
  const names = [...labels];
  const take = (i: number): Take => ({
    clip: clips[i],
    label: names[i],
    ...frameTimes(clips[i], file.frameRate, settings),
  });

  const wanted = settings.clip;
  if (wanted !== undefined) {
    const index = labels.has(wanted) || !/^\d+$/.test(wanted) ? names.indexOf(wanted) : Number(wanted);
    if (!clips[index]) throw new Error(`no clip is named ${quote(wanted)}. ${nearMatches(wanted, names)}`);
    return [take(index)];
  }
  if (clips.length === 0) return [{ clip: undefined, label: "", frameCount: 1, timeAt: () => 0 }];
  return settings.allClips ? clips.map((_, i) => take(i)) : [take(0)];
}
