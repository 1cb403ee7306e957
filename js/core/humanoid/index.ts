export { HUMAN_BONE_PARENTS, HUMAN_BONES, type HumanBone, type Humanoid } from "./bones.js";
export { findHumanoid } from "./find.js";
