// Finds what lies between and beyond the limbs: the hips, spine, neck and head, the collar bones, and the toes.
import { type Humanoid, SIDES, type Side } from "./bones.js";
import {
  boneScore,
  CLEAR_SIGN,
  carriesFlesh,
  gap,
  isNamed,
  isTip,
  likeness,
  nameScore,
  type Proportion,
  positionOf,
} from "./evidence.js";
import { best, distance, dot, length, midpoint, subtract, unit } from "./geometry.js";
import type { Rig } from "./rig.js";

/** A humanoid whose limbs are known. */
export type Limbs = Humanoid &
  Record<`${Side}${"UpperArm" | "LowerArm" | "Hand" | "UpperLeg" | "LowerLeg" | "Foot"}`, number>;

/** From between the shoulders to the joint of the head, over the torso's length. */
const NECK: Proportion = [0.31, 1.35];

function measureTorso(rig: Rig, limbs: Limbs) {
  const { leftUpperArm, rightUpperArm, leftUpperLeg, rightUpperLeg } = limbs;
  const shoulders = midpoint(positionOf(rig, leftUpperArm), positionOf(rig, rightUpperArm));
  const seat = midpoint(positionOf(rig, leftUpperLeg), positionOf(rig, rightUpperLeg));
  const axis = subtract(shoulders, seat);
  return {
    shoulders,
    seat,
    size: length(axis),
    limbTops: [leftUpperArm, rightUpperArm, leftUpperLeg, rightUpperLeg],
    armFork: rig.tree.common(leftUpperArm, rightUpperArm),
    /** 0 between the thighs, and 1 between the shoulders. */
    heightOf: (node: number): number => dot(subtract(positionOf(rig, node), seat), unit(axis)) / length(axis),
  };
}

type Torso = ReturnType<typeof measureTorso>;

function findHead(rig: Rig, torso: Torso): number | undefined {
  const { tree, labels } = rig;
  const [left, right] = torso.limbTops;
  const isSkinned = carriesFlesh(rig, left);
  const reachOf = (node: number): number => distance(positionOf(rig, node), torso.shoulders) / torso.size;
  const scoreOf = (node: number): number => {
    const { part, side } = labels[node];
    const reach = reachOf(node);
    const isApart = torso.limbTops.every((top) => !tree.holds(top, node) && !tree.holds(node, top));
    const isPlausible = part === "Head" || (torso.heightOf(node) > 0.9 && rig.kinds[node] !== "mesh" && !side);
    if (!isApart || !isPlausible || !(reach < 1.5)) return Number.NEGATIVE_INFINITY;
    const parent = tree.parents[node];
    const offCentre = Math.abs(gap(rig, node, left) - gap(rig, node, right)) / torso.size;
    return (
      // Rigify's head is the last of its "spine" bones.
      (part === "Spine" ? 0 : nameScore(rig, node, "Head")) +
      (isTip(rig, node) ? -CLEAR_SIGN : boneScore(rig, node)) +
      // The head carries much skin, and the joints of the face, of which it is none itself.
      Math.min(rig.flesh[node] * 20, 1.5) +
      Math.min(tree.children(node).length, 3) / 3 -
      (tree.children(parent).length > 2 && !tree.holds(parent, left) ? 2 : 0) -
      (isSkinned && !carriesFlesh(rig, node) ? 2 * CLEAR_SIGN : 0) +
      // It is above the chest, usually with a neck between.
      (tree.holds(torso.armFork, node) ? (parent === torso.armFork ? 0.25 : 1) : 0) +
      likeness(reach, NECK) -
      offCentre * 5
    );
  };
  const head = best(tree.parents.keys(), scoreOf);
  if (head === undefined || scoreOf(head) < -2 * CLEAR_SIGN) return undefined;
  // Necks vary in length, so an only child that moves skin of its own is the likelier head.
  const [child, ...siblings] = tree.children(head);
  const goesOn = siblings.length === 0 && rig.flesh[child] > 0 && reachOf(child) < 0.55;
  return goesOn && labels[head].part !== "Head" && scoreOf(child) > scoreOf(head) - CLEAR_SIGN ? child : head;
}

/** The hips hold the legs and the spine, near the thighs. A root on the floor and Biped's first spine joint hold them too. */
function findHips(rig: Rig, torso: Torso, top: number): number | undefined {
  const { tree } = rig;
  const fork = tree.common(...torso.limbTops);
  const legFork = tree.common(...torso.limbTops.slice(2));
  const named = [...rig.labels.keys()].filter((node) => rig.labels[node].part === "Hips" && !rig.labels[node].side);
  const line = [...tree.between(-1, top), top];
  return best(
    [...line.reverse(), ...named, legFork].filter((node) => node >= 0),
    (node) => {
      const away = distance(positionOf(rig, node), torso.seat) / torso.size;
      const name = rig.labels[node].part === "Hips" ? 2 : 0;
      let hierarchy = tree.holds(node, top) || tree.holds(node, legFork) ? 0 : -CLEAR_SIGN;
      if (tree.holds(node, fork)) hierarchy = node === fork ? CLEAR_SIGN + 0.5 : CLEAR_SIGN;
      // Rigify's skin hangs from a chain of its own, beside the controls that hold the limbs.
      const idle = rig.flesh[top] > 0 && !tree.holds(fork, top) && rig.flesh[node] === 0 ? CLEAR_SIGN : 0;
      return name + hierarchy + boneScore(rig, node) / 2 - idle - 5 * away;
    },
  );
}

