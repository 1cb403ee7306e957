// Puts together the rr_retarget_plan of a clip and a character.
import {
  rr_arm,
  rr_bone,
  rr_contact,
  rr_follower,
  rr_leg,
  rr_reading,
  rr_retarget_plan,
  rr_twist,
} from "../generated/shared.js";
import { add, inverse, scale } from "../humanoid/geometry.js";
import { BonePlan } from "./bones.js";
import { planContacts } from "./contacts.js";
import type { Donor } from "./donor.js";
import { linkExtremities } from "./extremities.js";
import type { Figure } from "./figure.js";
import { planFollowers } from "./followers.js";
import { type Footfalls, findFootfalls } from "./footfalls.js";
import { writeLinks } from "./links.js";
import { PlanWriter } from "./plan-writer.js";

export interface BodyPlan {
  plan: Uint8Array;
  /** The character's nodes that it writes, and the source's that it reads. */
  posed: number[];
  read: number[];
}

/** The height of the hips over the legs' length, when the figure stands. */
const hipHeight = ({ soles, legLength }: Figure): number => 1 - (soles[0].heel[1] + soles[1].heel[1]) / 2 / legLength;

function writeBones(writer: PlanWriter, { readings, bones, twists }: BonePlan): void {
  const readingItems = readings.map(({ node, frame, aim }) => ({
    floats: { frame, axis: aim?.axis },
    integers: { node, from: aim?.from, to: aim?.to },
  }));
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
      readings: writer.list(rr_reading, readingItems),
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
        toe_reach: toeReach,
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

export function planBody(
  target: Figure,
  source: Figure,
  { clip, record }: Donor,
  { morphs, plantFeet }: { morphs: [number, number][]; plantFeet: boolean },
): BodyPlan {
  const bones = new BonePlan(target, source);
  const followers = planFollowers(target, bones);
  const links = linkExtremities(target, source).filter(({ node }) => !followers.has(node));
  const footfalls = findFootfalls(source, clip, record.untrimmedTime(0));

  const writer = new PlanWriter(rr_retarget_plan);
  writeLinks(writer, { links, morphs, visibilities: [] });
  writeBones(writer, bones);
  writeLimbs(writer, target, source, bones, footfalls);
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
      followers: writer.list(rr_follower, [...followers.values()]),
    },
  });
  return {
    plan: writer.finish(),
    posed: [...followers.keys(), ...links.map(({ node }) => node)],
    read: [...bones.readings.map(({ node }) => node), ...links.map((link) => link.source)],
  };
}
