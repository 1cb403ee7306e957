import type { Crowd, CrowdJoints, CrowdOptions } from "../api.js";
import { checkBetween, checkFinite, checkIndex, checkType, checkVector, show } from "../checks.js";
import { allocating } from "../errors.js";
import { rr_crowd } from "../generated/shared.js";
import { addressOf, DISPOSE, heldBy, Layout, Owner } from "../memory.js";
import type { Model } from "../model.js";
import { findNode } from "../nodes.js";
import { createMotions } from "./motion.js";

type Inputs = Pick<Crowd, "times" | "clips" | "nextTimes" | "nextClips" | "fades">;

function jointsOfSkin(model: Model, node: number): CrowdJoints {
  const { firstJoint = 0, jointCount = 0 } = model.meshFacts[model.restMesh(node)] ?? {};
  if (jointCount === 0) throw new RangeError(`node ${node} has no skinned mesh`);
  const { jointNodes, inverseBindMatrices } = model.data;
  return {
    nodes: jointNodes.slice(firstJoint, firstJoint + jointCount).map((joint) => (joint < 0 ? node : joint)),
    inverseBindMatrices: inverseBindMatrices.subarray(firstJoint * 16, (firstJoint + jointCount) * 16),
  };
}

function chooseJoints(model: Model, { node, joints }: CrowdOptions): CrowdJoints {
  if (joints === undefined) return jointsOfSkin(model, findNode(model.nodes, node as number));
  if (node !== undefined) throw new TypeError("give node or joints, not both");
  checkType("joints", joints, "object");
  checkType("joints.nodes", joints.nodes, "object");
  const nodes = Int32Array.from(joints.nodes, (joint) => findNode(model.nodes, joint));
  checkVector("joints.inverseBindMatrices", joints.inverseBindMatrices, nodes.length * 16);
  return { nodes, inverseBindMatrices: joints.inverseBindMatrices };
}

function listOf<Item>(name: string, items: readonly Item[]): Item[] {
  if (typeof items !== "object" || items === null) throw new TypeError(`${name} must be an array, got ${show(items)}`);
  // Unlike map(), this does not pass over holes.
  return Array.from(items);
}

function checkInputs({ times, clips, nextTimes, nextClips, fades }: Inputs, count: number, clipCount: number): void {
  for (let i = 0; i < count; i++) {
    if (!Number.isFinite(times[i])) checkFinite(`times[${i}]`, times[i]);
    if (!(clips[i] < clipCount)) checkIndex(`clips[${i}]`, clips[i], clipCount);
    if (fades[i] === 0) continue;
    if (!(fades[i] > 0 && fades[i] <= 1)) checkBetween(`fades[${i}]`, fades[i], 0, 1);
    if (!Number.isFinite(nextTimes[i])) checkFinite(`nextTimes[${i}]`, nextTimes[i]);
    if (!(nextClips[i] < clipCount)) checkIndex(`nextClips[${i}]`, nextClips[i], clipCount);
  }
}

export function createCrowd(model: Model, options: CrowdOptions): Crowd {
  checkType("options", options, "object");
  const { count, clips = model.clips, morphs = [] } = options;
  const joints = chooseJoints(model, options);
  const jointCount = joints.nodes.length;
  checkIndex("count", count, 2 ** 31);
  const records = listOf("clips", clips).map((clip) => model.record(clip));
  if (records.length === 0 && options.clips) throw new RangeError("clips must hold at least one clip");
  // In a scene without clips every instance is at rest.
  const recipes = records.length > 0 ? records.map(({ recipe }) => recipe) : [{ clip: -1 }];
  const meshes = listOf("morphs", morphs)
    .map((node) => model.restMesh(findNode(model.nodes, node)))
    .filter((mesh) => mesh >= 0);
  const shapeCount = meshes.reduce((sum, mesh) => sum + model.meshFacts[mesh].shapeCount, 0);

  const layout = new Layout();
  const offsets = {
    crowd: layout.add(rr_crowd.sizeof),
    pose: layout.add(model.data.pose.size),
    scratch: layout.add(model.nodeCount),
    motions: layout.add(recipes.length * 4),
    joint_nodes: layout.add(jointCount * 4),
    inverse_binds: layout.add(jointCount * 64),
    meshes: layout.add(meshes.length * 4),
    clips: layout.add(count * 4),
    next_clips: layout.add(count * 4),
    times: layout.add(count * 8),
    next_times: layout.add(count * 8),
    fades: layout.add(count * 4),
    skin_matrices: layout.add(count * jointCount * 64),
    shape_weights: layout.add(count * shapeCount * 4),
  };
  // The crowd and its views hold this, and this holds the scene.
  const holder = { model };
  const owner = new Owner(holder, model.owner);
  const motions = createMotions(model, owner, recipes, layout);
  const { lease } = motions[0];
  const { heap } = lease;
  const scene = addressOf(model.block, lease);
  const {
    crowd: address,
    scratch,
    ...at
  } = Object.fromEntries(
    Object.entries(offsets).map(([part, offset]) => [part, lease.address + offset]),
  ) as typeof offsets;
  heap.wasm.poseInit(scene, at.pose);
  records.reduce((scope, record) => scope.union(record.scope), model.scope).applyTo(heap, scene, at.pose, scratch);
  heap.integers.set(
    motions.map((motion) => motion.address),
    at.motions / 4,
  );
  heap.integers.set(joints.nodes, at.joint_nodes / 4);
  heap.floats.set(joints.inverseBindMatrices, at.inverse_binds / 4);
  heap.integers.set(meshes, at.meshes / 4);
  heap.writeStruct(address, rr_crowd, { ...at, scene, count, joint_count: jointCount, mesh_count: meshes.length });

  // What the host writes is its own memory, and is copied in once it is checked. A late write then harms nothing.
  const inputs: Inputs = allocating(() => ({
    times: new Float64Array(count),
    clips: new Uint32Array(count),
    nextTimes: new Float64Array(count),
    nextClips: new Uint32Array(count),
    fades: new Float32Array(count),
  }));
  const crowd: Crowd = {
    count,
    jointCount,
    shapeCount,
    ...inputs,
    skinMatrices: heldBy(holder, new Float32Array(heap.buffer, at.skin_matrices, count * jointCount * 16)),
    shapeWeights: heldBy(holder, new Float32Array(heap.buffer, at.shape_weights, count * shapeCount)),
    sample() {
      if (!owner.alive) throw new Error("sample() needs a crowd that has not been disposed");
      checkInputs(inputs, count, recipes.length);
      heap.doubles.set(inputs.times, at.times / 8);
      heap.doubles.set(inputs.nextTimes, at.next_times / 8);
      heap.integers.set(inputs.clips, at.clips / 4);
      heap.integers.set(inputs.nextClips, at.next_clips / 4);
      heap.floats.set(inputs.fades, at.fades / 4);
      heap.wasm.crowdSample(address);
      return this;
    },
    dispose: () => owner.dispose(),
    [DISPOSE]: () => owner.dispose(),
  };
  return crowd.sample();
}
