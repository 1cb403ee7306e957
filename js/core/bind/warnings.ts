// Tells when binding by name is the wrong tool.
import { show } from "../checks.js";
import { RR_DRIVES_TRANSLATION } from "../generated/shared.js";
import { length } from "../humanoid/geometry.js";
import type { Warning } from "../types.js";
import type { Convention } from "./convention.js";
import type { Pairing, SharedBone } from "./pairing.js";

/** Exports of one skeleton agree to a thousandth. At a twentieth, an adult's feet are 4 cm into the floor. */
const OTHER_LENGTH = 0.05;
/** The same for all bones together. */
const OTHER_SKELETON = 0.02;
/** Unrelated skeletons share a name or two, such as "Root" and "Head". A clip of just an arm matches all that it drives. */
const FEW = 0.25;

const rounded = (value: number): number => Number(value.toPrecision(3));

/** In the target's world. */
function lengthsOf({ target }: Pairing, convention: Convention, { from, own, theirs }: SharedBone): [number, number] {
  const unit = Math.abs(target.rest(from).scale);
  return [length(own) * unit, (length(theirs) * unit) / convention.scale];
}

export function warnOfLengths(pairing: Pairing, convention: Convention): Warning | undefined {
  const { target, drives, bones } = pairing;
  const measured = bones
    .filter(({ from, to }) => target.kinds[from] === "joint" && target.kinds[to] === "joint")
    .map((bone) => ({ node: bone.to, lengths: lengthsOf(pairing, convention, bone) }));
  const [ownSize, theirSize] = [0, 1].map((side) => measured.reduce((sum, { lengths }) => sum + lengths[side], 0));
  const change = ({ lengths: [own, theirs] }: (typeof measured)[number]): number => Math.abs(theirs - own);
  // Against the mean bone too, so that a fingertip does not count.
  const changed = measured.filter(
    (bone) =>
      drives[bone.node] & RR_DRIVES_TRANSLATION &&
      change(bone) > OTHER_LENGTH * Math.max(bone.lengths[0], ownSize / measured.length),
  );
  const code = "BIND_LENGTHS_CHANGED";
  if (changed.length > 0) {
    const { node, lengths } = changed.reduce((worst, bone) => (change(bone) > change(worst) ? bone : worst));
    const example = `the one that ends at ${show(target.names[node])} from ${lengths.map(rounded).join(" to ")}`;
    return { code, message: `the clip changes ${changed.length} bones' lengths, ${example}; retarget() keeps them` };
  }
  const travels = drives.some((what, node) => what & RR_DRIVES_TRANSLATION && target.kinds[node] === "joint");
  // Not the sizes alone: a figure of the same height may have longer legs and a shorter back.
  const difference = measured.reduce((sum, bone) => sum + change(bone), 0) / ownSize;
  if (!travels || !(difference > OTHER_SKELETON)) return undefined;
  const size = `the clip's skeleton is ${rounded(theirSize / ownSize)} times the size of this one`;
  const bonesDiffer = `its bones differ by ${Math.round(difference * 100)}%`;
  return {
    code,
    message: `${size} and ${bonesDiffer}, so its hip height and travel do not fit; retarget() scales them`,
  };
}

/** `driven` counts the nodes that the clip drives. Its file may have many that are not the figure's, so the fewer count. */
export function warnOfFewMatches({ target, drives }: Pairing, driven: number): Warning | undefined {
  const matched = drives.filter(Boolean).length;
  const joints = target.kinds.filter((kind) => kind === "joint").length;
  if (matched >= FEW * Math.min(driven, joints || target.kinds.length || 1)) return undefined;
  const message = `${matched} of the ${driven} nodes that the clip drives have a namesake here; retarget() needs no names`;
  return { code: "BIND_FEW_MATCHES", message };
}
