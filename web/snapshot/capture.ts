// Copies what is drawn now out of a scene. Names, paths, hidden nodes, user data and animation stay behind.
import type { DeformedMesh, Material, Mesh, Pose, Text } from "rigreel";
import { Matrix4, Vector3 } from "three";
import type { Display, Model } from "../player.js";
import { clipBox, isPresent, skeletonNodes } from "../view/extent.js";
import { groundPlane } from "../view/ground.js";
import type { Snapshot, StillMesh, StillNode } from "./types.js";

const MAPS = [
  "texture",
  "normalTexture",
  "opacityTexture",
  "emissiveTexture",
  "roughnessTexture",
  "metalnessTexture",
] as const;

/** Gives a function that adds an item to `list` the first time that its key is seen, and gives its position. */
function collector<Item>(list: Item[]): (key: unknown, make: () => Item) => number {
  const positions = new Map<unknown, number>();
  return (key, make) => {
    const position = positions.get(key) ?? list.push(make()) - 1;
    positions.set(key, position);
    return position;
  };
}

function worldMatrix(pose: Pose, node: number): Matrix4 {
  return node < 0 ? new Matrix4() : new Matrix4().fromArray(pose.worldMatrices, node * 16);
}

/** A mirror turns a mesh's triangles over, and once the mesh is in world space no matrix says so. */
function isMirrored(pose: Pose, node: number, { skin }: Mesh, matrix: Matrix4): boolean {
  if (!skin) return matrix.determinant() < 0;
  return new Matrix4().fromArray(pose.skinMatrices(node), skin.influences.joints[0] * 16).determinant() < 0;
}

function turnedOver(indices: Uint32Array): Uint32Array {
  return indices.map((_, at) => indices[at + 2 - 2 * (at % 3)]);
}

class Capture {
  readonly snapshot: Snapshot;
  readonly #model: Model;
  readonly #pose: Pose;
  readonly #add;
  /** UV sets go by number. */
  readonly #uvSets = collector<string>([]);

