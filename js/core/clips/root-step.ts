// What holding a clip in place takes out of it, as in src/play/mix/root_motion.h.
import { rr_root_step } from "../generated/shared.js";
import type { ClipRecord } from "./record.js";

/** A travel, and a turn in radians about the up axis. */
export type RootStep = [x: number, y: number, z: number, turn: number];

/** Since the start of the clip that was held. Unless it is steady, the turn lies within half a turn of 0. */
export function readRootStep(record: ClipRecord, seconds: number, step: RootStep): RootStep {
  if (!record.recipe.root) return step.fill(0);
  const { address, lease } = record.motion;
  const { wasm, doubles } = lease.heap;
  const start = wasm.motionRootStep(address, seconds);
  step[0] = doubles[(start + rr_root_step.x) / 8];
  step[1] = doubles[(start + rr_root_step.y) / 8];
  step[2] = doubles[(start + rr_root_step.z) / 8];
  step[3] = doubles[(start + rr_root_step.turn) / 8];
  return step;
}

/** The same direction as `turn`, with as many whole turns as bring it nearest to `near`. */
export function nearestTurn(turn: number, near: number): number {
  return turn + 2 * Math.PI * Math.round((near - turn) / (2 * Math.PI));
}
