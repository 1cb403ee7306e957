// Which node plays each part of a human body.
import type { Scene } from "../api.js";
import { show } from "../checks.js";
import type { Vec3 } from "../types.js";
import { HUMAN_BONES, type HumanBone, type Humanoid, REQUIRED_BONES, SIDES } from "./bones.js";
import { findFingers } from "./fingers.js";
import { dot, subtract, unit } from "./geometry.js";
import { findLimbs } from "./limbs.js";
import { Rig, restingAt, rigOf } from "./rig.js";
import { findTrunk, type Limbs } from "./trunk.js";

/** A node for a bone, or null to leave the bone out. */
export type Overrides = Partial<Record<HumanBone, number | null>>;

export interface Search {
  /** All that was found, even of a figure that is not human. */
  humanoid: Humanoid;
  /** The parts without which it is not human. */
  missing: HumanBone[];
  onAllFours: boolean;
}

const hasLimbs = (humanoid: Humanoid): humanoid is Limbs =>
  REQUIRED_BONES.every((bone) => bone === "hips" || humanoid[bone] !== undefined);

/** Each bone from the first table that speaks of it, in the order of HUMAN_BONES. No node plays two parts. */
function merge(...tables: Overrides[]): Humanoid {
  const chosen = new Map<HumanBone, number | null>();
  const taken = new Set<number | null>();
  for (const table of tables) {
    for (const bone of HUMAN_BONES) {
      const node = table[bone];
      if (node === undefined || chosen.has(bone) || (node !== null && taken.has(node))) continue;
      chosen.set(bone, node);
      taken.add(node);
    }
  }
  const entries = HUMAN_BONES.map((bone) => [bone, chosen.get(bone)]);
  return Object.fromEntries(entries.filter(([, node]) => typeof node === "number"));
}

const missingFrom = (humanoid: Humanoid): HumanBone[] => REQUIRED_BONES.filter((bone) => humanoid[bone] === undefined);

function search(rig: Rig, overrides: Overrides): Search {
  const declared: Humanoid = rig.scene.humanoid ?? {};
  const given = merge(overrides, declared);
  // A file's own table also says which parts the figure lacks.
  if (missingFrom(declared).length === 0) return { humanoid: given, missing: missingFrom(given), onAllFours: false };

  const { found, named, onAllFours } = findLimbs(rig, given);
  const limbs = merge(overrides, given, found);
  if (!hasLimbs(limbs)) {
    const hasHips = limbs.leftUpperLeg !== undefined || rig.labels.some(({ part }) => part === "Hips");
    return { humanoid: limbs, missing: missingFrom(limbs).filter((bone) => bone !== "hips" || !hasHips), onAllFours };
  }
  const fingers = SIDES.map((side) => findFingers(rig, side, limbs[`${side}Hand`]));
  const humanoid = merge(overrides, limbs, findTrunk(rig, limbs), ...fingers);
  // Four nameless chains with no head could be anything.
  const lacksHead = !named && humanoid.head === undefined && overrides.head !== null;
  return { humanoid, missing: [...missingFrom(humanoid), ...(lacksHead ? (["head"] as const) : [])], onAllFours };
}

function hasLegsDown({ rest }: Rig, humanoid: Humanoid): boolean {
  const line = (from: HumanBone, to: HumanBone): Vec3 =>
    unit(subtract(rest(humanoid[to] as number).position, rest(humanoid[from] as number).position));
  return SIDES.every(
    (side) => dot(line(`${side}UpperArm`, `${side}UpperLeg`), line(`${side}UpperLeg`, `${side}Foot`)) > 0.5,
  );
}

/** The first frame shows the shape of a figure that rests folded. */
function searchUnfolded(rig: Rig, overrides: Overrides): Search {
  const atRest = search(rig, overrides);
  const { defaultClip } = rig.scene;
  if (!defaultClip || !rig.mayRestFolded || (atRest.missing.length === 0 && hasLegsDown(rig, atRest.humanoid)))
    return atRest;
  return search(new Rig(restingAt(rig.scene, defaultClip, 0)), overrides);
}

const searches = new WeakMap<Rig, Search>();

export function searchHumanoid(rig: Rig, overrides?: Overrides): Search {
  if (overrides) return searchUnfolded(rig, overrides);
  const result = searches.get(rig) ?? searchUnfolded(rig, {});
  searches.set(rig, result);
  return result;
}

/**
 * Which node plays each part of a human body, under VRM 1.0's bone names and in the order of HUMAN_BONES. It goes by
 * names, hierarchy and shape together, unless the file has a table of its own. Undefined when the scene has no such
 * figure; of several, it gives one.
 */
export function findHumanoid(scene: Scene): Humanoid | undefined {
  if (typeof scene?.bake !== "function") throw new TypeError(`scene must be a scene, got ${show(scene)}`);
  const { humanoid, missing } = searchHumanoid(rigOf(scene));
  return missing.length === 0 ? { ...humanoid } : undefined;
}