  constructor(model: Model, snapshot: Snapshot) {
    this.snapshot = snapshot;
    this.#model = model;
    this.#pose = model.playback.pose;
    this.#add = {
      mesh: collector(snapshot.meshes),
      material: collector(snapshot.materials),
      texture: collector(snapshot.textures),
      stream: collector(snapshot.streamTextures),
    };
  }

  #uvSet(name: string): string {
    return String(this.#uvSets(name, () => name));
  }

  #texture(index: number): number {
    const texture = this.#pose.scene.textures[index];
    if (!texture?.bytes) return -1;
    return this.#add.texture(index, () => ({ ...texture, name: "", path: "", uvSet: this.#uvSet(texture.uvSet) }));
  }

  #stream(index: number): number {
    const stream = this.#pose.scene.streamTextures[index];
    if (!stream?.bytes) return -1;
    return this.#add.stream(index, () => ({ ...stream, index: 0, id: "", name: "", path: "" }));
  }

  /** Without UVs no image is drawn, so none is kept. */
  #material(material: Material | undefined, mapped: boolean): number {
    if (!material) return -1;
    const copy = { ...material, name: "", streamTexture: mapped ? this.#stream(material.streamTexture) : -1 };
    for (const map of MAPS) copy[map] = mapped ? this.#texture(material[map]) : -1;
    // Beside a map these are only its factors, and the binding leaves them out when the image is not drawn.
    if (material.emissiveTexture >= 0 && copy.emissiveTexture < 0) copy.emissive = [0, 0, 0];
    if (material.metalnessTexture >= 0 && copy.metalnessTexture < 0) copy.metalness = 0;
    return this.#add.material(JSON.stringify(copy), () => copy);
  }

  #stillMesh(mesh: Mesh, posed?: DeformedMesh, mirrored = false): StillMesh {
    const { topology, colors, uvs, parts } = mesh;
    // deform() rewrites its arrays on the next call.
    const [positions, normals, tangents] = posed
      ? [posed.positions.slice(), posed.normals?.slice(), posed.tangents?.slice()]
      : [mesh.positions, mesh.normals, mesh.tangents];
    const indices = mirrored && topology === "triangles" ? turnedOver(mesh.indices) : mesh.indices;
    const uvSetNames = mesh.uvSetNames.map((name) => this.#uvSet(name));
    return {
      name: "",
      topology,
      positions,
      normals,
      tangents,
      uvs,
      uvSetNames,
      colors,
      indices,
      parts,
      bounds: mesh.bounds,
    };
  }

  #addMesh(node: number, flags: Partial<StillNode>): void {
    const pose = this.#pose;
    const mesh = pose.scene.meshes[pose.meshes[node]];
    if (!mesh?.indices.length) return;
    const used = mesh.parts.map(({ slot }) => ({ slot, material: pose.material(node, slot) }));
    if (used.every(({ material }) => material?.opacity === 0)) return;
    const materials: number[] = [];
    for (const { slot, material } of used) materials[slot] = this.#material(material, mesh.uvs.length > 0);

    const matrix = worldMatrix(pose, node);
    const inner = pose.scene.nodes.meshTransform(node);
    if (inner) matrix.multiply(new Matrix4().fromArray(inner));
    const deforms = mesh.skin !== undefined || mesh.morphs.length > 0;
    const index = this.#add.mesh(deforms ? node : mesh, () => {
      if (!deforms) return this.#stillMesh(mesh);
      return {
        ...this.#stillMesh(mesh, pose.deform(node), isMirrored(pose, node, mesh, matrix)),
        bounds: pose.bounds(node),
      };
    });
    if (deforms) matrix.identity();
    const slots = Array.from(materials, (material) => material ?? -1);
    this.snapshot.nodes.push({ kind: "mesh", matrix: matrix.elements, mesh: index, materials: slots, ...flags });
  }

  #addLabel(node: number, text: Text, flags: Partial<StillNode>): void {
    const pose = this.#pose;
    const { materials, nodes } = pose.scene;
    const ink = materials[text.material] ?? (nodes.materials(node).length > 0 ? pose.material(node, 0) : undefined);
    const index = this.snapshot.texts.push({ ...text, material: this.#material(ink, false) }) - 1;
    this.snapshot.nodes.push({ kind: "empty", matrix: worldMatrix(pose, node).elements, text: index, ...flags });
  }

  addDrawings(): void {
    const { drawn, billboards, decals, scene } = this.#pose;
    for (let node = 0; node < drawn.length; node++) {
      if (!drawn[node] || !isPresent(this.#model, node)) continue;
      const flags = { castsShadow: scene.nodes.castsShadow[node], billboard: billboards[node], decal: decals[node] };
      const text = scene.texts[scene.nodes.texts[node]];
      this.#addMesh(node, flags);
      if (text) this.#addLabel(node, text, flags);
    }
  }

  addLights(): void {
    const pose = this.#pose;
    const { stride } = pose.scene.lightLayout;
    for (const [row, light] of pose.lights().entries()) {
      if (!light.enabled || (light.node >= 0 && !isPresent(this.#model, light.node))) continue;
      const node = this.snapshot.nodes.push({ kind: "light", matrix: worldMatrix(pose, light.node).elements }) - 1;
      this.snapshot.lights.push({ ...light, node });
      this.snapshot.lightValues.push(...pose.lightValues.subarray(row * stride, (row + 1) * stride));
    }
  }

  addSkeleton(): void {
    const pose = this.#pose;
    const { nodes } = this.snapshot;
    const positions = new Map<number, number>();
    for (const node of skeletonNodes(pose.scene).filter((joint) => isPresent(this.#model, joint))) {
      const { elements } = new Matrix4().copyPosition(worldMatrix(pose, node));
      positions.set(
        node,
        nodes.push({ kind: "joint", matrix: elements, parent: positions.get(pose.parents[node]) }) - 1,
      );
    }
  }
}

export function captureSnapshot(model: Model, display: Display): Snapshot {
  const { format, materialLayout, lightLayout } = model.scene;
  const ground = groundPlane(model, clipBox(model));
  const floorOrigin = ground.coplanarPoint(new Vector3()).toArray();
  const capture = new Capture(model, {
    format,
    materialLayout,
    lightLayout,
    properties: { floorOrigin, floorNormal: ground.normal.toArray(), quality: undefined },
    environment: { ...model.playback.pose.environment(), floorVisible: true },
    nodes: [],
    meshes: [],
    materials: [],
    textures: [],
    streamTextures: [],
    texts: [],
    lights: [],
    lightValues: [],
  });
  capture.addDrawings();
  if (display.fileLights) capture.addLights();
  if (display.skeleton) capture.addSkeleton();
  return capture.snapshot;
}
