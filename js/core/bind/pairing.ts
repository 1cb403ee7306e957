// Pairs the nodes of two scenes by name, and measures the bones that they then share.
import { RR_DRIVES_ROTATION, RR_DRIVES_SCALE, RR_DRIVES_TRANSLATION } from "../generated/shared.js";
import { distance, length, relative, vectorAt } from "../humanoid/geometry.js";
import type { Rig } from "../humanoid/rig.js";
import { evenTimes } from "../retarget/times.js";
import type { Clip, Vec3 } from "../types.js";

export const DRIVES_TRANSFORM = RR_DRIVES_TRANSLATION | RR_DRIVES_ROTATION | RR_DRIVES_SCALE;

/** From a paired node to the next one below it, in each scene's own frame and units for the upper node. */
export interface SharedBone {
  from: number;
  to: number;
  own: Vec3;
  theirs: Vec3;
}

/** Its arrays have an item for each node of the target. */
export interface Pairing {
  target: Rig;
  source: Rig;
  clip: Clip;
  /** The source's node, or -1. */
  sources: Int32Array;
  /** What the clip drives of that node, as RR_DRIVES bits. */
  drives: Uint8Array;
  /** The nearest ancestor whose transform the clip drives, or -1. */
  anchors: Int32Array;
  /** The nearest paired ancestor, if it is an ancestor in the source too; else -1. */
  uppers: Int32Array;
  /** The bones that the clip turns and keeps rigid. Only these lie the same way in their joints in any pose. */
  bones: SharedBone[];
}

/** Enough to see that a node travels. */
const PROBES = 5;

const withoutNamespace = (name: string): string => name.slice(name.lastIndexOf(":") + 1);

function group(names: readonly string[], keyOf: (name: string) => string): Map<string, number[]> {
  const groups = new Map<string, number[]>();
  names.forEach((name, index) => {
    const members = groups.get(keyOf(name));
    if (members) members.push(index);
    else groups.set(keyOf(name), [index]);
  });
  return groups;
}

/**
 * For each of `names`, the position of its counterpart in `others` or -1. Equal names pair up in order. The rest match
 * without their namespaces, if that leaves exactly one on each side.
 */
export function matchNames(names: readonly string[], others: readonly string[]): Int32Array {
  const matches = new Int32Array(names.length).fill(-1);
  const exact = group(others, String);
  for (const [name, members] of group(names, String)) {
    exact
      .get(name)
      ?.slice(0, members.length)
      .forEach((other, i) => {
        matches[members[i]] = other;
      });
  }
  const loose = group(others, withoutNamespace);
  for (const [name, [member, ...rivals]] of group(names, withoutNamespace)) {
    const candidates = loose.get(name);
    if (matches[member] < 0 && rivals.length === 0 && candidates?.length === 1) matches[member] = candidates[0];
  }
  return matches;
}

function sharedBones({ target, source, clip, sources, anchors, uppers }: Omit<Pairing, "bones">): SharedBone[] {
  const ends = [...sources.keys()].filter((node) => uppers[node] >= 0 && anchors[node] >= 0);
  if (ends.length === 0) return [];
  const nodes = ends.map((node) => sources[node]);
  const { translations } = source.scene.bake(clip, {
    times: evenTimes(clip, PROBES),
    nodes,
    channels: ["translations"],
  });
  return ends.flatMap((to, i) => {
    const from = uppers[to];
    const own = relative(target.rest(from), target.rest(to)).position;
    const theirs = relative(source.rest(sources[from]), source.rest(sources[to])).position;
    const atRest = vectorAt(source.restTranslations, sources[to] * 3);
    // Baked mocap wobbles, but by far less than a twentieth of a bone.
    for (let frame = 0; frame < PROBES; frame++)
      if (distance(vectorAt(translations, (frame * ends.length + i) * 3), atRest) > length(theirs) / 20) return [];
    return length(own) > 0 && length(theirs) > 0 ? { from, to, own, theirs } : [];
  });
}

/** `sourceNames` are the names to look for, and `sourceDrives` what the clip drives of each of the source's nodes. */
export function pairNodes(
  target: Rig,
  source: Rig,
  clip: Clip,
  sourceNames: readonly string[],
  sourceDrives: Uint8Array,
): Pairing {
  const { parents } = target.tree;
  const sources = matchNames(target.names, sourceNames);
  const drives = Uint8Array.from(sources, (other) => sourceDrives[other] ?? 0);
  const [anchors, paired] = [0, 1].map(() => new Int32Array(parents.length).fill(-1));
  parents.forEach((parent, node) => {
    if (parent < 0) return;
    anchors[node] = drives[parent] & DRIVES_TRANSFORM ? parent : anchors[parent];
    paired[node] = sources[parent] >= 0 ? parent : paired[parent];
  });
  const uppers = paired.map((upper, node) =>
    upper >= 0 && sources[node] >= 0 && source.tree.holds(sources[upper], sources[node]) ? upper : -1,
  );
  const pairing = { target, source, clip, sources, drives, anchors, uppers };
  // Rounding leaves joints that coincide a hair apart, in no direction that means anything.
  const bones = sharedBones(pairing);
  const worldLength = ({ from, own }: SharedBone): number => length(own) * Math.abs(target.rest(from).scale);
  const longest = bones.reduce((most, bone) => Math.max(most, worldLength(bone)), 0);
  return { ...pairing, bones: bones.filter((bone) => worldLength(bone) > longest / 1000) };
}
