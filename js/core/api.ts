/// <reference lib="esnext.disposable" preserve="true" />
// The public types of the objects that play a file. A wrong argument throws a TypeError or RangeError that names it.
import type { EventOptions, SceneEvent } from "./events/index.js";
import type { NodeReference } from "./paths.js";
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

/** A clip of the scene, one made by its bindClip() or inPlace(), a position in scene.clips, or a name. */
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
  /** Many instances of one skinned node, each at its own time, sampled in one call. */
  createCrowd(options: CrowdOptions): Crowd;
  /** Binds another scene's clip to these nodes by name. The result outlives that scene. */
  bindClip(clip: Clip, options?: BindOptions): BoundClip;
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
  /** Back to the rest pose: the values that the file stores outside any clip. */
  reset(): this;
  /**
   * Becomes the mix of two poses of this scene (0 is `a`, 1 is `b`); `mask` scales the weight per node. Transforms
   * and morph weights blend, and all else comes from the nearer pose. Either may be this pose.
   */
  blend(a: Pose, b: Pose, weight: number, mask?: Float32Array): this;
  /** Recomputes all that follows from the local transforms, after the host has written to them. */
  update(): this;

  readonly scene: Scene;
  /**
   * True while the pose is at rest or as one of scene.clips left it, so that only what nodes.moving and
   * nodes.switching mark can differ from rest. False after blend(), update() or a derived clip.
   */
  readonly pristine: boolean;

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
  /** 16 per joint of the node's skin: mesh space to world space. */
  skinMatrices(node: number): Float32Array;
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

export interface CrowdOptions {
  /** A node with a skinned mesh at rest. */
  node: number;
  count: number;
  /** What the instances choose from; scene.clips by default. */
  clips?: readonly ClipReference[];
}

/** Its arrays are views, like a pose's. */
export interface Crowd {
  readonly count: number;
  readonly jointCount: number;
  /** For the host to write: each instance's time in seconds, and its position in the crowd's clips. */
  readonly times: Float64Array;
  readonly clips: Uint32Array;
  /** count * jointCount * 16: what pose.skinMatrices() gives, instance after instance. */
  readonly skinMatrices: Float32Array;
  sample(): this;
  dispose(): void;
  [Symbol.dispose](): void;
}

export interface BindOptions {
  /** Turns the name of a node of the clip's scene into the name to look for here. */
  rename?(name: string): string;
}

export interface BoundClip extends Clip {
  /** The names of the nodes that the clip moves and that have no counterpart here. */
  readonly unmatched: readonly string[];
}

export interface InPlaceOptions {
  /** The node that carries the travel; by default the topmost one whose position the clip changes. */
  node?: NodeReference;
  /** Takes out the vertical travel too. */
  vertical?: boolean;
}

export interface InPlaceClip extends Clip {
  /** The node that is held in place; -1 when nothing travels. */
  readonly node: number;
  /** What was taken out at that time: the world-space travel since the clip's time 0. */
  travel(seconds: number): Vec3;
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
}

export type BakeChannel = keyof BakeChannels;

export interface BakeOptions<Channel extends BakeChannel = BakeChannel> {
  /** Frame i is at i / fps, and the clip's end is always the last. By default the file's frame rate, else 30. */
  fps?: number;
  /** In place of `fps`. */
  times?: ArrayLike<number>;
  /** Indices or names; every node by default. */
  nodes?: ArrayLike<NodeReference>;
  /** The local transforms by default. */
  channels?: readonly Channel[];
}

export type Baked<Channel extends BakeChannel> = { times: Float64Array; nodes: Int32Array } & Pick<
  BakeChannels,
  Channel
>;
