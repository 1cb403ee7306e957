// What the analysis reads from a scene: its hierarchy, its rest and bind poses, and how much skin each node carries.
import type { Scene } from "../api.js";
import type { Clip, NodeKind, Skin, Vec3 } from "../types.js";
import {
  compose,
  distance,
  invert,
  length,
  NOWHERE,
  type Placement,
  placementOf,
  quantile,
  relative,
  vectorAt,
  vectorOf,
  Y,
} from "./geometry.js";
import { type Label, readLabels } from "./names.js";
import { Tree } from "./tree.js";

export type RigSource = Pick<Scene, "nodes" | "meshes" | "space" | "file" | "humanoid" | "defaultClip" | "bake">;

/** Where each node is in the world. */
export type Posture = (node: number) => Placement;

interface SkinnedMesh {
  node: number;
  skin: Skin;
  positions: Float32Array;
}

/** Of the nodes' world matrices, which begin at the matrix `first`. Each is taken apart on first use. */
export function postureOf(matrices: Float32Array, first = 0): Posture {
  const known: Placement[] = [];
  return (node) => {
    if (node < 0) return NOWHERE;
    known[node] ??= placementOf(matrices, first + node);
    return known[node];
  };
}

/** A mesh that several nodes draw counts once. The skin with most joints comes first. */
function skinsOf({ meshes }: RigSource, nodeMeshes: Int32Array): SkinnedMesh[] {
  const skins = new Map<number, SkinnedMesh>();
  nodeMeshes.forEach((index, node) => {
    const mesh = meshes[index];
    if (mesh?.skin && !skins.has(index)) skins.set(index, { node, skin: mesh.skin, positions: mesh.positions });
  });
  return [...skins.values()].sort((a, b) => b.skin.joints.length - a.skin.joints.length);
}

function fleshOf({ skins, names, restTranslations, tree: { parents } }: Rig): Float32Array {
  const flesh = new Float32Array(names.length);
  const vertexCount = skins.reduce((sum, { skin }) => sum + skin.influences.offsets.length, 0);
  for (const { skin } of skins) {
    const { joints, weights } = skin.influences;
    const sums = new Float64Array(skin.joints.length);
    for (let i = 0; i < joints.length; i++) sums[joints[i]] += weights[i];
    skin.joints.forEach((node, joint) => {
      if (node >= 0) flesh[node] += sums[joint] / vertexCount;
    });
  }
  // For each further mesh, some exporters and loaders nest a copy of a joint within it.
  for (let node = names.length - 1; node >= 0; node--) {
    if (names[node] !== names[parents[node]] || length(vectorAt(restTranslations, node * 3)) > 0) continue;
    flesh[parents[node]] += flesh[node];
    flesh[node] = 0;
  }
  return flesh;
}

/** Each skin has a space of its own, so they are joined at a joint that they share, or else as their nodes lie. */
function boundJoints(skins: SkinnedMesh[], rest: Posture): Map<number, Placement> {
  const bound = new Map<number, Placement>();
  for (const { node, skin } of skins) {
    const shared = skin.joints.findIndex((joint) => bound.has(joint));
    const anchor = bound.get(skin.joints[shared]);
    const space = anchor ? compose(anchor, placementOf(skin.inverseBindMatrices, shared)) : rest(node);
    skin.joints.forEach((joint, i) => {
      if (joint < 0 || bound.has(joint)) return;
      const placement = compose(space, invert(placementOf(skin.inverseBindMatrices, i)));
      if (Number.isFinite(placement.scale + length(placement.position))) bound.set(joint, placement);
    });
  }
  return bound;
}