function findNeck(rig: Rig, torso: Torso, line: number[]): number | undefined {
  const named = line.find((node) => rig.labels[node].part === "Neck");
  if (named !== undefined) return named;
  const fork = line.indexOf(torso.armFork);
  if (fork < 0) return line.find((node) => torso.heightOf(node) > 0.95);
  // Biped's collar bones hang from the neck.
  return line[fork + 1] ?? (fork > 0 && torso.heightOf(torso.armFork) > 1 ? torso.armFork : undefined);
}

function findShoulder(rig: Rig, torso: Torso, side: Side, arm: number): number | undefined {
  const { tree, labels } = rig;
  const isApart = (node: number): boolean => !tree.holds(arm, node) && !tree.holds(node, torso.armFork);
  const named = [...labels.keys()].filter((node) => labels[node].part === "Shoulder" && labels[node].side === side);
  const candidates = [...tree.between(torso.armFork, arm), ...named].filter((node) => {
    const size = gap(rig, node, arm) / torso.size;
    return isApart(node) && size > 0.02 && size < 0.8 && (tree.holds(node, arm) || rig.flesh[node] > 0);
  });
  return best(
    candidates,
    (node) => nameScore(rig, node, "Shoulder") + boneScore(rig, node) + (tree.holds(node, arm) ? 1 : 0),
  );
}

function findToes(rig: Rig, shin: number, foot: number): number | undefined {
  const candidates = rig.tree.descendants(foot).filter((node) => {
    // A toe may be called a digit, or be numbered on from the rest of its leg.
    const mayBeToe = nameScore(rig, node, "Toes") >= 0 || ["Finger", "LowerLeg"].includes(rig.labels[node].part ?? "");
    const isBone = !isTip(rig, node) && boneScore(rig, node) >= -1 && mayBeToe;
    // A helper at the ankle is no toe.
    return isBone && gap(rig, foot, node) > 0.1 * gap(rig, shin, foot);
  });
  // The joint that holds the single toes, where there are any.
  const holds = (node: number): number => Math.log(rig.tree.size(node)) - rig.tree.depth(node) / 2;
  // Of joints that are otherwise alike, the one further from the ankle is no helper.
  const reach = (node: number): number => Math.min(gap(rig, foot, node) / gap(rig, shin, foot), 0.3);
  return best(
    candidates,
    (node) => Math.max(nameScore(rig, node, "Toes"), 0) + boneScore(rig, node) + holds(node) + reach(node),
  );
}

function findFace(rig: Rig, head: number): Humanoid {
  const features = rig.tree.descendants(head).filter((node) => !isTip(rig, node) && boneScore(rig, node) >= -1);
  const find = (part: "Eye" | "Jaw", side?: Side): number | undefined =>
    features.find((node) => isNamed(rig, node, part) && rig.labels[node].side === side);
  return { leftEye: find("Eye", "left"), rightEye: find("Eye", "right"), jaw: find("Jaw") };
}

/** What `limbs` already has of the hips, neck and head guides the rest. A part that is not there is undefined. */
export function findTrunk(rig: Rig, limbs: Limbs): Humanoid {
  const { tree } = rig;
  const torso = measureTorso(rig, limbs);
  const head = limbs.head ?? findHead(rig, torso);
  const top = head !== undefined && tree.parents[head] >= 0 ? tree.parents[head] : torso.armFork;
  const hips = limbs.hips ?? findHips(rig, torso, top);
  const found: Humanoid = { hips, head, ...(head === undefined ? {} : findFace(rig, head)) };
  if (hips !== undefined && top >= 0) {
    const line = [...tree.between(tree.common(hips, top), top), top].filter((node) => !tree.holds(node, hips));
    found.neck = limbs.neck ?? findNeck(rig, torso, line);
    const back = line.filter((node) => found.neck === undefined || !tree.holds(found.neck, node));
    // A rig may call "hips" a joint that only the spine follows.
    const spine = back.length > 1 && rig.labels[back[0]].part === "Hips" ? back.slice(1) : back;
    found.spine = spine[0];
    found.chest = spine[spine.length > 2 ? Math.floor(spine.length / 2) : 1];
    found.upperChest = spine.length > 2 ? spine.at(-1) : undefined;
  }
  for (const side of SIDES) {
    found[`${side}Shoulder`] = findShoulder(rig, torso, side, limbs[`${side}UpperArm`]);
    found[`${side}Toes`] = findToes(rig, limbs[`${side}LowerLeg`], limbs[`${side}Foot`]);
  }
  return found;
}
