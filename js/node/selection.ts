// Which nodes and clips the flags ask for in one scene.
import type { Clip, Scene } from "rigreel";
import type { Job } from "./batch/task.js";
import { nearMatches } from "./near.js";
import type { TableSettings, TimeRange } from "./scene-flags.js";
import { quote, quoteList } from "./terminal.js";

export interface LabelledClip {
  clip: Clip;
  /** The clip's name, with its position added when an earlier clip has the same. */
  label: string;
}

/** In the scene's order; every node when there is no pattern. */
export function selectNodes(nodes: Scene["nodes"], patterns: readonly string[]): Int32Array {
  if (patterns.length === 0) return Int32Array.from(nodes.names.keys());
  const found = patterns.flatMap((pattern) => {
    const matches = nodes.find(pattern);
    if (matches.length > 0) return matches;
    const advice = pattern.includes(",") ? " For several patterns, repeat --nodes or write {A,B}." : "";
    throw new Error(`no node matches ${quote(pattern)}. ${nearMatches(pattern, nodes.names)}${advice}`);
  });
  return Int32Array.from(new Set(found)).sort();
}

export function labelClips(clips: readonly Clip[]): LabelledClip[] {
  const labels = new Set<string>();
  return clips.map((clip, i) => {
    let label = clip.name;
    while (labels.has(label)) label += `#${i}`;
    labels.add(label);
    return { clip, label };
  });
}

/** By its label, or else by its position. */
export function findClip<Found extends LabelledClip>(clips: readonly Found[], wanted: string): Found {
  const found = clips.find(({ label }) => label === wanted) ?? (/^\d+$/.test(wanted) && clips[Number(wanted)]);
  if (found) return found;
  const labels = clips.map(({ label }) => label);
  throw new Error(`no clip is named ${quote(wanted)}. ${nearMatches(wanted, labels)}`);
}

export function rangeIn(clip: Clip, { from = 0, to = clip.duration }: TimeRange): { from: number; to: number } {
  if (from > to) throw new Error(`--from ${from} is after the end of the clip ${quote(clip.name)}, at ${to} s`);
  return { from, to };
}

export const hasMotion = ({ keyRange: [first, last] }: Clip): boolean => last > first;

export function describePassingOver(chosen: LabelledClip, clips: readonly LabelledClip[]): string {
  const others = clips.filter((other) => other !== chosen).map(({ label }) => label);
  return `took the clip ${quote(chosen.label)} and passed over ${quoteList(others)}.`;
}

/** With no flag it is the scene's default clip, and a warning names the others. */
export function selectClips(job: Job, scene: Scene, choice: TableSettings): LabelledClip[] {
  const clips = labelClips(scene.clips);
  if (choice.clip !== undefined) return [findClip(clips, choice.clip)];
  if (choice.allClips || clips.length <= 1) return clips;
  const chosen = clips.find(({ clip }) => clip === scene.defaultClip) ?? clips[0];
  job.warn(`${describePassingOver(chosen, clips)} Use --clip or --all-clips.`);
  return [chosen];
}
