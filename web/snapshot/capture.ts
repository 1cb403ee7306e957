// Describes what is drawn now, for createScene(). Names, paths, hidden things, user data and animation stay behind.
import type { Material, Mesh, NodeDescription, Pose, SceneDescription, Text } from "rigreel";
import { Matrix4, Quaternion, Vector3 } from "three";
import type { Model } from "../../js/viewer/state/model.js";
import type { Display } from "../../js/viewer/state/player.js";
import { isPresent, positionOf, skeletonNodes, worldMatrix } from "../../js/viewer/view/extent.js";
import { trimMesh } from "./trim.js";

const MAPS = [
  "texture",
  "normalTexture",
  "opacityTexture",
  "emissiveTexture",
  "roughnessTexture",
  "metalnessTexture",
] as const;
/** What rounding leaves of a matrix without shear, once its translation, rotation and scale are taken out. */
const NO_SHEAR = 1e-5;
const IDENTITY = new Matrix4();

type Item<List extends keyof SceneDescription> =
  NonNullable<SceneDescription[List]> extends readonly (infer Each)[] ? Each : never;

/** A list that takes an item only the first time that its key is seen. */
class Unique<Each> {
  readonly items: Each[] = [];
  readonly #positions = new Map<unknown, number>();

  add(key: unknown, make: () => Each): number {
    const position = this.#positions.get(key) ?? this.items.push(make()) - 1;
    this.#positions.set(key, position);
    return position;
  }
}

