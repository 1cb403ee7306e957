import type { Environment, LightState, Material, Mesh, NodeKind, Scene, StreamTexture, Text, Texture } from "rigreel";

/** A mesh with nothing left to deform it. */
export type StillMesh = Omit<Mesh, "skin" | "morphs" | "sourceVertices">;

/** One thing in the picture: a mesh, a label, a light or a joint of the skeleton overlay. */
export interface StillNode {
  kind: NodeKind;
  /** Into world space. */
  matrix: number[];
  /** Only joints have one. */
  parent?: number;
  mesh?: number;
  text?: number;
  materials?: number[];
  castsShadow?: number;
  billboard?: number;
  decal?: number;
}

/** One moment's picture. Every index points into the snapshot's own lists. */
export interface Snapshot extends Pick<Scene, "format" | "properties" | "materialLayout" | "lightLayout"> {
  nodes: StillNode[];
  meshes: StillMesh[];
  materials: Material[];
  textures: Texture[];
  streamTextures: StreamTexture[];
  texts: Text[];
  lights: LightState[];
  lightValues: number[];
  environment: Environment;
}
