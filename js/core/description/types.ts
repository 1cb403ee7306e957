// What createScene() takes. It is in glTF's space: right-handed, Y up, metres, UV origin at the top left, with cameras
// and lights facing along their node's -Z. Colours are sRGB-encoded. An index is a position in one of the description's
// own lists, and -1 or nothing means none. A loaded scene's meshes, materials, textures, texts, layers and views, and a
// pose's lights, cameras and environment, can be passed as they are.
import type {
  AttributeValue,
  CameraState,
  Conventions,
  Environment,
  FileInfo,
  Format,
  InheritMode,
  Layer,
  LightField,
  LightState,
  Material,
  MaterialField,
  Mesh,
  NodeKind,
  SceneProperties,
  StreamTexture,
  Text,
  Texture,
  View,
  Warning,
} from "../types.js";

/** A typed array or a plain one. It is copied. */
export type Numbers = ArrayLike<number>;

/** Any field may be left out, or be undefined. */
type Optional<T> = { readonly [Key in keyof T]?: T[Key] | undefined };

export type SceneDescription = Optional<{
  /** "custom" by default. */
  format: Format;
  file: Optional<FileInfo>;
  conventions: Optional<Conventions>;
  /** In any order. The scene puts parents first, and keeps an order that already has them first. */
  nodes: readonly NodeDescription[];
  meshes: readonly MeshDescription[];
  materials: readonly Optional<Material>[];
  /** Textures whose `bytes` are one array share it in the scene too. */
  textures: readonly Optional<Texture>[];
  streamTextures: readonly Optional<StreamTexture>[];
  texts: readonly Optional<Text>[];
  layers: readonly Optional<Layer>[];
  views: readonly Optional<View>[];
  /** The node places each, so `position`, `direction` and `up` are not read. */
  lights: readonly Optional<LightState>[];
  cameras: readonly Optional<CameraState>[];
  environment: Optional<Environment>;
  properties: Optional<SceneProperties>;
  thumbnail: Uint8Array;
  clips: readonly ClipDescription[];
  /** The node that plays each part of a human body, under VRM 1.0's bone names. */
  humanoid: Readonly<Record<string, number | undefined>>;
  /** What the maker of the description had to leave out. They come first in scene.warnings. */
  warnings: readonly Warning[];
}>;

export type NodeDescription = Optional<{
  name: string;
  /** For nodes.ids; by default its position in the description. */
  id: number | bigint;
  parent: number;
  /** By default it follows from the node's mesh, camera or light, or from a skin that has it as a joint. */
  kind: NodeKind;
  translation: Numbers;
  /** x, y, z, w. It is normalised. */
  rotation: Numbers;
  scale: Numbers;
  mesh: number;
  /** 16 numbers, column-major: mesh space to node space. It may shear, and also places a light or camera. */
  meshTransform: Numbers;
  inheritMode: InheritMode;
  /** One for each slot of the mesh. */
  materials: Numbers;
  text: number;
  layer: number;
  visible: boolean;
  /** It hides all below the node too. */
  deleted: boolean;
  castsShadow: boolean;
  billboard: boolean;
  decal: boolean;
  /** A list holds at most four numbers. */
  attributes: Readonly<Record<string, AttributeValue>>;
}>;

export type MeshDescription = { readonly positions: Numbers } & Optional<{
  name: string;
  topology: Mesh["topology"];
  normals: Numbers;
  tangents: Numbers;
  /** rgba. */
  colors: Numbers;
  uvs: readonly Numbers[];
  uvSetNames: readonly string[];
  /** By default the vertices in order. */
  indices: Numbers;
  /** By default one part, of slot 0. */
  parts: Mesh["parts"];
  skin: SkinDescription;
  morphs: readonly MorphDescription[];
}>;

export interface SkinDescription {
  /** Nodes; -1 is the node that draws the mesh. */
  readonly joints: Numbers;
  /** 16 per joint; identities by default. */
  readonly inverseBindMatrices?: Numbers | undefined;
  /**
   * Positions in `joints`, with weights, which are normalised. Vertex v owns entries offsets[v] up to offsets[v + 1].
   * Without offsets every vertex owns equally many, as in GPU attributes, and those of weight 0 are dropped.
   */
  readonly influences: { readonly offsets?: Numbers | undefined; readonly joints: Numbers; readonly weights: Numbers };
  readonly dualQuaternionWeights?: Numbers | undefined;
}

export interface MorphDescription {
  readonly name?: string | undefined;
  /** At rest. */
  readonly weight?: number | undefined;
  /** One, or more for in-betweens. */
  readonly shapes: readonly ShapeDescription[];
}

export type ShapeDescription = { readonly positionOffsets: Numbers } & Optional<{
  /** 1 by default. */
  fullWeight: number;
  /** The vertices that the offsets belong to; by default all. */
  vertices: Numbers;
  normalOffsets: Numbers;
}>;

export type ClipDescription = { readonly tracks: readonly TrackDescription[] } & Optional<{
  name: string;
  /** The tracks' time of the clip's time 0; 0 by default. */
  start: number;
  /** By default up to the last key. */
  duration: number;
}>;

export type TrackTarget =
  /** The last four always step. */
  | { node: number; property: "translation" | "rotation" | "scale" | "visible" | "deleted" | "parent" | "mesh" }
  /** A key holds a weight for each of the mesh's morphs, or for `morph` alone. */
  | { mesh: number; property: "weights"; morph?: number | undefined }
  | { material: number; property: MaterialField }
  | { light: number; property: LightField }
  | { camera: number; property: "fieldOfView" | "height" | "aspectRatio" | "near" | "far" };

export type TrackDescription = Readonly<TrackTarget> & {
  /** In seconds, never decreasing. Tracks that share one array share it in the scene too. */
  readonly times: Numbers;
  /** As in glTF: key after key, and a cubic key holds its in-tangent, value and out-tangent, with tangents per second. */
  readonly values: Numbers;
  /** "linear" by default, which is spherical for a rotation. */
  readonly interpolation?: "step" | "linear" | "cubic" | undefined;
};