/** A node's transform where that can say it, since labels and billboards go by the node. The mesh's takes the rest. */
function placement(world: Matrix4, inner = IDENTITY): NodeDescription {
  const [translation, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  if (world.determinant() === 0) return { meshTransform: world.clone().multiply(inner).elements };
  world.decompose(translation, rotation, scale);
  const rest = new Matrix4().compose(translation, rotation.normalize(), scale).invert().multiply(world).multiply(inner);
  const matters = rest.elements.some((value, at) => Math.abs(value - IDENTITY.elements[at]) > NO_SHEAR);
  return {
    translation: translation.toArray(),
    rotation: rotation.toArray(),
    scale: scale.toArray(),
    meshTransform: matters ? rest.elements : undefined,
  };
}

/** A mirror turns a mesh's triangles over, and once the mesh is in world space no matrix says so. */
function isMirrored(pose: Pose, node: number, { skin }: Mesh, inner: Matrix4): boolean {
  if (!skin) return worldMatrix(pose, node).multiply(inner).determinant() < 0;
  return new Matrix4().fromArray(pose.skinMatrices(node), skin.influences.joints[0] * 16).determinant() < 0;
}

/** An opaque material is drawn whatever its opacity says. */
const isFadedOut = (material: Material | undefined) => material?.opacity === 0 && material.alphaMode !== "opaque";

class Capture {
  readonly nodes: NodeDescription[] = [];
  readonly texts: Item<"texts">[] = [];
  readonly lights: Item<"lights">[] = [];
  readonly meshes = new Unique<Item<"meshes">>();
  readonly materials = new Unique<Item<"materials">>();
  readonly textures = new Unique<Item<"textures">>();
  readonly streamTextures = new Unique<Item<"streamTextures">>();
  /** UV sets go by number. */
  readonly #uvSets = new Unique<string>();
  readonly #model: Model;
  readonly #pose: Pose;

  constructor(model: Model) {
    this.#model = model;
    this.#pose = model.playback.pose;
  }

  #uvSet(name: string): string {
    return String(this.#uvSets.add(name, () => name));
  }

  #texture(index: number): number {
    const texture = this.#pose.scene.textures[index];
    if (!texture?.bytes) return -1;
    return this.textures.add(index, () => ({ ...texture, name: "", path: "", uvSet: this.#uvSet(texture.uvSet) }));
  }

  #stream(index: number): number {
    const stream = this.#pose.scene.streamTextures[index];
    if (!stream?.bytes) return -1;
    return this.streamTextures.add(index, () => ({ ...stream, index: 0, id: "", name: "", path: "" }));
  }

  /** Without UVs no image is drawn, so none is kept. */
  #material(material: Material | undefined, mapped: boolean): number {
    if (!material) return -1;
    const copy = { ...material, name: "", streamTexture: mapped ? this.#stream(material.streamTexture) : -1 };
    for (const map of MAPS) copy[map] = mapped ? this.#texture(material[map]) : -1;
    // Beside a map these are only its factors, and the binding leaves them out when the image is not drawn.
    if (material.emissiveTexture >= 0 && copy.emissiveTexture < 0) copy.emissive = [0, 0, 0];
    if (material.metalnessTexture >= 0 && copy.metalnessTexture < 0) copy.metalness = 0;
    return this.materials.add(JSON.stringify(copy), () => copy);
  }

  #addMesh(node: number, flags: NodeDescription): void {
    const pose = this.#pose;
    const source = pose.scene.meshes[pose.meshes[node]];
    const parts = source?.parts.filter(({ count, slot }) => count > 0 && !isFadedOut(pose.material(node, slot)));
    if (!parts?.length) return;
    const materials = parts.map(({ slot }) => this.#material(pose.material(node, slot), source.uvs.length > 0));
    const inner = new Matrix4().fromArray(pose.scene.nodes.meshTransform(node) ?? IDENTITY.elements);
    const deforms = source.skin !== undefined || source.morphs.length > 0;
    const key = deforms ? node : `${pose.meshes[node]} ${parts.map(({ start }) => start)}`;
    const mesh = this.meshes.add(key, () => ({
      ...trimMesh(
        source,
        parts,
        deforms ? pose.deform(node) : source,
        deforms && isMirrored(pose, node, source, inner),
      ),
      uvSetNames: source.uvSetNames.map((name) => this.#uvSet(name)),
    }));
    this.nodes.push({ mesh, materials, ...flags, ...(!deforms && placement(worldMatrix(pose, node), inner)) });
  }

  #addLabel(node: number, text: Text, flags: NodeDescription): void {
    const pose = this.#pose;
    const { materials, nodes } = pose.scene;
    const ink = materials[text.material] ?? (nodes.materials(node).length > 0 ? pose.material(node, 0) : undefined);
    if (isFadedOut(ink)) return;
    const index = this.texts.push({ ...text, material: this.#material(ink, false) }) - 1;
    this.nodes.push({ text: index, ...flags, ...placement(worldMatrix(pose, node)) });
  }

  addDrawings(): void {
    const pose = this.#pose;
    const { drawn, billboards, decals, scene } = pose;
    for (let node = 0; node < drawn.length; node++) {
      if (!drawn[node] || !isPresent(this.#model, node) || this.#isCollapsed(node)) continue;
      const castsShadow = scene.nodes.castsShadow[node] === 1;
      const flags = { castsShadow, billboard: billboards[node] === 1, decal: decals[node] === 1 };
      const text = scene.texts[scene.nodes.texts[node]];
      this.#addMesh(node, flags);
      if (text) this.#addLabel(node, text, flags);
    }
  }

  /** Animators hide things by scaling them to nothing. A skin goes by its joints, and not by its node. */
  #isCollapsed(node: number): boolean {
    const pose = this.#pose;
    return !pose.scene.meshes[pose.meshes[node]]?.skin && !(worldMatrix(pose, node).getMaxScaleOnAxis() > 0);
  }

  addLights(): void {
    for (const light of this.#pose.lights()) {
      if (!light.enabled || (light.node >= 0 && !isPresent(this.#model, light.node))) continue;
      const rotation = new Quaternion().setFromUnitVectors(new Vector3(0, 0, -1), new Vector3(...light.direction));
      const node = this.nodes.push({ translation: light.position, rotation: rotation.toArray() }) - 1;
      this.lights.push({ ...light, node });
    }
  }

  addSkeleton(): void {
    const pose = this.#pose;
    const copies = new Map<number, number>();
    for (const node of skeletonNodes(pose.scene).filter((joint) => isPresent(this.#model, joint))) {
      const parent = copies.get(pose.parents[node]);
      const offset = positionOf(pose, node, new Vector3());
      if (parent !== undefined) offset.sub(positionOf(pose, pose.parents[node], new Vector3()));
      copies.set(node, this.nodes.push({ kind: "joint", parent, translation: offset.toArray() }) - 1);
    }
  }
}

export function captureSnapshot(model: Model, display: Display): SceneDescription {
  const capture = new Capture(model);
  capture.addDrawings();
  if (model.fileLights) capture.addLights();
  if (display.skeleton) capture.addSkeleton();
  return {
    conventions: model.scene.conventions,
    environment: model.playback.pose.environment(),
    nodes: capture.nodes,
    texts: capture.texts,
    lights: capture.lights,
    meshes: capture.meshes.items,
    materials: capture.materials.items,
    textures: capture.textures.items,
    streamTextures: capture.streamTextures.items,
  };
}
