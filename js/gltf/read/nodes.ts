// The file's nodes, with the meshes, cameras and lights on them. They keep their indices, as their ids.
import type { Camera, Material, Mesh, Node, Root, Skin } from "@gltf-transform/core";
import type { InstancedMesh, Light, Visibility } from "@gltf-transform/extensions";
import type { AttributeValue, CameraState, LightState, MeshDescription, NodeDescription } from "rigreel";
import { type Pointers, slidingMaterials, type Targets } from "./animations.js";
import type { Budget } from "./budget.js";
import { type Group, joinPrimitives } from "./meshes.js";
import { encodeColor, numbersOf } from "./numbers.js";

/** In metres. It stands for a camera's infinite far plane. */
const FARTHEST = 1e6;

const positionsOf = <Item>(items: Item[]): Map<Item, number> => new Map(items.map((item, index) => [item, index]));

function append<Key>(lists: Map<Key, number[]>, key: Key, item: number): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

function attributesOf(extras: unknown): Record<string, AttributeValue> | undefined {
  if (typeof extras !== "object" || extras === null) return undefined;
  const fits = (value: unknown) =>
    Array.isArray(value)
      ? value.length <= 4 && value.every((item) => typeof item === "number")
      : typeof value !== "object";
  return Object.fromEntries(
    Object.entries(extras).map(([name, value]) => [name, fits(value) ? value : JSON.stringify(value)]),
  );
}

function describeCamera(camera: Camera, node: number): Partial<CameraState> {
  const near = camera.getZNear();
  if (camera.getType() === "orthographic") {
    const [width, height] = [camera.getXMag(), camera.getYMag()];
    return {
      node,
      near,
      far: camera.getZFar(),
      projection: "orthographic",
      height: 2 * Math.abs(height),
      aspectRatio: Math.abs(width / height) || 1,
    };
  }
  return {
    node,
    near,
    far: Math.min(camera.getZFar(), FARTHEST),
    fieldOfView: camera.getYFov(),
    aspectRatio: camera.getAspectRatio() ?? 1,
  };
}

function describeLight(light: Light, node: number): Partial<LightState> {
  const type = light.getType();
  // glTF's cone is the square of a ramp between the cosines of two half angles.
  const cone = { innerAngle: light.getInnerConeAngle() * 2, outerAngle: light.getOuterConeAngle() * 2, falloff: 2 };
  return {
    node,
    type,
    color: encodeColor(light.getColor()),
    intensity: light.getIntensity(),
    range: light.getRange() ?? 0,
    attenuation: type === "directional" ? [1, 0, 0] : [0, 0, 1],
    ...(type === "spot" && cone),
  };
}

export class NodeList {
  readonly nodes: NodeDescription[] = [];
  readonly meshes: MeshDescription[] = [];
  readonly lights: Partial<LightState>[] = [];
  readonly cameras: Partial<CameraState>[] = [];
  readonly targets: Targets;
  readonly #budget: Budget;
  readonly #materials: Map<Material | null, number>;
  readonly #groups = new Map<Mesh, Group[]>();
  /** For each group, its mesh by what it depends on: the node where that weighs its morphs, else the skin. */
  readonly #variants = new Map<Group, Map<Node | Skin | null, number>>();
  readonly #slots = new Map<Group, number[]>();
  readonly #skins = new Map<Skin, { joints: number[]; inverseBindMatrices: ArrayLike<number> | undefined }>();

  constructor(root: Root, budget: Budget, pointers: Pointers) {
    this.#budget = budget;
    this.#materials = positionsOf<Material | null>(root.listMaterials());
    const nodes = positionsOf(root.listNodes());
    this.targets = {
      nodes,
      materials: root.listMaterials(),
      sliding: slidingMaterials(root.listMaterials(), pointers),
      morphed: new Map(),
      lights: new Map(),
      cameras: new Map(),
    };
    const parents = new Map(
      root.listNodes().flatMap((parent, index) => parent.listChildren().map((child) => [child, index])),
    );
    const shown = root.getDefaultScene() ?? root.listScenes()[0];
    const tops = new Set(shown?.listChildren());
    budget.spend("nodes", nodes.size);
    for (const node of nodes.keys()) {
      const isElsewhere = shown !== undefined && !parents.has(node) && !tops.has(node);
      // A matrix that scales to nothing has no rotation.
      const rotation =
        node.getScale().includes(0) && node.getRotation().some((number) => !Number.isFinite(number))
          ? undefined
          : node.getRotation();
      this.nodes.push({
        name: node.getName(),
        parent: parents.get(node),
        translation: node.getTranslation(),
        rotation,
        scale: node.getScale(),
        // glTF hides all that is below a hidden node too.
        deleted: isElsewhere || node.getExtension<Visibility>("KHR_node_visibility")?.getVisible() === false,
        attributes: attributesOf(node.getExtras()),
      });
    }
    for (const joint of root.listSkins().flatMap((skin) => skin.listJoints()))
      this.#change(nodes.get(joint) as number, { kind: "joint" });
    this.#addFixtures(root);
  }

