// Puts together the rr_retarget_plan of a clip and a character.
import {
  rr_arm,
  rr_bone,
  rr_bulk,
  rr_contact,
  rr_follower_group,
  rr_leg,
  rr_placing,
  rr_reading_group,
  rr_retarget_plan,
  rr_twist,
} from "../generated/shared.js";
import { add, angleBetween, DEGREE, inverse, length, multiply, ORIGIN, rotate, scale } from "../humanoid/geometry.js";
import type { Posture } from "../humanoid/rig.js";
import type { Clip } from "../types.js";
import { BonePlan, type Reading } from "./bones.js";
import { planContacts } from "./contacts.js";
import type { Donor } from "./donor.js";
import { linkExtremities } from "./extremities.js";
import type { Figure } from "./figure.js";
import { type Follower, hipsOffset, planFollowers } from "./followers.js";
import { type Footfalls, findFootfalls } from "./footfalls.js";
import { writeLinks } from "./links.js";
import { inGroups, PlanWriter, sideBySide } from "./plan-writer.js";
import { line } from "./skeleton.js";
import { posturesOf } from "./times.js";

export interface BodyPlan {
  plan: Uint8Array;
  /** The character's nodes that it writes, and the source's that it reads. */
  posed: number[];
  read: number[];
}

/** A joint that slides does so for much of a clip, so a few frames show it. */
const RIGIDITY_PROBES = 11;

/** The height of the hips over the legs' length, when the figure stands. */
const hipHeight = ({ soles, legLength }: Figure): number => 1 - (soles[0].heel[1] + soles[1].heel[1]) / 2 / legLength;

/** Whether the frame's axis lies along its bone throughout, as it does unless joints slide or hang from elsewhere. */
function isRigid({ rig }: Figure, postures: Posture[], { node, frame, aim }: Reading): boolean {
  if (!aim) return true;
  const strays = (posture: Posture): number =>
    angleBetween(rotate(multiply(posture(node).rotation, frame), aim.axis), line(posture, aim.from, aim.to));
  return rig.tree.parents[aim.to] === node && postures.every((posture) => strays(posture) < 0.05 * DEGREE);
}

function writeReadings(writer: PlanWriter, source: Figure, clip: Clip, readings: Reading[]): void {
  const postures = posturesOf(source.rig, clip, RIGIDITY_PROBES);
  const groups = inGroups(readings).map((group) => ({
    floats: {
      frame: sideBySide(group.map(({ frame }) => frame)),
      mirror: group.map(({ node }) => (source.rig.rest(node).scale < 0 ? -1 : 1)),
      axis: sideBySide(group.map(({ aim }) => aim?.axis ?? ORIGIN)),
    },
    integers: {
      nodes: group.map(({ node }) => node),
      from: group.map(({ aim }) => aim?.from ?? 0),
      to: group.map(({ aim }) => aim?.to ?? 0),
      swings: Number(!group.every((reading) => isRigid(source, postures, reading))),
    },
  }));
  writer.set(rr_retarget_plan, { integers: { readings: writer.list(rr_reading_group, groups) } });
}

function writeFollowers(writer: PlanWriter, followers: Follower[]): void {
  const groups = inGroups(followers).map((group) => ({
    floats: {
      before: sideBySide(group.map(({ before }) => before)),
      after: sideBySide(group.map(({ after }) => after)),
    },
    integers: {
      nodes: group.map(({ node }) => node),
      bones: group.map(({ bone }) => bone),
      carriers: group.map(({ carrier }) => carrier),
    },
  }));
  const placings = followers.flatMap(({ node, bone, carrier, before, placing }) =>
    placing ? { floats: { ...placing, turn: before }, integers: { node, bone, carrier } } : [],
  );
  writer.set(rr_retarget_plan, {
    integers: { followers: writer.list(rr_follower_group, groups), placings: writer.list(rr_placing, placings) },
  });
}

