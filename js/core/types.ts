// The public types of what a file holds. Colours are sRGB-encoded, 0 to 1, as the files hold them.
// An index of -1 means none.
import type { WarningCode } from "./codes.js";
import type { NodeSearch } from "./paths.js";

export type Vec2 = [number, number];
export type Vec3 = [number, number, number];
/** x, y, z, w. */
export type Quaternion = [number, number, number, number];

export type Source = ArrayBuffer | ArrayBufferView | Blob;
/** For display. What a host must do differently for a format is in `Conventions` and in each material. */
export type Format = "fbx" | "raw3d" | "demo3d" | "bvh" | "gltf" | "custom";
export type Space = "gltf" | "source";

export interface LoadOptions {
  /**
   * "source": the file's own axes, units and numbers. "gltf" (default): right-handed, Y up, UV origin at the top
   * left and every length in metres, with cameras and lights facing along their node's -Z.
   */
  space?: Space;
  /** Aborting rejects the load with the signal's reason. */
  signal?: AbortSignal;
  /** Rises from 0 to 1. */
  onProgress?(fraction: number): void;
  /** Asked only for what the file does not hold itself. Nothing is ever fetched without it. */
  resolveResource?(path: string): Uint8Array | undefined | Promise<Uint8Array | undefined>;
  /** RAW3D string tracks: one string per time, or undefined to leave the track to the reader. */
  resolveStringKeys?(request: StringKeyRequest): readonly string[] | undefined;
  /** Skips meshes and images: no node has a mesh, and the scene has no meshes and no image bytes. */
  motionOnly?: boolean;
  /** Demo3D: leaves the nodes of hidden layers visible. */
  includeHiddenLayers?: boolean;
  /** "keys" makes each clip run from its first key to its last, whatever the file declares. A recording starts at 0. */
  span?: "declared" | "keys";
  /** BVH, which has no unit: metres per unit of the file. By default it is guessed from the size of a human. */
  metersPerUnit?: number;
  /** Lowers any of the limits in docs/limits.md. */
  limits?: Partial<Limits>;
}

export interface Limits {
  inputBytes: number;
  /** All inflated arrays or archive entries together. */
  inflatedBytes: number;
  /** Of FBX records or XML elements, not of the node hierarchy. */
  nesting: number;
  nodes: number;
  keys: number;
  vertices: number;
  /** All that the load takes: the file, the reader's work and the scene itself. */
  memoryBytes?: number;
}

export interface StringKeyRequest {
  nodeId: number;
  property: "userData" | "clientOwner";
  times: Float64Array;
  encoded: string;
  xml: string;
}

export type Axis = "+x" | "-x" | "+y" | "-y" | "+z" | "-z";

/** Facts about the file itself, whatever the space it was loaded in. */
export interface FileInfo {
  /** The program that wrote it, or "". */
  readonly exporter: string;
  /** Such as "7400 binary" or "18.0.2.81", or "". */
  readonly version: string;
  /** Frames a second, for display; keys need not fall on frames. */
  readonly frameRate: number | undefined;
  readonly metersPerUnit: number;
  /** `front` points towards the viewer. */
  readonly axes: { readonly right: Axis; readonly up: Axis; readonly front: Axis };
}

/** What differs from one source to another, so that no host needs to ask which format it holds. */
export interface Conventions {
  /** The edge of an image at which v is 0. Always "top" in the default space. */
  readonly uvOrigin: "top" | "bottom";
  /** Always "right" in the default space. */
  readonly handedness: "right" | "left";
  /** Which way in its image a normal map's green points, on a mesh with no tangents. */
  readonly normalMapGreen: "up" | "down";
  /**
   * Of a light's intensity. "relative": 1 shows a surface in its own colour. "photometric": candela, or lux for a
   * directional light. "unknown": exporters disagree. Only the first needs no exposure.
   */
  readonly lightUnit: "relative" | "photometric" | "unknown";
  /** For a surface that has no material. */
  readonly doubleSided: boolean;
  readonly alphaMode: AlphaMode;
}

/** The members of a scene that a host reads to decide how to show it. */
export interface SceneFacts {
  readonly conventions: Conventions;
  /** The first clip that moves something, else the first. */
  readonly defaultClip: Clip | undefined;
  /** True for a record of many things on one timeline, in which there is no one figure to follow or loop. */
  readonly isRecording: boolean;
  /** Whether some clip can change pose.environment(). */
  readonly environmentVaries: boolean;
  /** The node that the file itself names for each part of a human body, under VRM 1.0's bone names. */
  readonly humanoid: Readonly<Record<string, number>> | undefined;
}

