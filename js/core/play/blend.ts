import { checkFloat, checkMask } from "../checks.js";
import type { PoseMemory } from "./pose-memory.js";

/** A pose of another heap is copied in first. If both are, then neither is `pose`, whose own state takes one. */
function bringIn(pose: PoseMemory, other: PoseMemory, room: number): number {
  if (other.heap === pose.heap) return other.address;
  const { localPose, stateSize } = pose.model.data.pose;
  pose.copyIn(room + localPose, other.heap, other.address + localPose, stateSize - localPose);
  return room;
}

export function blendPoses(
  pose: PoseMemory,
  a: PoseMemory,
  b: PoseMemory,
  weight: number,
  mask: Float32Array | undefined,
): void {
  checkFloat("weight", weight);
  if (mask !== undefined) checkMask("mask", mask, pose.model.nodeCount, Number.NEGATIVE_INFINITY);
  a.takeEdits();
  b.takeEdits();
  const first = bringIn(pose, a, b.heap === pose.heap ? pose.guest : pose.address);
  const second = bringIn(pose, b, pose.guest);
  pose.wasm.poseBlend(pose.block, pose.address, first, second, weight, pose.placeMask(mask));
  pose.markChanged();
}
