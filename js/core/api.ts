/// <reference lib="esnext.disposable" preserve="true" />
// The public types of the objects that play a file. A wrong argument throws a TypeError or RangeError that names it.
import type { Animator, AnimatorOptions } from "./animator/types.js";
import type { EventOptions, SceneEvent } from "./events/index.js";
import type { NodeReference } from "./paths.js";
import type { BoundClip, RetargetedClip, RetargetOptions } from "./retarget/types.js";
import type {
  AnimatedMaterial,
  AttributeValue,
  Box,
  Button,
  ButtonState,
  CameraState,
  Clip,
  Environment,
  FileInfo,
  Format,
  Layer,
  LightField,
  LightState,
  Material,
  MaterialField,
  Mesh,
  NodeState,
  Nodes,
  Quaternion,
  SceneFacts,
  SceneProperties,
  Space,
  StreamTexture,
  TableLayout,
  Text,
  Texture,
  Vec3,
  View,
  Warning,
} from "./types.js";

/**
 * A clip of the scene or one that it derived, a position in scene.clips, or a name. A name that none of scene.clips has
 * finds the clip of that name that was last bound or retargeted to the scene.
 */
export type ClipReference = Clip | number | string;

/** Mesh, skin, texture and node arrays are ordinary JS memory: they outlive dispose() and can be transferred. */
export interface Scene extends SceneFacts {
  readonly format: Format;
  readonly space: Space;
  readonly file: FileInfo;
  readonly nodes: Nodes;
  readonly meshes: readonly Mesh[];
  readonly materials: readonly Material[];
  readonly textures: readonly Texture[];
  readonly streamTextures: readonly StreamTexture[];
  readonly layers: readonly Layer[];
  readonly texts: readonly Text[];
  readonly views: readonly View[];
  readonly buttons: readonly Button[];
  readonly properties: SceneProperties;
  /** The encoded preview image, if the file has one. */
  readonly thumbnail: Uint8Array | undefined;
  readonly clips: readonly Clip[];
  readonly warnings: readonly Warning[];
  /** One per row of pose.materialValues. Either `node` and `slot`, or `material`, are -1. */
  readonly animatedMaterials: readonly AnimatedMaterial[];
  readonly materialLayout: TableLayout<MaterialField>;
  readonly lightLayout: TableLayout<LightField>;

  /** A new pose at rest. Any number may live side by side, each at its own time. */
  createPose(): Pose;
  /** Keeps times, loops and fades, and mixes them into a pose. */
  createAnimator(options?: AnimatorOptions): Animator;
  /** A weight per node, for layers and blend(). Each node that is named gives its weight to all below it. */
  createMask(weights: MaskWeights): Float32Array;
  /** Many instances of one figure, each at its own time, sampled in one call. */
  createCrowd(options: CrowdOptions): Crowd;
  /** Binds another scene's clip to these nodes by name. The result outlives that scene. */
  bindClip(clip: Clip, options?: BindOptions): BoundClip;
  /** Another figure's motion, adapted to this one's body. The result outlives that scene. */
  retarget(clip: Clip, options?: RetargetOptions): RetargetedClip;
  /** Binds another scene's clip when the skeleton is the same, and retargets it otherwise. */
  adapt(clip: Clip): BoundClip | RetargetedClip;
  /** A part of a clip, starting at its own time 0. Outside that part it holds its ends. */
  trim(clip: ClipReference, from: number, to: number): DerivedClip;
  /** The clip with its root's travel taken out. */
  inPlace(clip: ClipReference, options?: InPlaceOptions): InPlaceClip;
  /** Samples many frames in one call. With null for the clip, every frame is the rest pose. */
  bake<Channel extends BakeChannel = "translations" | "rotations" | "scales">(
    clip: ClipReference | null,
    options?: BakeOptions<Channel>,
  ): Baked<Channel>;
  /** Every switch that a clip makes, at its exact time, in order. */
  events(clip: ClipReference, options?: EventOptions): SceneEvent[];
  /** The clip that a reference stands for. */
  findClip(clip: ClipReference): Clip;
  /** The index of the node that a reference stands for. */
  findNode(node: NodeReference): number;
  /** Frees the scene and its poses. A second call does nothing; any other method then throws. */
  dispose(): void;
  [Symbol.dispose](): void;
}

/**
 * The scene's state at one moment. Its typed arrays are views: the same objects for the pose's whole life, rewritten
 * in place, and never detached. A host may write to the local transforms and morph weights; the rest is for reading.
 */
