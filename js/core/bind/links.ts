// Turns a pairing into the links of src/play/retarget/plan.h: the target's local transform is
// before * (the source's) * after.
import { RR_DRIVES_ROTATION, RR_DRIVES_SCALE, RR_DRIVES_TRANSLATION } from "../generated/shared.js";
import {
  compose,
  invert,
  multiply,
  ORIGIN,
  type Placement,
  quaternionAt,
  relative,
  rotate,
  scale,
  turnBetween,
  unrotate,
  X,
  Y,
  Z,
} from "../humanoid/geometry.js";
import type { Rig } from "../humanoid/rig.js";
import type { Donor } from "../retarget/donor.js";
import { type Link, rotationColumns } from "../retarget/links.js";
import type { Convention } from "./convention.js";
import type { JointAxes } from "./joint-axes.js";
import { DRIVES_TRANSFORM, type Pairing } from "./pairing.js";

/** Radians, or a share of a scale: the two ways of `beforeOf` are taken as equal within rounding and retouching. */
const CLEARLY_NEARER = 0.05;

function translationColumns(before: Placement): number[] {
  return [...[X, Y, Z].flatMap((axis) => scale(rotate(before.rotation, axis), before.scale)), ...before.position];
}

/** Each axis takes the scales of the source's axes as far as it lies along them. */
function scaleColumns(before: Placement, after: Placement): number[] {
  const shares = [X, Y, Z].flatMap((axis) => unrotate(after.rotation, axis));
  return [...shares.map((share) => share * share * before.scale * after.scale), ...ORIGIN];
}

export function linkNodes(pairing: Pairing, convention: Convention, axes: JointAxes): Link[] {
  const { target, source, sources, drives, anchors } = pairing;
  const theirRest = (node: number): Placement => compose(convention.toTarget, source.rest(node));
  const afterOf = (node: number): Placement => ({
    position: ORIGIN,
    rotation: axes.get(node) ?? convention.rotation,
    scale: convention.scale,
  });

  /** The source parent's frame in the target parent's, as the rest poses have it. The anchor's two frames coincide. */
  const bridge = (node: number): Placement => {
    const anchor = anchors[node];
    let frame = theirRest(source.tree.parents[sources[node]]);
    if (anchor >= 0)
      frame = compose(target.rest(anchor), relative(compose(theirRest(sources[anchor]), afterOf(anchor)), frame));
    return relative(target.rest(target.tree.parents[node]), frame);
  };
  /** How far from its own rest transform the node is put by the source's. */
  const restMisfit = (node: number, before: Placement): number => {
    const other = sources[node];
    const turned = multiply(before.rotation, quaternionAt(source.restRotations, other * 4), afterOf(node).rotation);
    const theirScale = source.rest(other).scale / source.rest(source.tree.parents[other]).scale;
    const ownScale = target.rest(node).scale / target.rest(target.tree.parents[node]).scale;
    const growth = Math.log(Math.abs((before.scale * theirScale * convention.scale) / ownScale));
    return turnBetween(turned, quaternionAt(target.restRotations, node * 4)) + Math.abs(growth);
  };
  const beforeOf = (node: number): Placement => {
    const parent = target.tree.parents[node];
    if (parent < 0 || sources[parent] < 0 || sources[parent] !== source.tree.parents[sources[node]])
      return bridge(node);
    const direct = invert(afterOf(parent));
    if (anchors[node] >= 0) return direct;
    // A parent that the clip leaves alone may be where the host wants the figure, or may hold an exporter's conversion.
    const bridged = bridge(node);
    return restMisfit(node, bridged) < restMisfit(node, direct) - CLEARLY_NEARER ? bridged : direct;
  };

  return [...sources.keys()].flatMap((node) => {
    if (!(drives[node] & DRIVES_TRANSFORM)) return [];
    const [found, after] = [beforeOf(node), afterOf(node)];
    // A parent that is scaled to nothing at rest has no frame to convert from.
    const before = Number.isFinite(found.scale + 1 / found.scale) ? found : invert(after);
    const link: Link = { node, source: sources[node] };
    if (drives[node] & RR_DRIVES_TRANSLATION) link.translation = translationColumns(before);
    if (drives[node] & RR_DRIVES_ROTATION) link.rotation = rotationColumns(before.rotation, after.rotation);
    if (drives[node] & RR_DRIVES_SCALE) link.scale = scaleColumns(before, after);
    return link;
  });
}

/** See Links. Lanes past the last node hold the identity, which no node need have, so they are never alike. */
export function restsAlike(target: Rig, node: number, { rig, drives }: Donor, source: number, driven: number): boolean {
  const parts = [
    [RR_DRIVES_TRANSLATION, "restTranslations", 3],
    [RR_DRIVES_ROTATION, "restRotations", 4],
    [RR_DRIVES_SCALE, "restScales", 3],
  ] as const;
  return parts.every(([bit, array, width]) => {
    const own = target[array].subarray(node * width, (node + 1) * width);
    const isSame = own.length > 0 && own.every((value, i) => value === rig[array][source * width + i]);
    return driven & bit || (isSame && !(drives[source] & bit));
  });
}
