// The file's nodes, with the meshes, cameras and lights on them. They keep their indices, as their ids.
import type { GLTF } from "@gltf-transform/core";
import type { AttributeValue, CameraState, LightState, MeshDescription, NodeDescription } from "rigreel";
import { decompose, ROTATION, SCALE } from "../../common/transform.js";
import { slidingMaterials, type Targets } from "./animations.js";
import { encodeColor } from "./color.js";
import { invalid } from "./errors.js";
import { extensionOf, type GltfFile, nameOf } from "./file.js";
import { type Group, joinPrimitives } from "./meshes.js";

/** In metres. It stands for a camera's infinite far plane. */
const FARTHEST = 1e6;
/** A cosine between axes, above what rounding a matrix to four digits leaves. */
const NOTICEABLE_SHEAR = 1e-3;

interface Light {
  type: LightState["type"];
  color?: number[];
  intensity?: number;
  range?: number;
  spot?: { innerConeAngle?: number; outerConeAngle?: number };
}

type Bindings = { joints: number[]; inverseBindMatrices: ArrayLike<number> | undefined };
type Writable<Fields> = { -readonly [Key in keyof Fields]: Fields[Key] };

function append(lists: Map<number, number[]>, key: number, item: number): void {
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

function describeCamera({ type, perspective, orthographic }: GLTF.ICamera, node: number): Partial<CameraState> {
  if (type === "orthographic" && orthographic) {
    const { xmag, ymag, znear: near, zfar: far } = orthographic;
    const aspectRatio = Math.abs(xmag / ymag) || 1;
    return { node, near, far, projection: "orthographic", height: 2 * Math.abs(ymag), aspectRatio };
  }
  if (!perspective) throw invalid(`the camera of nodes[${node}] has no projection`);
  const { znear: near, zfar = FARTHEST, yfov: fieldOfView, aspectRatio = 1 } = perspective;
  return { node, near, far: Math.min(zfar, FARTHEST), fieldOfView, aspectRatio };
}

function describeLight({ type, color = [1, 1, 1], intensity = 1, range = 0, spot }: Light, node: number) {
  const { innerConeAngle = 0, outerConeAngle = Math.PI / 4 } = spot ?? {};
  // glTF's cone is the square of a ramp between the cosines of two half angles.
  const cone = { innerAngle: innerConeAngle * 2, outerAngle: outerConeAngle * 2, falloff: 2 };
  return {
    node,
    type,
    color: encodeColor(color),
    intensity,
    range,
    attenuation: type === "directional" ? [1, 0, 0] : [0, 0, 1],
    ...(type === "spot" && cone),
  } satisfies Partial<LightState>;
}

export class NodeList {
  readonly nodes: Writable<NodeDescription>[];
  readonly meshes: MeshDescription[] = [];
  readonly lights: Partial<LightState>[] = [];
  readonly cameras: Partial<CameraState>[] = [];
  readonly targets: Targets;
  readonly #file: GltfFile;
  readonly #given: GLTF.INode[];
  readonly #pointers: ReadonlySet<string>;
  readonly #groups = new Map<number, Group[]>();
  /** For each group, its mesh by what it depends on: the node where that weighs its morphs, else the skin. */
  readonly #variants = new Map<Group, Map<GLTF.INode | number | undefined, number>>();
  readonly #skins = new Map<number, Bindings>();

  /** `pointers` lead to all that the animations change. */
  constructor(file: GltfFile, pointers: ReadonlySet<string>) {
    const { nodes = [], skins = [], scenes, scene = 0, materials = [] } = file.json;
    this.#file = file;
    this.#given = nodes;
    this.#pointers = pointers;
    this.targets = {
      sliding: slidingMaterials(materials, pointers),
      morphed: new Map(),
      lights: new Map(),
      cameras: new Map(),
    };
    file.budget.spend("nodes", nodes.length);
    file.budget.describe(nodes.length);
    this.nodes = nodes.map((node) => this.#describe(node));
    for (const [parent, { children = [] }] of nodes.entries()) {
      for (const child of children) {
        if (this.nodes[child].parent !== undefined) throw invalid(`nodes[${child}] has two parents`);
        this.nodes[child].parent = parent;
      }
    }
    const tops = scenes?.[scene] && new Set(scenes[scene].nodes);
    for (const [index, node] of this.nodes.entries()) {
      if (tops && node.parent === undefined && !tops.has(index)) node.deleted = true;
    }
    for (const { joints } of skins) for (const joint of joints) this.nodes[joint].kind = "joint";
    this.#addFixtures();
  }

  #describe(node: GLTF.INode): Writable<NodeDescription> {
    let { translation, rotation, scale } = node;
    if (node.matrix) {
      const { transform, shear } = decompose(node.matrix);
      [translation, rotation, scale] = [
        transform.slice(0, 3),
        transform.slice(ROTATION, SCALE),
        transform.slice(SCALE),
      ];
      if (shear > NOTICEABLE_SHEAR) this.#file.omissions.add("the shear of these nodes is left out", nameOf(node));
    }
    // glTF hides all that is below a hidden node too.
    const deleted = extensionOf<{ visible?: boolean }>(node, "KHR_node_visibility")?.visible === false || undefined;
    return { name: nameOf(node), translation, rotation, scale, deleted, attributes: attributesOf(node.extras) };
  }

  #addFixtures(): void {
    const { json, budget } = this.#file;
    const { lights = [] } = extensionOf<{ lights?: Light[] }>(json, "KHR_lights_punctual") ?? {};
    for (const [index, node] of this.#given.entries()) {
      const { camera } = node;
      const light = extensionOf<{ light?: number }>(node, "KHR_lights_punctual")?.light;
      if (camera !== undefined || light !== undefined) budget.describe(2);
      if (camera !== undefined && json.cameras)
        append(this.targets.cameras, camera, this.cameras.push(describeCamera(json.cameras[camera], index)) - 1);
      if (light !== undefined)
        append(this.targets.lights, light, this.lights.push(describeLight(lights[light], index)) - 1);
    }
  }

  /** A node that the file does not have, with an id below 0. */
  #addChild(parent: number, rest: NodeDescription): number {
    this.#file.budget.spend("nodes", 1);
    this.#file.budget.describe(1);
    const number = this.nodes.length - this.#given.length + 1;
    return this.nodes.push({ name: `${this.nodes[parent].name}#${number}`, id: -number, parent, ...rest }) - 1;
  }

  #bindings(skin: number): Bindings {
    let bindings = this.#skins.get(skin);
    if (!bindings) {
      const { joints, inverseBindMatrices: binds } = (this.#file.json.skins as GLTF.ISkin[])[skin];
      const matrices = binds === undefined ? undefined : this.#file.accessors.numbers(binds);
      // There may be more matrices than joints.
      bindings = { joints, inverseBindMatrices: matrices?.subarray(0, joints.length * 16) };
      this.#skins.set(skin, bindings);
    }
    return bindings;
  }

  #meshFor(index: number, mesh: GLTF.IMesh, group: Group): number {
    const node = this.#given[index];
    const { influences } = group;
    const skin = influences && node.skin;
    const weighs = group.morphs.length > 0 && (node.weights?.length || this.#pointers.has(`/nodes/${index}/weights`));
    const key = weighs ? node : skin;
    const variants = this.#variants.get(group) ?? new Map<typeof key, number>();
    this.#variants.set(group, variants);
    const known = variants.get(key);
    if (known !== undefined) return known;
    const weights = node.weights?.length ? node.weights : (mesh.weights ?? []);
    this.#file.budget.describe(1 + group.materials.length + group.morphs.length);
    variants.set(key, this.meshes.length);
    return (
      this.meshes.push({
        ...group.mesh,
        morphs: group.morphs.map((morph, at) => ({ ...morph, weight: weights[at] })),
        skin: influences && skin !== undefined ? { ...this.#bindings(skin), influences } : undefined,
      }) - 1
    );
  }

  /** The nodes that draw the mesh: the node itself, or a child for each of its instances. */
  #placesOf(index: number): number[] {
    const { accessors, budget } = this.#file;
    const { attributes } =
      extensionOf<{ attributes?: Record<string, number> }>(this.#given[index], "EXT_mesh_gpu_instancing") ?? {};
    if (!attributes) return [index];
    const item = (semantic: string, at: number, width: number) =>
      attributes[semantic] === undefined
        ? undefined
        : [...accessors.numbers(attributes[semantic]).subarray(at * width, (at + 1) * width)];
    const count = accessors.count(Object.values(attributes)[0]);
    budget.check("nodes", count);
    return Array.from({ length: count }, (_, at) =>
      this.#addChild(index, {
        translation: item("TRANSLATION", at, 3),
        rotation: item("ROTATION", at, 4),
        scale: item("SCALE", at, 3),
      }),
    );
  }

  addMeshes(): void {
    const { meshes = [] } = this.#file.json;
    for (const [index, { mesh }] of this.#given.entries()) {
      if (mesh === undefined) continue;
      const groups = this.#groups.get(mesh) ?? joinPrimitives(this.#file, meshes[mesh]);
      this.#groups.set(mesh, groups);
      const drawings = groups.map((group) => {
        const drawn = this.#meshFor(index, meshes[mesh], group);
        if (group.morphs.length > 0) append(this.targets.morphed, index, drawn);
        return { mesh: drawn, materials: group.materials };
      });
      for (const place of drawings.length > 0 ? this.#placesOf(index) : []) {
        Object.assign(this.nodes[place], drawings[0]);
        for (const drawing of drawings.slice(1)) this.#addChild(place, drawing);
      }
    }
  }
}