export type NodeKind = "empty" | "joint" | "mesh" | "camera" | "light";
/**
 * How a node takes its parent's scale: by a plain product of matrices, which can shear; along the node's own axes; or,
 * like Maya's joints, so that the parent's own scale moves the node but does not scale it.
 */
export type InheritMode = "matrix" | "along-own-axes" | "skip-parent";
export type AttributeValue = string | number | boolean | number[];

/** One node per node of the file, parents before children at rest. */
export interface Nodes extends NodeSearch {
  readonly count: number;
  readonly names: readonly string[];
  readonly parents: Int32Array;
  readonly meshes: Int32Array;
  /** The file's own identifier: an FBX object id, a RAW3D `Index`; else the position in the file. */
  readonly ids: BigInt64Array;
  readonly kinds: readonly NodeKind[];
  /** Only FBX has others than "matrix". */
  readonly inheritModes: readonly InheritMode[];
  /** Indices into scene.texts. */
  readonly texts: Int32Array;
  readonly castsShadow: Uint8Array;
  /** 1 where some clip of this scene can change the node's world matrix. */
  readonly moving: Uint8Array;
  /** 1 where some clip of this scene can change the node's mesh, layer, parent, `drawn` or another flag. */
  readonly switching: Uint8Array;
  /** The first node of that name, else the one node whose path is or ends in that text, else -1. */
  indexOf(name: string): number;
  /** Mesh space to node space where it is not the identity (FBX's geometric transform). */
  meshTransform(node: number): Float32Array | undefined;
  /**
   * The node's own material for each slot, as indices into scene.materials. A slot past the end takes the first
   * entry, and a node with no entries takes the material of its current layer.
   */
  materials(node: number): Int32Array;
  /** FBX user properties at rest, or RAW3D custom attributes. */
  attributes(node: number): Record<string, AttributeValue>;
}

export interface Mesh {
  readonly name: string;
  readonly topology: "triangles" | "lines" | "points";
  readonly positions: Float32Array;
  readonly normals: Float32Array | undefined;
  /** xyzw; w is the handedness. */
  readonly tangents: Float32Array | undefined;
  /** One array per UV set. */
  readonly uvs: readonly Float32Array[];
  readonly uvSetNames: readonly string[];
  /** rgba, 0 to 1. */
  readonly colors: Float32Array | undefined;
  readonly indices: Uint32Array;
  /** Ranges of `indices`, each drawn with one of the node's material slots. */
  readonly parts: readonly { start: number; count: number; slot: number }[];
  /** For each vertex, the file's vertex (FBX control point) that it came from. */
  readonly sourceVertices: Uint32Array;
  /** Of the finite `positions`; undefined when there are none. */
  readonly bounds: Box | undefined;
  readonly skin: Skin | undefined;
  readonly morphs: readonly Morph[];
}

export interface Box {
  min: Vec3;
  max: Vec3;
}

/** One FBX blend channel. It has several shapes when it has in-betweens. */
export interface Morph {
  readonly name: string;
  readonly shapes: readonly MorphShape[];
}

export interface MorphShape {
  /** The morph's weight at which this shape applies in full. */
  readonly fullWeight: number;
  /** The mesh's vertices that move; the offsets hold three numbers for each. */
  readonly vertices: Uint32Array;
  readonly positionOffsets: Float32Array;
  readonly normalOffsets?: Float32Array;
}

export interface Skin {
  /** The node that drives each joint; -1 is the node that draws the mesh. */
  readonly joints: Int32Array;
  /** 16 per joint: mesh space to the joint's space at bind time. */
  readonly inverseBindMatrices: Float32Array;
  /** Every influence: vertex v owns entries offsets[v] up to offsets[v + 1], heaviest first, and has at least one. */
  readonly influences: { offsets: Uint32Array; joints: Uint16Array; weights: Float32Array };
  readonly maxInfluences: number;
  /** Each vertex's dual-quaternion share, 0 to 1; undefined when the skin is wholly linear. */
  readonly dualQuaternionWeights: Float32Array | undefined;
  /**
   * The `count` heaviest per vertex, renormalised, as GPU attributes. `dropped` counts the vertices that lost an
   * influence, `rescaled` those whose weights in the file summed to more than 0.001 away from 1.
   */
  pack(count: 4 | 8): PackedSkin;
}

export interface PackedSkin {
  joints: Uint16Array;
  weights: Float32Array;
  dropped: number;
  rescaled: number;
}