  #change(node: number, changes: NodeDescription): void {
    this.nodes[node] = { ...this.nodes[node], ...changes };
  }

  #addFixtures(root: Root): void {
    const cameras = positionsOf(root.listCameras());
    const lights = positionsOf(
      root
        .listExtensionsUsed()
        .find(({ extensionName }) => extensionName === "KHR_lights_punctual")
        ?.listProperties() ?? [],
    );
    for (const [node, index] of this.targets.nodes) {
      const [camera, light] = [node.getCamera(), node.getExtension<Light>("KHR_lights_punctual")];
      if (camera)
        append(this.targets.cameras, cameras.get(camera), this.cameras.push(describeCamera(camera, index)) - 1);
      if (light) append(this.targets.lights, lights.get(light), this.lights.push(describeLight(light, index)) - 1);
    }
  }

  /** A node that the file does not have, with an id below 0. */
  #addChild(parent: number, rest: NodeDescription): number {
    this.#budget.spend("nodes", 1);
    this.#budget.describe(1);
    const number = this.nodes.length - this.targets.nodes.size + 1;
    return this.nodes.push({ name: `${this.nodes[parent].name}#${number}`, id: -number, parent, ...rest }) - 1;
  }

  #bindings(skin: Skin): { joints: number[]; inverseBindMatrices: ArrayLike<number> | undefined } {
    let bindings = this.#skins.get(skin);
    if (!bindings) {
      const joints = skin.listJoints().map((joint) => this.targets.nodes.get(joint) as number);
      // There may be more matrices than joints.
      bindings = {
        joints,
        inverseBindMatrices: skin
          .getInverseBindMatrices()
          ?.getArray()
          ?.subarray(0, joints.length * 16),
      };
      this.#skins.set(skin, bindings);
    }
    return bindings;
  }

  #meshFor(node: Node, group: Group, hasOwnWeights: boolean): number {
    const skin = group.influences ? node.getSkin() : null;
    const key = hasOwnWeights && group.morphs.length > 0 ? node : skin;
    const variants = this.#variants.get(group) ?? new Map<Node | Skin | null, number>();
    this.#variants.set(group, variants);
    const known = variants.get(key);
    if (known !== undefined) return known;
    const weights = node.getWeights().length > 0 ? node.getWeights() : (node.getMesh()?.getWeights() ?? []);
    this.#budget.describe(1 + group.primitives.length + group.morphs.length);
    variants.set(key, this.meshes.length);
    const morphs = group.morphs.map((morph, index) => ({ ...morph, weight: weights[index] }));
    return (
      this.meshes.push({
        ...group.mesh,
        morphs,
        skin: skin && group.influences ? { ...this.#bindings(skin), influences: group.influences } : undefined,
      }) - 1
    );
  }

  #slotsOf(group: Group): number[] {
    const slots =
      this.#slots.get(group) ?? group.primitives.map((primitive) => this.#materials.get(primitive.getMaterial()) ?? -1);
    this.#slots.set(group, slots);
    return slots;
  }

  /** The nodes that draw the mesh: the node itself, or a child for each of its instances. */
  #placesOf(node: Node, index: number): number[] {
    const instances = node.getExtension<InstancedMesh>("EXT_mesh_gpu_instancing");
    if (!instances) return [index];
    const [translations, rotations, scales] = ["TRANSLATION", "ROTATION", "SCALE"].map((semantic) => {
      const accessor = instances.getAttribute(semantic);
      return accessor && numbersOf(accessor, this.#budget);
    });
    const item = (numbers: ArrayLike<number> | null, at: number, width: number) =>
      numbers ? Array.from({ length: width }, (_, k) => numbers[at * width + k]) : undefined;
    const count = instances.listAttributes()[0]?.getCount() ?? 0;
    this.#budget.check("nodes", count);
    return Array.from({ length: count }, (_, at) =>
      this.#addChild(index, {
        translation: item(translations, at, 3),
        rotation: item(rotations, at, 4),
        scale: item(scales, at, 3),
      }),
    );
  }

  /** `weighed` holds the nodes whose morph weights some animation changes. */
  addMeshes(weighed: Set<number>): void {
    for (const [node, index] of this.targets.nodes) {
      const mesh = node.getMesh();
      if (!mesh) continue;
      const groups = this.#groups.get(mesh) ?? joinPrimitives(mesh, this.#budget);
      this.#groups.set(mesh, groups);
      const drawings = groups.map((group) => {
        const drawn = this.#meshFor(node, group, weighed.has(index) || node.getWeights().length > 0);
        if (group.morphs.length > 0) append(this.targets.morphed, index, drawn);
        return { mesh: drawn, materials: this.#slotsOf(group) };
      });
      for (const place of drawings.length > 0 ? this.#placesOf(node, index) : []) {
        this.#change(place, drawings[0]);
        for (const drawing of drawings.slice(1)) this.#addChild(place, drawing);
      }
    }
  }
}
