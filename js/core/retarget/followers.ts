// Says how each of the character's nodes follows its bone, whatever its axes, its scale and its parent.
import { RR_BONE_GROUND, RR_BONE_HIPS, RR_BONE_TRAVEL } from "../generated/shared.js";
import {
  add,
  best,
  distance,
  inverse,
  invert,
  multiply,
  ORIGIN,
  type Placement,
  place,
  quaternionAt,
  rotate,
  subtract,
  unrotate,
} from "../humanoid/geometry.js";
import type { Rig } from "../humanoid/rig.js";
import type { Quaternion, Vec3 } from "../types.js";
import type { BonePlan } from "./bones.js";
import type { Figure } from "./figure.js";
import { centre } from "./skeleton.js";

/** A lane of an rr_follower_group, with its rr_placing if it needs one. */
export interface Follower {
  node: number;
  bone: number;
  carrier: number;
  before: Quaternion;
  after: Quaternion;
  placing: { offset: Vec3; origin: Vec3; scale: number } | undefined;
}

interface Attachment {
  bone: number;
  /** The bone without any twist that was added to it. */
  base: number;
  /** The bone's frame, in the node's own. */
  frame: Quaternion;
  /** The node's place in the bone's frame. */
  offset: Vec3;
  /** The bone that carries it to its place with no change of its translation, if any. */
  naturalCarrier?: number;
}

/** What a node's world rotation has beyond its parent's and its own: a half turn where one scale is negative. */
export function flipOf({ rest, restRotations, tree }: Rig, node: number): Quaternion {
  const expected = multiply(rest(tree.parents[node]).rotation, quaternionAt(restRotations, node * 4));
  return multiply(inverse(expected), rest(node).rotation);
}

/** For a node that moves with another's bone, as the reference pose has the two. */
function beside({ reference, anatomy }: Figure, node: number, leader: number): Pick<Attachment, "frame" | "offset"> {
  const world = anatomy.frameIn(reference, leader);
  return {
    frame: multiply(inverse(reference(node).rotation), world),
    offset: unrotate(world, subtract(reference(node).position, reference(leader).position)),
  };
}

/** The place of the hips' node in the frame of their bone, which lies between the thighs. */
export function hipsOffset({ anatomy, rig: { rest }, hips, legs }: Figure): Vec3 {
  return unrotate(anatomy.frameIn(rest, hips), subtract(rest(hips).position, centre(rest, legs)));
}

function attachBones(figure: Figure, plan: BonePlan): Map<number, Attachment> {
  const { anatomy, hips } = figure;
  const attached = new Map<number, Attachment>();
  plan.bones.forEach(({ node, parent }, i) => {
    const bone = RR_BONE_HIPS + i;
    const placing = node === hips ? { offset: hipsOffset(figure) } : { offset: ORIGIN, naturalCarrier: parent };
    attached.set(node, { bone, base: bone, frame: anatomy.frame(node), ...placing });
  });
  plan.twists.forEach(({ node, base }, i) => {
    const own = attached.get(node) ?? { ...beside(figure, node, plan.bone(base).node), base, naturalCarrier: base };
    attached.set(node, { ...own, bone: RR_BONE_HIPS + plan.bones.length + i });
  });
  return attached;
}

/**
 * Constraints do not survive an export, so joints that carry skin may hang from controls that nothing moves, as the
 * face and pelvis of a Rigify rig do. Each goes with the bone that its controls lie on, or else with the nearest.
 */
