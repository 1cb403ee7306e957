// scene.adapt(): binds a clip when the skeleton is the same, and retargets it otherwise.
import type { Pairing } from "../bind/pairing.js";
import { type Binding, planBinding } from "../clips/bind.js";
import { type Humanoid, REQUIRED_BONES } from "../humanoid/bones.js";
import { searchHumanoid } from "../humanoid/find.js";
import { DEGREE, multiply, turnBetween } from "../humanoid/geometry.js";
import type { Model } from "../model.js";
import type { Clip } from "../types.js";
import { donorOf } from "./donor.js";
import type { Figure } from "./figure.js";
import { figuresOf, retarget } from "./retarget.js";
import type { BoneMap, BoundClip, RetargetedClip } from "./types.js";

/** Animators bend an elbow up to about 50 degrees off its plane, and exporters roll joints by quarter turns. */
const OTHER_ROLL = 65 * DEGREE;

/**
 * The counterparts of the character's limbs, if both figures' limbs have namesakes. They need not be what is found in
 * the other file: which joints of a control rig are the limbs depends on the skin, which a motion's file lacks.
 */
function namesakesOf({ sources }: Pairing, own: Humanoid, theirs: Humanoid): BoneMap | undefined {
  const limbs = REQUIRED_BONES.filter((bone) => bone !== "hips").map((bone) => [bone, own[bone] as number] as const);
  const isPaired = limbs.every(([bone, node]) => sources[node] >= 0 && sources.includes(theirs[bone] as number));
  return isPaired ? Object.fromEntries(limbs.map(([bone, node]) => [bone, sources[node]])) : undefined;
}

/** Binding cannot see a roll about a bone where the two files have no pose in common, but knees and elbows show it. */
function bendAlike({ axesOf }: Binding, [own, theirs]: [Figure, Figure]): boolean {
  const [ownLimbs, theirLimbs] = [own, theirs].map(({ arms, legs }) => [...arms, ...legs]);
  return ownLimbs.every(({ joints: [upper] }, i) => {
    const bound = multiply(axesOf(upper), own.anatomy.frame(upper));
    return turnBetween(bound, theirs.anatomy.frame(theirLimbs[i].joints[0])) < OTHER_ROLL;
  });
}

export function adapt(model: Model, clip: Clip): BoundClip | RetargetedClip {
  const donor = donorOf(clip, "adapt");
  const binding = planBinding(model, donor, donor.rig.names);
  const { pairing, warnings, finish } = binding;
  // With too few namesakes only retargeting can work, and if a figure is not human its error says so.
  if (warnings.some(({ code }) => code === "BIND_FEW_MATCHES")) return retarget(model, clip, {});
  const [own, theirs] = [pairing.target, pairing.source].map((rig) => searchHumanoid(rig));
  if (own.missing.length > 0 || theirs.missing.length > 0) return finish();
  const sourceMap = warnings.length === 0 ? namesakesOf(pairing, own.humanoid, theirs.humanoid) : undefined;
  const isSame = sourceMap && bendAlike(binding, figuresOf(model, donor, { sourceMap }));
  return isSame ? finish() : retarget(model, clip, {});
}
