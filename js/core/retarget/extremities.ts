// The fingers, eyes and jaw. Nothing depends on where they are, so each takes its local rotation from a source joint's.
import { FINGERS, fingerBones, type HumanBone, SIDES } from "../humanoid/bones.js";
import { best, inverse, multiply } from "../humanoid/geometry.js";
import type { Quaternion } from "../types.js";
import type { Figure } from "./figure.js";
import { flipOf } from "./followers.js";
import { type Link, rotationColumns } from "./links.js";

/** A bone, and the one before it. */
type Joint = [bone: HumanBone, parent: HumanBone];

/** The joint's rotation between the two anatomical frames is before * (its node's local rotation) * after. */
function sandwichOf({ humanoid, anatomy, rig }: Figure, [bone, parentBone]: Joint) {
  const [node, parent] = [humanoid[bone], humanoid[parentBone]];
  if (node === undefined || parent === undefined || parent === node || !rig.tree.holds(parent, node)) return undefined;
  // Nodes between the two, such as a metacarpal, count as they are at rest.
  const before: Quaternion = multiply(
    inverse(anatomy.frameIn(rig.rest, parent)),
    rig.rest(rig.tree.parents[node]).rotation,
  );
  return { node, before, after: multiply(flipOf(rig, node), anatomy.frame(node)) };
}

/** Each joint of the character with the source's. A finger that the source lacks moves as its nearest neighbour does. */
function* pairs(source: Figure): Generator<[Joint, Joint]> {
  for (const bone of ["leftEye", "rightEye", "jaw"] as const) {
    const joint: Joint = [bone, "head"];
    yield [joint, joint];
  }
  for (const side of SIDES) {
    const chains = FINGERS.map((finger): HumanBone[] => [`${side}Hand`, ...fingerBones(side, finger)]);
    const present = [1, 2, 3, 4].filter((finger) => source.humanoid[chains[finger][1]] !== undefined);
    for (const [finger, own] of chains.entries()) {
      const theirs = finger === 0 ? own : chains[best(present, (other) => -Math.abs(other - finger)) ?? finger];
      for (const i of [1, 2, 3])
        yield [
          [own[i], own[i - 1]],
          [theirs[i], theirs[i - 1]],
        ];
    }
  }
}

export function linkExtremities(target: Figure, source: Figure): Link[] {
  return [...pairs(source)].flatMap(([ownJoint, theirJoint]) => {
    const [own, theirs] = [sandwichOf(target, ownJoint), sandwichOf(source, theirJoint)];
    if (!own || !theirs) return [];
    const before = multiply(inverse(own.before), theirs.before);
    return {
      node: own.node,
      source: theirs.node,
      rotation: rotationColumns(before, multiply(theirs.after, inverse(own.after))),
    };
  });
}
