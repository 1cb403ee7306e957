// A snapshot as a Scene that never moves, so the binding draws it exactly as it drew the original.
import type { Box, Nodes, Pose, Scene } from "rigreel";
import { Box3, Matrix4 } from "three";
import type { Snapshot, StillNode } from "./types.js";

const NO_VALUES = new Float32Array();

function unavailable(): never {
  throw new Error("a snapshot holds only a picture");
}

function nothingToFree(): void {}

function stillNodes({ nodes }: Snapshot): Nodes {
  const indices = (field: "parent" | "mesh" | "text") => Int32Array.from(nodes, (node) => node[field] ?? -1);
  return {
    count: nodes.length,
    names: nodes.map(() => ""),
    parents: indices("parent"),
    meshes: indices("mesh"),
    texts: indices("text"),
    ids: BigInt64Array.from(nodes, (_, index) => BigInt(index)),
    kinds: nodes.map(({ kind }) => kind),
    castsShadow: Uint8Array.from(nodes, ({ castsShadow }) => castsShadow ?? 0),
    moving: new Uint8Array(nodes.length),
    switching: new Uint8Array(nodes.length),
    indexOf: () => -1,
    meshTransform: () => undefined,
    materials: (node) => Int32Array.from(nodes[node].materials ?? []),
    attributes: () => ({}),
  };
}

function boundsOf({ meshes }: Snapshot, nodes: readonly StillNode[]): Box | undefined {
  const [all, one, matrix] = [new Box3(), new Box3(), new Matrix4()];
  for (const node of nodes) {
    const bounds = meshes[node.mesh ?? -1]?.bounds;
    if (bounds) all.union(one.setFromArray([...bounds.min, ...bounds.max]).applyMatrix4(matrix.fromArray(node.matrix)));
  }
  return all.isEmpty() ? undefined : { min: all.min.toArray(), max: all.max.toArray() };
}

function stillPose(snapshot: Snapshot, scene: Scene): Pose {
  const { nodes, materials } = snapshot;
  const [zeros, ones] = [0, 1].map((flag) => new Uint8Array(nodes.length).fill(flag));
  const none = new Int32Array(nodes.length).fill(-1);
  const pose: Pose = {
    scene,
    pristine: true,
    translations: NO_VALUES,
    rotations: NO_VALUES,
    scales: NO_VALUES,
    worldMatrices: Float32Array.from(nodes.flatMap(({ matrix }) => matrix)),
    visible: ones,
    drawn: ones,
    deleted: zeros,
    removed: zeros,
    billboards: Uint8Array.from(nodes, ({ billboard }) => billboard ?? 0),
    decals: Uint8Array.from(nodes, ({ decal }) => decal ?? 0),
    parents: scene.nodes.parents,
    meshes: scene.nodes.meshes,
    layers: none,
    highlights: none,
    materialValues: NO_VALUES,
    lightValues: Float32Array.from(snapshot.lightValues),
    reset: () => pose,
    bounds: (node) => boundsOf(snapshot, node === undefined ? nodes : [nodes[node]]),
    material: (node, slot) => materials[nodes[node].materials?.[slot] ?? -1],
    attributes: () => ({}),
    lights: () => snapshot.lights,
    cameras: () => [],
    buttons: () => [],
    environment: () => snapshot.environment,
    sample: unavailable,
    blend: unavailable,
    update: unavailable,
    skinMatrices: unavailable,
    morphWeights: unavailable,
    shapeWeights: unavailable,
    deform: unavailable,
    node: unavailable,
    dispose: nothingToFree,
    [Symbol.dispose]: nothingToFree,
  };
  return pose;
}

export function stillScene(snapshot: Snapshot): Scene {
  const { format, properties, materialLayout, lightLayout, materials, textures, streamTextures, texts } = snapshot;
  const axes = { right: "+x", up: "+y", front: "+z" } as const;
  const scene: Scene = {
    ...{ format, properties, materialLayout, lightLayout, materials, textures, streamTextures, texts },
    space: "gltf",
    file: { exporter: "", version: "", frameRate: undefined, metersPerUnit: 1, axes },
    nodes: stillNodes(snapshot),
    meshes: snapshot.meshes.map((mesh) => ({
      ...mesh,
      skin: undefined,
      morphs: [],
      sourceVertices: new Uint32Array(),
    })),
    layers: [],
    views: [],
    buttons: [],
    thumbnail: undefined,
    clips: [],
    warnings: [],
    animatedMaterials: [],
    createPose: () => stillPose(snapshot, scene),
    createCrowd: unavailable,
    bindClip: unavailable,
    inPlace: unavailable,
    bake: unavailable,
    dispose: nothingToFree,
    [Symbol.dispose]: nothingToFree,
  };
  return scene;
}
