// Reads, places and turns single nodes of a pose in world space.
import type { AimOptions, ReachOptions } from "../api.js";
import { checkBetween, checkType, checkVector, show } from "../checks.js";
import { findNode } from "../nodes.js";
import type { NodeReference } from "../paths.js";
import type { Quaternion, Vec3 } from "../types.js";
import type { PoseMemory } from "./pose-memory.js";

const VECTOR_BYTES = 3 * Float64Array.BYTES_PER_ELEMENT;

function resolve(pose: PoseMemory, method: string, node: NodeReference): number {
  pose.checkAlive(method);
  return findNode(pose.model.nodes, node);
}

/** Gives its address as the first or second rr_vec3 in scratch. */
function placeVector(pose: PoseMemory, slot: number, vector: ArrayLike<number>): number {
  const address = pose.scratch + slot * VECTOR_BYTES;
  for (let axis = 0; axis < 3; axis++) pose.heap.doubles[address / 8 + axis] = vector[axis];
  return address;
}

function checkDirection(name: string, vector: ArrayLike<number>, length: number): void {
  checkVector(name, vector, length);
  for (let i = 0; i < length; i++) if (vector[i] !== 0) return;
  throw new RangeError(`${name} must not be all zeros`);
}

/** An edit inside the pose's scope is undone by the next mix, at no cost. Any other makes that start from rest. */
function beginEdit(pose: PoseMemory, node: number, placement = false): void {
  pose.takeEdits();
  pose.pristine = false;
  if (!pose.scope?.poses(node, placement)) pose.scope = undefined;
  if (!pose.scope && !pose.model.scope.poses(node)) pose.movable = undefined;
}

function copyOut<Out extends number[]>(floats: Float32Array, start: number, length: number, out: Out): Out {
  checkType("out", out, "object");
  for (let i = 0; i < length; i++) out[i] = floats[start + i];
  return out;
}

export function worldPosition(pose: PoseMemory, reference: NodeReference, out: Vec3): Vec3 {
  const node = resolve(pose, "worldPosition", reference);
  return copyOut(pose.heap.floats, pose.word("worldMatrices") + node * 16 + 12, 3, out);
}

export function worldRotation(pose: PoseMemory, reference: NodeReference, out: Quaternion): Quaternion {
  pose.wasm.poseWorldRotation(pose.block, pose.address, resolve(pose, "worldRotation", reference), pose.scratch);
  return copyOut(pose.heap.floats, pose.scratch / 4, 4, out);
}

export function setWorldPosition(pose: PoseMemory, reference: NodeReference, position: Readonly<Vec3>): void {
  const node = resolve(pose, "setWorldPosition", reference);
  checkVector("position", position, 3);
  beginEdit(pose, node, true);
  pose.wasm.poseSetWorldPosition(pose.block, pose.address, node, position[0], position[1], position[2]);
}

export function setWorldRotation(pose: PoseMemory, reference: NodeReference, rotation: Readonly<Quaternion>): void {
  const node = resolve(pose, "setWorldRotation", reference);
  checkDirection("rotation", rotation, 4);
  beginEdit(pose, node);
  pose.wasm.poseSetWorldRotation(pose.block, pose.address, node, rotation[0], rotation[1], rotation[2], rotation[3]);
}

export function aim(pose: PoseMemory, reference: NodeReference, target: Readonly<Vec3>, options: AimOptions): void {
  const node = resolve(pose, "aim", reference);
  checkVector("target", target, 3);
  checkType("options", options, "object");
  const { axis, weight = 1, maxAngle = Math.PI } = options;
  checkDirection("axis", axis, 3);
  checkBetween("weight", weight, 0, 1);
  if (maxAngle !== Number.POSITIVE_INFINITY) checkBetween("maxAngle", maxAngle, 0);
  if (weight === 0) return;
  beginEdit(pose, node);
  pose.wasm.poseAim(
    pose.block,
    pose.address,
    node,
    placeVector(pose, 0, axis),
    placeVector(pose, 1, target),
    weight,
    maxAngle,
  );
}

export function reach(pose: PoseMemory, reference: NodeReference, target: Readonly<Vec3>, options: ReachOptions): void {
  const end = resolve(pose, "reach", reference);
  checkVector("target", target, 3);
  checkType("options", options, "object");
  const { pole, weight = 1 } = options;
  if (pole !== undefined) checkVector("pole", pole, 3);
  checkBetween("weight", weight, 0, 1);
  const middle = pose.wasm.poseParent(pose.block, pose.address, end);
  const upper = middle < 0 ? -1 : pose.wasm.poseParent(pose.block, pose.address, middle);
  if (upper < 0)
    throw new RangeError(`end must have two nodes above it to bend, and ${show(pose.model.nodes.names[end])} has not`);
  if (weight === 0) return;
  beginEdit(pose, middle);
  beginEdit(pose, upper);
  pose.wasm.poseReach(
    pose.block,
    pose.address,
    end,
    placeVector(pose, 0, target),
    pole ? placeVector(pose, 1, pole) : 0,
    weight,
  );
}