export interface Pose {
  /**
   * Depends on `clip` and `seconds` alone, never on earlier calls or edits. Never loops, since the host owns the
   * clock: outside the clip the file's curves decide, and most hold their end value.
   */
  sample(clip: ClipReference, seconds: number): this;
  /** Like sample(), a pure function of its argument. The host may keep and change the layers. */
  mix(layers: readonly MixLayer[]): this;
  /** Back to the rest pose: the values that the file stores outside any clip. */
  reset(): this;
  /**
   * Becomes the mix of two poses of this scene (0 is `a`, 1 is `b`); `mask` scales the weight per node. Transforms
   * and morph weights blend, and all else comes from the nearer pose. Either may be this pose.
   */
  blend(a: Pose, b: Pose, weight: number, mask?: Float32Array): this;
  /** Recomputes all that follows from the local transforms, after the host has written to them. */
  update(): this;

  // These take and give world space. An edit recomputes the nodes below it, and lasts until the next sample or mix.
  /** Two-bone IK: bends the two joints above `end` so that it meets the target, or comes as near as it can. */
  reach(end: NodeReference, target: Readonly<Vec3>, options?: ReachOptions): this;
  /** Turns a node the shortest way, so that its own `axis` points at the target. */
  aim(node: NodeReference, target: Readonly<Vec3>, options: AimOptions): this;
  /** Each writes to `out` if it is given, and else to a new array. */
  worldPosition(node: NodeReference, out?: Vec3): Vec3;
  worldRotation(node: NodeReference, out?: Quaternion): Quaternion;
  setWorldPosition(node: NodeReference, position: Readonly<Vec3>): this;
  setWorldRotation(node: NodeReference, rotation: Readonly<Quaternion>): this;

  readonly scene: Scene;
  /**
   * True while the pose is at rest or as one of scene.clips left it, so that only what nodes.moving and
   * nodes.switching mark can differ from rest. False after a mix, an edit, or a clip that is bound or in place.
   */
  readonly pristine: boolean;
  /**
   * 1 for each node whose world matrix, mesh, layer, parent or flags can differ from rest just now. It is the same array
   * for as long as that set is the same. Undefined when any node can, as after blend().
   */
  readonly movable: Uint8Array | undefined;

  /** Local transforms, 3, 4 (xyzw) and 3 numbers per node. */
  readonly translations: Float32Array;
  readonly rotations: Float32Array;
  readonly scales: Float32Array;
  /** 16 per node, column-major. Exact even where the local transforms cannot say it all. */
  readonly worldMatrices: Float32Array;
  /** The node's own flag, 0 or 1; it says nothing of its children. */
  readonly visible: Uint8Array;
  /** The node's own flag. */
  readonly deleted: Uint8Array;
  /** 1 where the node or an ancestor is deleted. */
  readonly removed: Uint8Array;
  /** 1 where a host should draw the node's mesh: visible and not removed. */
  readonly drawn: Uint8Array;
  readonly billboards: Uint8Array;
  readonly decals: Uint8Array;
  readonly parents: Int32Array;
  readonly meshes: Int32Array;
  readonly layers: Int32Array;
  readonly highlights: Int32Array;
  /** A row for each of scene.animatedMaterials, laid out as scene.materialLayout says, after layer fallback. */
  readonly materialValues: Float32Array;
  /** A row for each of lights(), laid out as scene.lightLayout says. */
  readonly lightValues: Float32Array;

  // Each call rewrites and returns the same arrays for as long as the node keeps its mesh.
  /** 16 per joint of the node's skin: mesh space to world space. With `out`, they go to the start of that. */
  skinMatrices(node: number, out?: Float32Array): Float32Array;
  /** One per entry of the node's mesh.morphs; 1 is fully applied. */
  morphWeights(node: number): Float32Array;
  /** One per shape of every morph, in order, with in-betweens worked out: the weights of a GPU's morph targets. */
  shapeWeights(node: number): Float32Array;
  /** The node's mesh in world space after morphs and skinning, with every influence. */
  deform(node: number): DeformedMesh;

  // Plain copies, for reading and logging, not for the frame loop.
  /** A world-space box that holds all that is drawn now, or just that node's mesh. */
  bounds(node?: number): Box | undefined;
  node(node: number): NodeState;
  /** As nodes.attributes(), with animated values as they are now. */
  attributes(node: number): Record<string, AttributeValue>;
  /** What the node draws that slot with now, after layer fallback and animation. */
  material(node: number, slot: number): Material | undefined;
  lights(): LightState[];
  cameras(): CameraState[];
  buttons(): ButtonState[];
  environment(): Environment;

  dispose(): void;
  [Symbol.dispose](): void;
}

export interface DeformedMesh {
  positions: Float32Array;
  normals?: Float32Array;
  tangents?: Float32Array;
}

export interface MixLayer {
  clip: ClipReference;
  time: number;
  /** The weights of ordinary layers are normalised for each node. Below a sum of 1, the rest pose fills in. */
  weight: number;
  /** Scales the weight for each node. */
  mask?: Float32Array | undefined;
  /** Adds the clip's change since its time 0 on top of the ordinary layers. */
  additive?: boolean | undefined;
}

/** One node, which with all below it gets the weight 1; or weights by name or path, such as { Spine: 1, Head: 0 }. */
export type MaskWeights = NodeReference | Readonly<Record<string, number>>;