function attachStrays(figure: Figure, plan: BonePlan, attached: Map<number, Attachment>): void {
  const { rig, reference, legLength } = figure;
  const { parents } = rig.tree;
  const body = [...attached.keys()];
  const skins = rig.skins.filter(({ skin }) => skin.joints.some((node) => attached.has(node)));
  const skinned = new Set(skins.flatMap(({ skin }) => [...skin.joints]));
  const nearestWithin = (node: number, reach: number): number | undefined => {
    const gapTo = (own: number): number => distance(reference(own).position, reference(node).position);
    const nearest = best(plan.bones, (bone) => -gapTo(bone.node))?.node;
    return nearest !== undefined && gapTo(nearest) < reach * legLength ? nearest : undefined;
  };
  const isCarried = new Uint8Array(parents.length);
  for (let node = 0; node < parents.length; node++) {
    isCarried[node] = Number(attached.has(node) || isCarried[parents[node]] === 1);
    if (isCarried[node] || !(rig.flesh[node] > 0) || !skinned.has(node)) continue;
    if (body.some((own) => rig.tree.holds(node, own))) continue;
    let leader: number | undefined;
    for (let above = parents[node]; above >= 0 && leader === undefined; above = parents[above])
      leader = nearestWithin(above, 0.001);
    leader ??= nearestWithin(node, 0.35);
    const led = leader === undefined ? undefined : attached.get(leader);
    if (leader === undefined || !led) continue;
    const { frame, offset } = beside(figure, node, leader);
    attached.set(node, { bone: led.base, base: led.base, frame, offset: add(offset, led.offset) });
    isCarried[node] = 1;
  }
}

/** An IK target that rests on its hand or foot stays on it, since an engine pins the limb to it and props hang from it. */
function attachIkTargets(figure: Figure, attached: Map<number, Attachment>): void {
  const { rig, arms, legs, legLength } = figure;
  const ends = [...arms, ...legs].map(({ joints }) => joints[2]);
  const body = [...attached.keys()];
  rig.labels.forEach(({ control, part }, node) => {
    if (!control || (part !== "Hand" && part !== "Foot")) return;
    const end = ends.find((own) => distance(rig.rest(own).position, rig.rest(node).position) < 0.01 * legLength);
    if (end === undefined || body.some((own) => rig.tree.holds(own, node) || rig.tree.holds(node, own))) return;
    const { base } = attached.get(end) as Attachment;
    attached.set(node, { bone: base, base, ...beside({ ...figure, reference: rig.rest }, node, end) });
  });
}

/** Where the hips do not hold the whole body, the node that does takes the travel, so that inPlace() can take it out. */
function attachRoot({ rig, home }: Figure, attached: Map<number, Attachment>): void {
  const root = rig.tree.common(...attached.keys());
  if (root < 0 || attached.has(root)) return;
  const frame = multiply(inverse(rig.rest(root).rotation), home.rotation);
  const offset = place(invert(home), rig.rest(root).position);
  attached.set(root, { bone: RR_BONE_TRAVEL, base: RR_BONE_TRAVEL, frame, offset });
}

export function planFollowers(figure: Figure, plan: BonePlan): Follower[] {
  const { rig, home } = figure;
  const attached = attachBones(figure, plan);
  attachStrays(figure, plan, attached);
  attachIkTargets(figure, attached);
  attachRoot(figure, attached);

  /** The bone that a node moves with, and where the rest pose has that bone. */
  const carrierOf = (node: number): [bone: number, base: number, Placement] => {
    let above = node;
    while (above >= 0 && !attached.has(above)) above = rig.tree.parents[above];
    const own = attached.get(above);
    if (!own) return [RR_BONE_GROUND, RR_BONE_GROUND, home];
    const rotation = multiply(rig.rest(above).rotation, own.frame);
    const position = subtract(rig.rest(above).position, rotate(rotation, own.offset));
    return [own.bone, own.base, { position, rotation, scale: 1 }];
  };
  return Array.from(attached, ([node, { bone, frame, offset, naturalCarrier }]) => {
    const toParent = invert(rig.rest(rig.tree.parents[node]));
    const [carrier, base, { position, rotation }] = carrierOf(rig.tree.parents[node]);
    return {
      node,
      bone,
      carrier,
      before: multiply(toParent.rotation, rotation),
      after: multiply(inverse(frame), inverse(flipOf(rig, node))),
      placing:
        base === naturalCarrier ? undefined : { offset, origin: place(toParent, position), scale: toParent.scale },
    };
  });
}
