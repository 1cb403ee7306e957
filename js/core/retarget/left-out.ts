// What a retargeted clip moves that the character does not get.
import { show } from "../checks.js";
import { isTip } from "../humanoid/evidence.js";
import { DEGREE, quaternionAt, turnBetween } from "../humanoid/geometry.js";
import type { Clip, Warning } from "../types.js";
import type { Figure } from "./figure.js";
import { evenTimes } from "./times.js";

/** A prime, so that it does not keep step with a cycle. */
const PROBES = 13;
/** Baked clips key every joint, and solvers leave a wobble of about a degree on those that nobody moved. */
const NOTICEABLE = 3 * DEGREE;
const MOST_NAMED = 6;

/** The joints of the body that turn in the clip and are not `read`. Controls, tips and twist bones do not matter. */
export function jointsLeftOut({ rig, hips, arms, legs }: Figure, clip: Clip, read: number[]): string[] {
  const counted = new Set([...arms, ...legs].flatMap(({ twists }) => twists.flat().map(({ node }) => node)));
  // What lies above a joint that is read is part of that joint's motion.
  for (let node of read) for (; node >= 0; node = rig.tree.parents[node]) counted.add(node);
  const nodes = rig.tree.descendants(hips).filter((node) => {
    const { control, twist } = rig.labels[node];
    return rig.kinds[node] === "joint" && !counted.has(node) && !control && !twist && !isTip(rig, node);
  });
  if (nodes.length === 0) return [];
  const { rotations } = rig.scene.bake(clip, { times: evenTimes(clip, PROBES), nodes, channels: ["rotations"] });
  const turns = (i: number): boolean => {
    const at = (frame: number) => quaternionAt(rotations, (frame * nodes.length + i) * 4);
    for (let frame = 1; frame < PROBES; frame++) if (turnBetween(at(0), at(frame)) > NOTICEABLE) return true;
    return false;
  };
  return nodes.filter((_, i) => turns(i)).map((node) => rig.names[node]);
}

export function warningsOf(target: Figure, source: Figure, unmatched: string[]): Warning[] {
  const warnings: Warning[] = [];
  const estimate = (title: string, option: string): Warning => ({
    code: "RETARGET_REFERENCE_ESTIMATED",
    message:
      `${title} has no pose in which it stands straight, so the lean of its back, head and feet is an estimate; ` +
      `the option ${option} can give one`,
  });
  if (target.isEstimated) warnings.push(estimate("this scene's figure", "referencePose"));
  if (source.isEstimated) warnings.push(estimate("the clip's figure", "sourceReferencePose"));
  if (unmatched.length > 0) {
    const more = unmatched.length > MOST_NAMED ? ` and ${unmatched.length - MOST_NAMED} more` : "";
    const message = `the character has nothing that follows ${unmatched.slice(0, MOST_NAMED).map(show).join(", ")}${more}`;
    warnings.push({ code: "RETARGET_MOTION_LEFT_OUT", message });
  }
  return warnings;
}