export interface ReachOptions {
  /** A world-space point that the middle joint bends towards. Without it the limb keeps the plane that it bends in. */
  pole?: Readonly<Vec3>;
  /** From 0, which changes nothing, to 1. */
  weight?: number;
}

export interface AimOptions {
  /** In the node's own axes. */
  axis: Readonly<Vec3>;
  /** The share of the turn that is made, from 0 to 1. */
  weight?: number;
  /** The most that the node turns from where it pointed, in radians, before `weight` applies. */
  maxAngle?: number;
}

export interface CrowdOptions {
  /** A node with a skinned mesh at rest. */
  node?: NodeReference;
  /** In place of `node`: any joints, such as those of all a figure's meshes. */
  joints?: CrowdJoints;
  /** The nodes whose meshes' shape weights are wanted. */
  morphs?: readonly NodeReference[];
  count: number;
  /** What the instances choose from; scene.clips by default. */
  clips?: readonly ClipReference[];
}

/** Skin matrix j is the world matrix of nodes[j] times the j-th 16 of `inverseBindMatrices`. */
export interface CrowdJoints {
  nodes: ArrayLike<number>;
  inverseBindMatrices: ArrayLike<number>;
}

/** Its results are views, like a pose's. What the host writes is ordinary memory, which sample() checks and copies. */
export interface Crowd {
  readonly count: number;
  readonly jointCount: number;
  readonly shapeCount: number;
  /** For the host to write: each instance's time in seconds, and its position in the crowd's clips. */
  readonly times: Float64Array;
  readonly clips: Uint32Array;
  /** The same for the clip that it fades to, and how far it has faded, from 0 to 1. */
  readonly nextTimes: Float64Array;
  readonly nextClips: Uint32Array;
  readonly fades: Float32Array;
  /** count * jointCount * 16: what pose.skinMatrices() gives, instance after instance. */
  readonly skinMatrices: Float32Array;
  /** count * shapeCount: what pose.shapeWeights() gives for each of `morphs` in turn. */
  readonly shapeWeights: Float32Array;
  sample(): this;
  dispose(): void;
  [Symbol.dispose](): void;
}

export interface BindOptions {
  /** Turns the name of a node of the clip's scene into the name to look for here. */
  rename?(name: string): string;
}

/** A clip that was made from another. It is freed with its scene, or once it is unreachable, or by dispose(). */
export interface DerivedClip extends Clip {
  /** Clips and crowds that were made from it go on. */
  dispose(): void;
  [Symbol.dispose](): void;
}

export interface InPlaceOptions {
  /** The node that carries the travel; by default the topmost one whose position the clip changes. */
  node?: NodeReference;
  /** Takes out the vertical travel too. */
  vertical?: boolean;
  /** Takes out only the steady travel from the clip's start to its end. Without it the root loses its sway. */
  keepSway?: boolean;
  /** Takes out the turning about the up axis too; with `keepSway`, only the steady turning. */
  turning?: boolean;
}

export interface InPlaceClip extends DerivedClip {
  /** The node that is held in place; -1 when nothing travels. */
  readonly node: number;
  /** What was taken out at that time: the world-space travel since the clip's time 0. */
  travel(seconds: number): Vec3;
  /** The turning that was taken out, in radians about the up axis. Turn the figure by it, and then move it by travel(). */
  turn(seconds: number): number;
}

/** The arrays that bake() can give, each laid out as frames * nodes * the width given here. */
export interface BakeChannels {
  /** 3, 4 and 3: local transforms. */
  translations: Float32Array;
  rotations: Float32Array;
  scales: Float32Array;
  /** 3, 4 and 3: the world matrix taken apart. Shear is lost, and a mirror shows as a negative x scale. */
  worldTranslations: Float32Array;
  worldRotations: Float32Array;
  worldScales: Float32Array;
  /** 16. */
  worldMatrices: Float32Array;
  /** 1 each. */
  visible: Uint8Array;
  deleted: Uint8Array;
  drawn: Uint8Array;
  parents: Int32Array;
  meshes: Int32Array;
  /** By frame and material row, not by node: the rows of pose.materialValues. */
  materialValues: Float32Array;
}

export type BakeChannel = keyof BakeChannels;

export interface BakeOptions<Channel extends BakeChannel = BakeChannel> {
  /** Frame i is at i / fps, and the clip's end is always the last. By default the file's frame rate, else 30. */
  fps?: number;
  /** In place of `fps`. */
  times?: ArrayLike<number>;
  /** Indices or names; every node by default. */
  nodes?: ArrayLike<NodeReference>;
  /** For "materialValues": positions in scene.animatedMaterials; all by default. */
  materialRows?: ArrayLike<number>;
  /** The local transforms by default. */
  channels?: readonly Channel[];
}

export type Baked<Channel extends BakeChannel> = { times: Float64Array; nodes: Int32Array } & Pick<
  BakeChannels,
  Channel
>;