function bindPosture(tree: Tree, skins: SkinnedMesh[], rest: Posture): Posture | undefined {
  const bound = boundJoints(skins, rest);
  const sizes: number[] = [];
  const misfits: number[] = [];
  for (const [node, placement] of bound) {
    const parent = tree.parents[node];
    const boundParent = bound.get(parent);
    const offset = boundParent && relative(rest(parent), rest(node)).position;
    if (!offset || !(length(offset) > 0)) continue;
    sizes.push(rest(node).scale / placement.scale);
    misfits.push(distance(relative(boundParent, placement).position, offset) / length(offset));
  }
  // A bone lies the same way in its parent in any pose. Where most do not, the matrices are no pose of this skeleton.
  if (!(quantile(misfits, 0.5) < 0.25)) return undefined;
  const resize = { ...NOWHERE, scale: quantile(sizes, 0.5) };
  for (const [node, placement] of bound) bound.set(node, compose(resize, placement));

  // A node that no skin names keeps its rest offset from its parent, or from a child if no joint is above it.
  const { parents } = tree;
  const follow = (node: number, leader: number): void => {
    const led = bound.get(leader);
    if (led && !bound.has(node)) bound.set(node, compose(led, relative(rest(leader), rest(node))));
  };
  for (let node = 0; node < parents.length; node++) follow(node, parents[node]);
  for (let node = parents.length - 1; node >= 0; node--) if (parents[node] >= 0) follow(parents[node], node);
  for (let node = 0; node < parents.length; node++) follow(node, parents[node]);
  const placements = Array.from(parents, (_, node) => bound.get(node));
  return (node) => placements[node] ?? rest(node);
}

/** The scene as it would be if it rested on a frame of a clip. */
export function restingAt(scene: RigSource, frameOf: Clip, time: number): RigSource {
  return {
    ...scene,
    bake: (clip, options) => (clip ? scene.bake(clip, options) : scene.bake(frameOf, { ...options, times: [time] })),
  };
}

/** Binding a clip seldom needs the labels, the bind pose or the flesh, so each is worked out on first use. */
export class Rig {
  readonly scene: RigSource;
  readonly tree: Tree;
  readonly names: readonly string[];
  readonly kinds: readonly NodeKind[];
  /** The world's vertical. */
  readonly up: Vec3;
  readonly rest: Posture;
  /** The local transforms at rest: three, four and three numbers for each node. */
  readonly restTranslations: Float32Array;
  readonly restRotations: Float32Array;
  readonly restScales: Float32Array;
  readonly skins: SkinnedMesh[];
  #labels: Label[] | undefined;
  #bind: [Posture | undefined] | undefined;
  #flesh: Float32Array | undefined;

  constructor(scene: RigSource, up = scene.space === "gltf" ? Y : vectorOf(scene.file.axes.up)) {
    const channels = ["worldMatrices", "translations", "rotations", "scales", "parents", "meshes"] as const;
    const { worldMatrices, translations, rotations, scales, parents, meshes } = scene.bake(null, {
      times: [0],
      channels,
    });
    this.scene = scene;
    this.tree = new Tree(parents);
    this.names = scene.nodes.names;
    this.kinds = scene.nodes.kinds;
    this.up = up;
    this.rest = postureOf(worldMatrices);
    this.restTranslations = translations;
    this.restRotations = rotations;
    this.restScales = scales;
    this.skins = skinsOf(scene, meshes);
  }

  get labels(): Label[] {
    this.#labels ??= readLabels(this.names);
    return this.#labels;
  }

  /** The pose in which the skin was modelled, at the size of the rest pose. It may lie anywhere, any way up. */
  get bind(): Posture | undefined {
    this.#bind ??= [bindPosture(this.tree, this.skins, this.rest)];
    return this.#bind[0];
  }

  /** As in a BVH file. Joints that each have an axis along their bone then rest folded up, in no human's pose. */
  get mayRestFolded(): boolean {
    return !this.bind && this.restRotations.every((value, i) => i % 4 === 3 || value === 0);
  }

  /** Each node's share of all skin weights. */
  get flesh(): Float32Array {
    this.#flesh ??= fleshOf(this);
    return this.#flesh;
  }
}

const rigs = new WeakMap<Scene["nodes"], Rig>();

/** Read once for each scene, since a character usually gets many clips. */
export function rigOf(scene: RigSource): Rig {
  const rig = rigs.get(scene.nodes) ?? new Rig(scene);
  rigs.set(scene.nodes, rig);
  return rig;
}
