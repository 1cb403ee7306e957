// Writes the rr_link_plan that every plan begins with.
import {
  RR_DRIVES_ROTATION,
  RR_DRIVES_SCALE,
  RR_DRIVES_TRANSLATION,
  rr_index_pair,
  rr_link_group,
  rr_link_plan,
} from "../generated/shared.js";
import { multiply } from "../humanoid/geometry.js";
import type { Quaternion } from "../types.js";
import { type Fields, LANES, type PlanWriter } from "./plan-writer.js";

/** How a node's local transform follows a source node's. Each part is four columns, as in rr_link_group, or is not driven. */
export interface Link {
  node: number;
  source: number;
  translation?: number[];
  rotation?: number[];
  scale?: number[];
}

export interface Links {
  links: Link[];
  /** Each is a morph or a node here, then the source's. */
  morphs: [number, number][];
  visibilities: [number, number][];
  /** Whether, in all but these RR_DRIVES parts, a source node always has the transform that a node has at rest. */
  restsAlike?(node: number, source: number, driven: number): boolean;
}

/** A group of a local pose has three, four and three numbers in each lane. */
const GROUP_FLOATS = 10 * LANES;
/** Links come from rest poses in 32-bit floats, so one that changes nothing is only this near to it. */
const ROUNDING = 2e-7;

const SAME_VECTOR = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0];
const UNIT_QUATERNIONS: Quaternion[] = [
  [1, 0, 0, 0],
  [0, 1, 0, 0],
  [0, 0, 1, 0],
  [0, 0, 0, 1],
];
const PARTS = [
  { part: "translation", mask: "translated", bit: RR_DRIVES_TRANSLATION, same: SAME_VECTOR },
  { part: "rotation", mask: "rotated", bit: RR_DRIVES_ROTATION, same: UNIT_QUATERNIONS.flat() },
  { part: "scale", mask: "scaled", bit: RR_DRIVES_SCALE, same: SAME_VECTOR },
] as const;

/** The columns of before * (the source's rotation) * after. */
export function rotationColumns(before: Quaternion, after: Quaternion): number[] {
  return ([] as number[]).concat(...UNIT_QUATERNIONS.map((basis) => multiply(before, basis, after)));
}

function groupOf(group: number, links: Link[], restsAlike: Links["restsAlike"]): Fields<keyof typeof rr_link_group> {
  const startOf = (node: number): number => Math.floor(node / LANES) * GROUP_FLOATS;
  // Lanes that are not driven read the first source's neighbours, and ignore them.
  const aligned = [0, 1, 2, 3].map((lane) => startOf(links[0].source) + lane);
  const sourceFloats = [...aligned];
  for (const { node, source } of links) sourceFloats[node % LANES] = startOf(source) + (source % LANES);

  const floats: Record<string, number[]> = {};
  const masks: Record<string, number[]> = {};
  let [drives, changes] = [0, 0];
  for (const { part, mask, bit, same } of PARTS) {
    for (const { node, [part]: columns } of links) {
      if (!columns) continue;
      drives |= bit;
      masks[mask] ??= [0, 0, 0, 0];
      masks[mask][node % LANES] = -1;
      floats[part] ??= Array(same.length * LANES).fill(0);
      columns.forEach((value, i) => {
        floats[part][i * LANES + (node % LANES)] = value;
        if (Math.abs(value - same[i]) > ROUNDING) changes |= bit;
      });
    }
  }
  const isAligned = sourceFloats.every((at, lane) => at === aligned[lane]);
  const firstSource = links[0].source - (links[0].source % LANES);
  const isCopied = (lane: number): boolean => {
    const driven = PARTS.reduce((bits, { mask, bit }) => bits | (masks[mask]?.[lane] ? bit : 0), 0);
    return restsAlike?.(group * LANES + lane, firstSource + lane, driven) ?? false;
  };
  const isCopy = isAligned && changes === 0 && [0, 1, 2, 3].every(isCopied);
  return {
    floats,
    integers: {
      ...masks,
      group,
      is_copy: Number(isCopy),
      drives,
      changes,
      is_aligned: Number(isAligned),
      source_floats: sourceFloats,
    },
  };
}

export function writeLinks(writer: PlanWriter, { links, morphs, visibilities, restsAlike }: Links): void {
  const groups = new Map<number, Link[]>();
  for (const link of links) {
    const group = Math.floor(link.node / LANES);
    groups.set(group, [...(groups.get(group) ?? []), link]);
  }
  const pairs = (items: [number, number][]) =>
    writer.list(
      rr_index_pair,
      items.map(([index, source]) => ({ integers: { index, source } })),
    );
  writer.set(rr_link_plan, {
    integers: {
      groups: writer.list(
        rr_link_group,
        Array.from(groups, ([group, members]) => groupOf(group, members, restsAlike)),
      ),
      morphs: pairs(morphs),
      visibilities: pairs(visibilities),
    },
  });
}
