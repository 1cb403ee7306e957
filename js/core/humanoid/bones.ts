// The parts of a human body, under VRM 1.0's names.

export const SIDES = ["left", "right"] as const;
export type Side = (typeof SIDES)[number];

export const FINGERS = ["Thumb", "Index", "Middle", "Ring", "Little"] as const;
export type Finger = (typeof FINGERS)[number];

export const ARM = ["UpperArm", "LowerArm", "Hand"] as const;
export const LEG = ["UpperLeg", "LowerLeg", "Foot"] as const;
const THUMB_JOINTS = ["Metacarpal", "Proximal", "Distal"] as const;
const FINGER_JOINTS = ["Proximal", "Intermediate", "Distal"] as const;

type TrunkBone = "hips" | "spine" | "chest" | "upperChest" | "neck" | "head" | "leftEye" | "rightEye" | "jaw";
export type LimbPart = (typeof ARM)[number] | (typeof LEG)[number];
type FingerPart =
  `Thumb${(typeof THUMB_JOINTS)[number]}` | `${Exclude<Finger, "Thumb">}${(typeof FINGER_JOINTS)[number]}`;

export type HumanBone = TrunkBone | `${Side}${LimbPart | "Shoulder" | "Toes" | FingerPart}`;

/** The node that plays each part. */
export type Humanoid = Partial<Record<HumanBone, number>>;

/** A finger's three bones, from the hand outwards. */
export function fingerBones(side: Side, finger: Finger): HumanBone[] {
  return (finger === "Thumb" ? THUMB_JOINTS : FINGER_JOINTS).map((joint) => `${side}${finger}${joint}` as HumanBone);
}

const onSide = (side: Side, parts: readonly (LimbPart | "Shoulder" | "Toes")[]): HumanBone[] =>
  parts.map((part): HumanBone => `${side}${part}`);

const CHAINS: (HumanBone | undefined)[][] = [
  [undefined, "hips", "spine", "chest", "upperChest", "neck", "head", "leftEye"],
  ["head", "rightEye"],
  ["head", "jaw"],
  ...SIDES.map((side): HumanBone[] => ["hips", ...onSide(side, [...LEG, "Toes"])]),
  ...SIDES.map((side): HumanBone[] => ["upperChest", ...onSide(side, ["Shoulder", ...ARM])]),
  ...SIDES.flatMap((side) => FINGERS.map((finger): HumanBone[] => [`${side}Hand`, ...fingerBones(side, finger)])),
];

/** The parent of each bone in a figure that has them all. */
export const HUMAN_BONE_PARENTS = Object.freeze(
  Object.fromEntries(CHAINS.flatMap((chain) => chain.slice(1).map((bone, i) => [bone, chain[i]]))),
) as Readonly<Record<HumanBone, HumanBone | undefined>>;

/** All 55 bones, each after its parent: the trunk and head, the legs, the arms, and the fingers. */
export const HUMAN_BONES = Object.freeze(Object.keys(HUMAN_BONE_PARENTS)) as readonly HumanBone[];

/** Without one of these, a figure is not human. */
export const REQUIRED_BONES: readonly HumanBone[] = [
  "hips",
  ...SIDES.flatMap((side) => onSide(side, [...LEG, ...ARM])),
];