/**
 * What alpha does. It is `opacity` times the opacity map, the colour image's alpha and the vertices' alpha.
 * - "opaque": nothing.
 * - "mask": the surface is solid where alpha is at least `alphaCutoff`, and absent elsewhere.
 * - "blend": it shows what is behind. A host may draw it as opaque where every factor is 1.
 * - "auto": the file does not say. `opacity` and the opacity map blend, and only then does the vertices' alpha count,
 *   unless it is 0 throughout. With no opacity map, a colour image whose alpha is mostly 0 or 1 is a mask. Any other
 *   alpha is data that the exporter kept there.
 */
export type AlphaMode = "opaque" | "mask" | "blend" | "auto";

export interface Material {
  readonly name: string;
  readonly color: Readonly<Vec3>;
  readonly opacity: number;
  /** Indices into scene.textures. A map multiplies the value that it belongs to. */
  readonly texture: number;
  readonly normalTexture: number;
  /** Opacity is the image's alpha, or its brightness when it has no alpha. */
  readonly opacityTexture: number;
  readonly emissiveTexture: number;
  /** Roughness is the image's green and metalness its blue, so one image can hold both. */
  readonly roughnessTexture: number;
  readonly metalnessTexture: number;
  /** An index into scene.streamTextures. */
  readonly streamTexture: number;
  /** Every map is read at uv * uvScale + uvOffset, unless its texture has a `uvTransform`. */
  readonly uvOffset: Readonly<Vec2>;
  readonly uvScale: Readonly<Vec2>;
  readonly reflectivity: number;
  /** Already counted in `emissive`. */
  readonly luminosity: number;
  readonly normalScale: number;
  readonly normalDepth: number;
  readonly pointSize: number;
  readonly shading: "lit" | "unlit" | "points";
  readonly roughness: number;
  readonly metalness: number;
  readonly emissive: Readonly<Vec3>;
  readonly doubleSided: boolean;
  readonly alphaMode: AlphaMode;
  readonly alphaCutoff: number;
}

/** The numeric fields of a material, which clips can animate. */
export type MaterialField = Exclude<keyof Material, "name" | "shading" | "doubleSided" | "alphaMode" | "alphaCutoff">;

export interface Texture {
  readonly name: string;
  readonly path: string;
  /** The encoded image, when the file or resolveResource supplied it. Textures of one image share the array. */
  readonly bytes: Uint8Array | undefined;
  /** Such as "image/png", from the bytes where they tell, else from the path. */
  readonly mediaType: string | undefined;
  readonly wrapU: "repeat" | "clamp";
  readonly wrapV: "repeat" | "clamp";
  /** One of a mesh's `uvSetNames`. Any other name means its first set. */
  readonly uvSet: string;
  /** [a, b, c, d, e, f]: the image is read at (a u + c v + e, b u + d v + f), whatever the material says. */
  readonly uvTransform: readonly [number, number, number, number, number, number] | undefined;
}

/** A screen, camera or video in a recording. The file holds at most one still image of it. */
export interface StreamTexture {
  /** The file's own `Index`. */
  readonly index: number;
  readonly id: string;
  readonly name: string;
  readonly width: number;
  readonly height: number;
  readonly path: string;
  readonly bytes: Uint8Array | undefined;
  readonly mediaType: string | undefined;
}

export interface Layer {
  readonly name: string;
  readonly material: number;
  /** As the file was saved. */
  readonly visible: boolean;
}

/** A label at the origin of each node that refers to it. */
export interface Text {
  readonly value: string;
  readonly fontFamily: string;
  /** The height of a line. */
  readonly size: number;
  /** The file's own number. */
  readonly verticalAlign: number;
  /** The part of the text that lies at the origin. */
  readonly anchor: "top" | "middle" | "bottom";
  readonly material: number;
  readonly startPosition: Readonly<Vec3>;
  readonly endPosition: Readonly<Vec3>;
  /** True when it turns to the camera; else it lies in its node's XY plane, read from +Z in the default space. */
  readonly billboard: boolean;
}

/** A saved camera position, in world space. */
export interface View {
  readonly name: string;
  readonly position: Readonly<Vec3>;
  readonly target: Readonly<Vec3>;
  /** Whether the file opens with it. */
  readonly isDefault: boolean;
}

export interface Button {
  /** The file's own `Index`. */
  readonly index: number;
  readonly id: string;
  readonly name: string;
}

