// The same joints, in the same order and under the same names, for every human rig.
import { findHumanoid, HUMAN_BONE_PARENTS, HUMAN_BONES, type Scene } from "rigreel";

export interface BodyPart {
  name: string;
  /** -1 if the figure lacks it. */
  node: number;
  /** A position in the list of parts, or -1. */
  parent: number;
}

export function bodyParts(scene: Scene): BodyPart[] {
  const humanoid = findHumanoid(scene);
  if (!humanoid) throw new Error("has no human figure with hips, legs and arms. Use --joints for its own skeleton.");
  return HUMAN_BONES.map((name) => ({
    name,
    node: humanoid[name] ?? -1,
    parent: (HUMAN_BONES as readonly unknown[]).indexOf(HUMAN_BONE_PARENTS[name]),
  }));
}
