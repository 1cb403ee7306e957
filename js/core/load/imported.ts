// The plain data that an import gives, as src/scene/describe and src/scene/mesh write it. A worker can send it as it is.

import type { PoseLayout } from "../play/pose-layout.js";
import type {
  AnimatedMaterial,
  Button,
  Clip,
  Conventions,
  FileInfo,
  Format,
  Layer,
  LightField,
  Material,
  MaterialField,
  Mesh,
  Nodes,
  SceneProperties,
  Skin,
  Space,
  StreamTexture,
  TableLayout,
  Text,
  Texture,
  View,
  Warning,
} from "../types.js";
import type { Strings } from "./decode.js";

export interface ImportedSkin extends Pick<Skin, "influences" | "maxInfluences" | "dualQuaternionWeights"> {
  firstJoint: number;
  jointCount: number;
  rescaled: number;
}

export interface ImportedMesh extends Omit<Mesh, "sourceVertices" | "skin"> {
  /** Undefined when they are 0, 1, 2 and so on. */
  sourceVertices: Uint32Array | undefined;
  skin: ImportedSkin | undefined;
}

export interface ImportedNodes
  extends Pick<Nodes, "ids" | "parents" | "meshes" | "texts" | "castsShadow" | "moving" | "switching"> {
  names: Strings;
  kinds: Uint8Array;
  inheritModes: Uint8Array;
  meshTransformIndices: Int32Array;
  meshTransforms: Float32Array;
  materialEnds: Int32Array;
  materials: Int32Array;
}

export type ImportedAttributes = Record<
  "nodes" | "names" | "strings" | "kinds" | "numberEnds" | "variables",
  Int32Array
> & {
  numbers: Float64Array;
};

/** `image` is a position in `images`, or -1. */
type WithImage<T> = Omit<T, "bytes"> & { image: number };

export interface ImportedScene {
  format: Format;
  space: Space;
  file: FileInfo;
  conventions: Conventions;
  /** A position in `clips`, past their end when there are none. */
  defaultClip: number;
  isRecording: boolean;
  environmentVaries: boolean;
  humanoid: { bone: string; node: number }[];
  nodes: ImportedNodes;
  attributes: ImportedAttributes;
  materials: Omit<Material, MaterialField>[];
  materialValues: Float32Array;
  animatedMaterials: AnimatedMaterial[];
  textures: WithImage<Texture>[];
  streamTextures: WithImage<StreamTexture>[];
  images: Uint8Array[];
  thumbnail: Uint8Array | undefined;
  texts: Text[];
  layers: Layer[];
  views: View[];
  buttons: Button[];
  properties: SceneProperties;
  clips: Omit<Clip, "tracks">[];
  warnings: Warning[];
  strings: Strings;
  jointNodes: Int32Array;
  inverseBindMatrices: Float32Array;
  lightCount: number;
  cameraCount: number;
  tables: {
    material: TableLayout<MaterialField>;
    light: TableLayout<LightField>;
    camera: TableLayout<"orthographic" | "fieldOfView" | "height" | "aspectRatio" | "near" | "far">;
    button: TableLayout<"visible" | "checked">;
    environment: TableLayout<"ambient" | "defaultLighting" | "floorVisible" | "floorTeleport">;
  };
  pose: PoseLayout;
}