export interface SceneProperties {
  readonly floorOrigin: Readonly<Vec3>;
  readonly floorNormal: Readonly<Vec3>;
  readonly quality: number | undefined;
}

export interface Clip {
  readonly name: string;
  /** The file's own identifier, where it has one: an FBX stack's object id. */
  readonly id?: bigint;
  /** The file's time, in seconds, of the clip's time 0. Always 0 in RAW3D. */
  readonly start: number;
  /** As the file declares it, or the span of the keys where it declares none. */
  readonly duration: number;
  /** The first and last key, in the clip's time. Exporters' declared spans can be wrong: see the option `span`. */
  readonly keyRange: readonly [number, number];
  /** The file's tracks, built on first use, which must come before the scene is disposed. */
  readonly tracks: readonly Track[];
}

export interface Track {
  readonly target: {
    readonly kind: "node" | "material" | "mesh" | "light" | "camera" | "button" | "scene" | "unknown";
    /** A position in the scene's list of that kind, or -1. */
    readonly index: number;
    /** The material slot of a node's track, or the morph of a mesh's; else -1. */
    readonly slot: number;
  };
  /** As the file names it, such as "RX", "Material" or "Lcl Rotation". */
  readonly channel: string;
  /** The part of the channel, such as "Diffuse" or "X", or "". */
  readonly property: string;
  /** In the clip's time. */
  readonly times: Float64Array;
  /** The file's own numbers in either space; references are scene indices. Undefined for a track that is not played. */
  readonly values: Float32Array | Int32Array | Uint32Array | readonly string[] | undefined;
  /** The source of a track that is not played. */
  readonly xml: string | undefined;
}

export interface Warning {
  readonly code: WarningCode;
  readonly message: string;
}

/** A material whose values change over time: for one slot of one node, or wherever `material` is used. */
export interface AnimatedMaterial {
  readonly node: number;
  readonly slot: number;
  readonly material: number;
}

/** How a table of numbers is laid out: field `f` of row `r` begins at `r * stride + offsets[f]`. */
export interface TableLayout<Field extends string> {
  readonly stride: number;
  readonly offsets: Readonly<Record<Field, number>>;
}

/** The axes in the order in which they act: "XYZ" is the matrix Rz * Ry * Rx. */
export type EulerOrder = "XYZ" | "XZY" | "YZX" | "YXZ" | "ZXY" | "ZYX";

export interface NodeState {
  translation: Vec3;
  rotation: Quaternion;
  /** Radians about X, Y and Z: the same orientation as `rotation`, in the file's own angles wherever they say it. */
  euler: Vec3;
  eulerOrder: EulerOrder;
  scale: Vec3;
  visible: boolean;
  deleted: boolean;
  parent: number;
  mesh: number;
  layer: number;
  interpolation: "default" | "none" | "linear" | "dual-quaternion";
  interactionMode: number;
  highlight: number;
  optimized: boolean;
  billboard: boolean;
  decal: boolean;
  userData: string | undefined;
  clientOwner: string | undefined;
}

export interface LightState {
  node: number;
  type: "ambient" | "point" | "spot" | "directional";
  /** Its own switch. A light is also dark while pose.removed is 1 for its node. */
  enabled: boolean;
  color: Vec3;
  /** Multiplies `color`; 1 where the format has none. */
  intensity: number;
  /** 0 is unlimited. */
  range: number;
  /** Constant, linear and quadratic. */
  attenuation: Vec3;
  /** Whole cone angles in radians. */
  innerAngle: number;
  outerAngle: number;
  falloff: number;
  castsShadows: boolean;
  /** In world space. `direction` has unit length and is the way the light shines. */
  position: Vec3;
  direction: Vec3;
}

/** In pose.lightValues, `type` is 0 to 3 in the order of LightState's names, and a switch is 0 or 1. */
export type LightField = Exclude<keyof LightState, "node" | "position" | "direction">;

export interface CameraState {
  node: number;
  projection: "perspective" | "orthographic";
  /** The whole vertical angle in radians. */
  fieldOfView: number;
  /** The whole height of an orthographic view. */
  height: number;
  aspectRatio: number;
  near: number;
  far: number;
  /** In world space; `direction` and `up` have unit length. */
  position: Vec3;
  direction: Vec3;
  up: Vec3;
}

export interface ButtonState {
  name: string;
  visible: boolean;
  checked: boolean;
}

export interface Environment {
  ambient: Vec3;
  defaultLighting: boolean;
  floorVisible: boolean;
  floorTeleport: boolean;
}
