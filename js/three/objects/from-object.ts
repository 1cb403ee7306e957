import {
  createScene,
  HUMAN_BONES,
  type MeshDescription,
  type NodeDescription,
  type Scene,
  type SkinDescription,
} from "rigreel";
import {
  type Bone,
  type BufferAttribute,
  type InterleavedBufferAttribute,
  type Mesh,
  type Object3D,
  PropertyBinding,
  Quaternion,
  type SkinnedMesh,
  Vector3,
} from "three";
import { restHierarchy } from "./hierarchy.js";
import { type NodePlan, targetPlans } from "./plan.js";
import type { LoadedGltf } from "./types.js";
import { vrmBones } from "./vrm.js";

/** Undoes interleaving and quantising. */
function numbersOf(attribute: BufferAttribute | InterleavedBufferAttribute, width: number): Float32Array {
  const numbers = new Float32Array(attribute.count * width);
  const getters = [attribute.getX, attribute.getY, attribute.getZ, attribute.getW];
  for (let part = 0; part < width; part++) {
    for (let i = 0; i < attribute.count; i++) numbers[i * width + part] = getters[part].call(attribute, i);
  }
  return numbers;
}

function describeSkin(mesh: SkinnedMesh, nodeOf: Map<unknown, number>): SkinDescription | undefined {
  const { skinIndex, skinWeight } = mesh.geometry.attributes;
  if (!mesh.isSkinnedMesh || !mesh.skeleton?.bones.length || !skinIndex || !skinWeight) return undefined;
  const { bones, boneInverses } = mesh.skeleton;
  const joints = Array.from(bones, (bone) => {
    const node = nodeOf.get(bone);
    if (node !== undefined) return node;
    const [boneName, meshName] = [bone?.name, mesh.name].map((name) => JSON.stringify(name));
    throw new RangeError(
      `object must hold the bones of its skins, but not ${boneName} of ${meshName}; pass their common ancestor, and copy a model with SkeletonUtils.clone()`,
    );
  });
  return {
    joints,
    inverseBindMatrices: bones.flatMap((_, i) => boneInverses[i].clone().multiply(mesh.bindMatrix).elements),
    influences: { joints: numbersOf(skinIndex, 4), weights: numbersOf(skinWeight, 4) },
  };
}

/** A morph target that has no name goes by its index, in a track too. */
function morphNames({ geometry, morphTargetDictionary = {} }: Mesh): string[] {
  const names = (geometry.morphAttributes.position ?? []).map((_, index) => String(index));
  for (const [name, index] of Object.entries(morphTargetDictionary)) if (index < names.length) names[index] = name;
  return names;
}

function describeMesh(mesh: Mesh, nodeOf: Map<unknown, number>): MeshDescription {
  const { attributes, index, morphAttributes, morphTargetsRelative } = mesh.geometry;
  const positions = numbersOf(attributes.position, 3);
  const morphs = morphNames(mesh).map((name, target) => {
    const numbers = numbersOf((morphAttributes.position as BufferAttribute[])[target], 3);
    const positionOffsets = morphTargetsRelative ? numbers : numbers.map((value, i) => value - positions[i]);
    return { name, weight: mesh.morphTargetInfluences?.[target], shapes: [{ positionOffsets }] };
  });
  return { name: mesh.name, positions, indices: index?.array, skin: describeSkin(mesh as SkinnedMesh, nodeOf), morphs };
}

function isPlainMesh(object: Object3D): object is Mesh {
  const { isMesh, isInstancedMesh, isBatchedMesh, geometry } = object as Mesh & Record<string, unknown>;
  return isMesh === true && !isInstancedMesh && !isBatchedMesh && geometry.hasAttribute("position");
}

function describeNode(object: Object3D): NodeDescription {
  let { position, quaternion, scale } = object;
  if (!object.matrixAutoUpdate) {
    [position, quaternion, scale] = [new Vector3(), new Quaternion(), new Vector3()];
    object.matrix.decompose(position, quaternion, scale);
  }
  // Loaders take the dots and colons out of a name and keep the file's own, which is what other files' clips use.
  const original = object.userData.originalName ?? object.userData.name;
  const isSame = typeof original === "string" && PropertyBinding.sanitizeNodeName(original) === object.name;
  return {
    name: isSame ? original : object.name,
    kind: (object as Bone).isBone ? "joint" : undefined,
    translation: position.toArray(),
    rotation: quaternion.toArray(),
    scale: scale.toArray(),
    visible: object.visible,
  };
}

/** A mixer finds the first object of a name, and reads some characters as syntax. It finds any object by its uuid. */
function trackNames(objects: readonly Object3D[]): string[] {
  const seen = new Set([""]);
  return objects.map(({ name, uuid }) => {
    const isUsable = !seen.has(name) && !/[[\].:/]/.test(name);
    seen.add(name);
    return isUsable ? name : uuid;
  });
}

/**
 * The hierarchy, skins and morphs of a Three.js object, as they stand now, so that clips can be bound or retargeted to
 * it. Given all that GLTFLoader returned, it also reads a VRM's table of bones.
 *
 * ```js
 * const avatar = await fromObject3D(gltf);
 * mixer.clipAction(toAnimationClip(avatar, avatar.retarget(motion.defaultClip))).play();
 * ```
 */
export async function fromObject3D(object: Object3D | LoadedGltf): Promise<Scene> {
  const gltf = (object as LoadedGltf)?.parser ? (object as LoadedGltf) : undefined;
  const root = gltf?.scene ?? (object as Object3D);
  if (!root?.isObject3D) throw new TypeError("object must be an Object3D, or the result of GLTFLoader");
  const objects: Object3D[] = [];
  root.traverse((each) => objects.push(each));
  const nodeOf = new Map<unknown, number>(objects.map((each, node) => [each, node]));
  const meshes: MeshDescription[] = [];
  const names = trackNames(objects);
  const plan: NodePlan[] = [];
  const nodes = objects.map((each, node): NodeDescription => {
    const name = names[node];
    const mesh = isPlainMesh(each) ? meshes.push(describeMesh(each, nodeOf)) - 1 : -1;
    const morphTargets = (meshes[mesh]?.morphs ?? []).map((morph, column) => ({ name: morph.name as string, column }));
    plan.push({ name, role: mesh < 0 ? "group" : "mesh", drawings: mesh < 0 ? [] : [{ mesh, name, morphTargets }] });
    return { ...describeNode(each), parent: nodeOf.get(each.parent), mesh };
  });
  const isKnown = ([bone, each]: [string, unknown]) =>
    (HUMAN_BONES as readonly string[]).includes(bone) && nodeOf.has(each);
  const table = (gltf ? await vrmBones(gltf) : []).filter(isKnown).map(([bone, each]) => [bone, nodeOf.get(each)]);
  const scene = await createScene({
    nodes,
    meshes,
    humanoid: table.length > 0 ? Object.fromEntries(table) : undefined,
  });
  targetPlans.set(scene, { nodes: plan, rest: restHierarchy(scene, false), helperName: () => "" });
  return scene;
}