function writeBones(writer: PlanWriter, { bones, twists }: BonePlan): void {
  const boneItems = bones.map(({ parent, offset, blend: [reading, next_reading, blend] }) => ({
    floats: { offset, blend },
    integers: { parent, reading, next_reading },
  }));
  const twistItems = twists.map(({ axis, neutral, share, base, outer, inner }) => ({
    floats: { axis, neutral, share },
    integers: { base, outer, inner },
  }));
  writer.set(rr_retarget_plan, {
    integers: {
      bones: writer.list(rr_bone, boneItems),
      twists: writer.list(rr_twist, twistItems),
    },
  });
}

function writeLimbs(writer: PlanWriter, target: Figure, source: Figure, bones: BonePlan, footfalls: Footfalls): void {
  const size = target.legLength / source.legLength;
  const legs = target.legs.map(({ joints, side }, i) => {
    const [{ heel, ball, ballRadius, toeReach }, theirs] = [target.soles[i], source.soles[i]];
    const toes = target.humanoid[`${side}Toes`];
    return {
      floats: {
        heel,
        ball,
        source_heel: scale(theirs.heel, size),
        source_ball: scale(theirs.ball, size),
        ball_radius: ballRadius,
        source_ball_radius: theirs.ballRadius * size,
        // With no toes in the source to follow, they start to bend well before they touch, or they would flick.
        toe_reach: source.humanoid[`${side}Toes`] === undefined ? 3 * toeReach : toeReach,
      },
      integers: {
        thigh: bones.boneOf(joints[0]),
        source_foot: source.legs[i].joints[2],
        toes: toes === undefined ? 0 : bones.boneOf(toes),
        contacts: writer.list(rr_contact, planContacts(target, source, footfalls, i)),
      },
    };
  });
  const arms = target.arms.map(({ joints, axis }, i) => ({
    floats: {
      tip: scale(axis, target.hands[i].reach),
      source_tip: scale(axis, source.hands[i].reach * size),
      clearance: Math.max(0, target.hands[i].radius - source.hands[i].radius * size),
    },
    integers: { upper_arm: bones.boneOf(joints[0]), source_hand: source.arms[i].joints[2] },
  }));
  writer.set(rr_retarget_plan, { integers: { legs: writer.list(rr_leg, legs), arms: writer.list(rr_arm, arms) } });
}

function writeBulks(writer: PlanWriter, target: Figure, bones: BonePlan): void {
  const items = target.bulks().map(({ node, centre, radii }) => {
    const fromBone = node === target.hips ? add(centre, hipsOffset(target)) : centre;
    return {
      floats: { centre: fromBone, radii, reach: length(fromBone) + Math.max(...radii) },
      integers: { bone: bones.boneOf(node) },
    };
  });
  writer.set(rr_retarget_plan, { integers: { bulks: writer.list(rr_bulk, items) } });
}

export function planBody(
  target: Figure,
  source: Figure,
  { clip, record }: Donor,
  { morphs, plantFeet }: { morphs: [number, number][]; plantFeet: boolean },
): BodyPlan {
  const bones = new BonePlan(target, source);
  const followers = planFollowers(target, bones);
  const followed = new Set(followers.map(({ node }) => node));
  const links = linkExtremities(target, source).filter(({ node }) => !followed.has(node));
  const footfalls = findFootfalls(source, clip, record.untrimmedTime(0));

  const writer = new PlanWriter(rr_retarget_plan);
  writeLinks(writer, { links, morphs, visibilities: [] });
  writeReadings(writer, source, clip, bones.readings);
  writeBones(writer, bones);
  writeFollowers(writer, followers);
  writeLimbs(writer, target, source, bones, footfalls);
  if (footfalls.hasFloor) writeBulks(writer, target, bones);
  writer.set(rr_retarget_plan, {
    floats: {
      source_turn: inverse(source.home.rotation),
      source_origin: add(source.home.position, scale(source.rig.up, footfalls.floor * source.legLength)),
      source_scale: target.legLength / source.legLength,
      height_scale: hipHeight(target) / hipHeight(source),
      leg_length: target.legLength,
    },
    integers: {
      plants_feet: Number(plantFeet),
      source_thighs: source.legs.map(({ joints }) => joints[0]),
    },
  });
  return {
    plan: writer.finish(),
    posed: [...followed, ...links.map(({ node }) => node)],
    read: [...bones.readings.map(({ node }) => node), ...links.map((link) => link.source)],
  };
}
