// scene.adapt(): binds a clip when the skeleton is the same, and retargets it otherwise.
import type { Pairing } from "../bind/pairing.js";
import { planBinding } from "../clips/bind.js";
import { type Humanoid, REQUIRED_BONES } from "../humanoid/bones.js";
import { searchHumanoid } from "../humanoid/find.js";
import type { Model } from "../model.js";
import type { Clip } from "../types.js";
import { donorOf } from "./donor.js";
import { retarget } from "./retarget.js";
import type { BoundClip, RetargetedClip } from "./types.js";

function haveSameNames({ sources }: Pairing, own: Humanoid, theirs: Humanoid): boolean {
  // Which of several nodes around the pelvis is the hips may depend on the skin, which a motion's file lacks.
  return REQUIRED_BONES.every((bone) => bone === "hips" || sources[own[bone] as number] === theirs[bone]);
}

export function adapt(model: Model, clip: Clip): BoundClip | RetargetedClip {
  const donor = donorOf(clip, "adapt");
  const { pairing, warnings, finish } = planBinding(model, donor, donor.rig.names);
  // With too few namesakes only retargeting can work, and if a figure is not human its error says so.
  if (warnings.some(({ code }) => code === "BIND_FEW_MATCHES")) return retarget(model, clip, {});
  const [own, theirs] = [pairing.target, pairing.source].map((rig) => searchHumanoid(rig));
  if (own.missing.length > 0 || theirs.missing.length > 0) return finish();
  const isSame = warnings.length === 0 && haveSameNames(pairing, own.humanoid, theirs.humanoid);
  return isSame ? finish() : retarget(model, clip, {});
}
