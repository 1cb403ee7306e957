// Chooses how a node is drawn, and makes the objects for it.
import type { Pose } from "rigreel";
import { type BufferGeometry, LineSegments, type Material, type Matrix4, Mesh, type Object3D } from "three";
import type { Assets } from "../assets.js";
import { Deformable, deforms, deformsOnGpu } from "../deform/deformable.js";
import { CpuDeformed, Morphed, Skinned } from "../deform/drawings.js";
import { PosedMesh, PosedTableMesh } from "../deform/posed-mesh.js";
import { baseMaterials, type Materials } from "../materials/materials.js";
import type { Usage } from "../materials/surface.js";
import type { Shading } from "../shaders/shading.js";
import { handednessOf } from "../support/arrays.js";
import { Pool } from "../support/pool.js";
import type { PlaybackWarning } from "../types.js";
import { makeBillboard } from "./billboard.js";
import type { Cluster } from "./clusters.js";
import { adopt, type Drawing, oneOrMany, Solo, setDrawFlags } from "./drawing.js";
import { createGeometry, PLAIN_TRAITS } from "./geometry.js";
import type { PlaybackGroup } from "./group.js";
import { Batch, Instance } from "./instances.js";
import { Label } from "./labels.js";
import type { Overrides } from "./overrides.js";

/** How alike nodes are drawn. */
interface Look {
  readonly key: string;
  readonly usage: Usage;
  readonly material: Material | Material[];
}

export interface FactoryParts {
  readonly group: PlaybackGroup;
  readonly assets: Assets;
  readonly materials: Materials;
  readonly shading: Shading;
  readonly overrides: Overrides;
  warn(warning: PlaybackWarning): void;
}

export class Factory {
  readonly #group: PlaybackGroup;
  readonly #assets: Assets;
  readonly #materials: Materials;
  readonly #shading: Shading;
  readonly #overrides: Overrides;
  readonly #warn: FactoryParts["warn"];
  readonly #batches = new Pool<string, Batch>();
  /** So that thousands of alike nodes look the materials of their parts up once. */
  readonly #looks = new Map<string, Look>();

  constructor({ group, assets, materials, shading, overrides, warn }: FactoryParts) {
    this.#warn = warn;
    this.#group = group;
    this.#assets = assets;
    this.#materials = materials;
    this.#shading = shading;
    this.#overrides = overrides;
  }

  /** Call it when the host's overrides have changed, whose materials may then be disposed. */
  forgetLooks(): void {
    this.#looks.clear();
  }

  #lookOf(pose: Pose, node: number): Look {
    const { scene } = this.#assets;
    const index = pose.meshes[node];
    const layer = pose.layers[node];
    const decal = pose.decals[node] !== 0;
    const hosts = this.#overrides.materials.get(node);
    const highlight = hosts ? undefined : this.#overrides.highlights.get(node);
    const own = scene.nodes.materials(node);
    const baseOf = baseMaterials(scene, node, layer, own);
    const bases = this.#assets.isPainted(node)
      ? `node ${node} ${layer}`
      : `${baseOf(0)} ${own.length > 1 ? own.join() : ""}`;
    const key = `${index} ${bases} ${decal} ${hosts?.uuid} ${highlight}`;
    const known = this.#looks.get(key);
    if (known) return known;

    const { parts, topology } = scene.meshes[index];
    const isCloud = parts.every(({ slot }) => scene.materials[baseOf(slot)]?.shading === "points");
    const usage: Usage = {
      primitive: isCloud ? "points" : topology,
      traits: this.#assets.traits(index),
      decal,
      highlight,
    };
    const material = hosts ?? oneOrMany(this.#materials.forParts(node, parts, baseOf, usage));
    const look = { key, usage, material };
    this.#looks.set(key, look);
    return look;
  }

  /** For a node that has a drawing. */
  materialOf(pose: Pose, node: number): Material | Material[] {
    return this.#lookOf(pose, node).material;
  }

  /** Undefined when the node has nothing to draw. `matrix` leads from mesh space to world space. */
  createDrawing(pose: Pose, node: number, matrix: Matrix4): Drawing | undefined {
    const assets = this.#assets;
    const { scene } = assets;
    const index = pose.meshes[node];
    const mesh = scene.meshes[index];
    if (!mesh?.bounds || mesh.parts.length === 0) return undefined;
    const { key: lookKey, usage, material } = this.#lookOf(pose, node);
    const batches = usage.primitive === "triangles" && !pose.billboards[node] && assets.canBatch(node, index);
    const handedness = batches && assets.isRepeated(node, index) ? handednessOf(matrix) : "sheared";
    if (handedness === "sheared") return this.#createSolo(pose, node, usage, material);

    const { castsShadow, moving, switching } = scene.nodes;
    // Still nodes are kept apart from the others, so that their matrices are uploaded once.
    const key = `${lookKey} ${handedness} ${castsShadow[node]} ${moving[node] | switching[node]}`;
    const batch = this.#batches.acquire(
      key,
      () =>
        new Batch(this.#group, {
          geometry: this.#acquire(index).geometry,
          material,
          mirrored: handedness === "mirrored",
          castsShadow: castsShadow[node] !== 0,
          decal: usage.decal,
          release: () => assets.meshes.release(index),
        }),
    );
    return new Instance(batch, node, () => this.#batches.release(key));
  }

  #acquire(index: number): Deformable {
    const { scene, meshes } = this.#assets;
    const mesh = scene.meshes[index];
    return meshes.acquire(index, () => new Deformable(mesh, createGeometry(scene, mesh, this.#assets.traits(index))));
  }

  #createSolo(pose: Pose, node: number, usage: Usage, material: Material | Material[]): Drawing {
    const { scene, meshes } = this.#assets;
    const index = pose.meshes[node];
    const mesh = scene.meshes[index];
    const isSurface = usage.primitive === "triangles";
    const ready = <T extends Object3D>(object: T): T => {
      object.name = scene.nodes.names[node];
      setDrawFlags(object, isSurface && scene.nodes.castsShadow[node] !== 0, usage.decal);
      return object;
    };
    const group = this.#group;
    if (deforms(mesh) && !(isSurface && deformsOnGpu(mesh))) {
      const cause = isSurface
        ? "has too many weights and shape offsets for a texture"
        : `is drawn as ${usage.primitive}`;
      const message = `The mesh ${JSON.stringify(mesh.name)} ${cause}, so it is deformed on the CPU and uploaded in every frame`;
      this.#warn({ code: "DEFORMED_ON_CPU", message });
      const geometry = createGeometry(scene, mesh, usage.traits);
      const object = ready(this.#createObject(usage, geometry, material));
      return new CpuDeformed({ group, node, mesh, release: () => geometry.dispose() }, object, geometry);
    }

    const shared = this.#acquire(index);
    const parts = { group, node, mesh, release: () => meshes.release(index) };
    if (shared.table) {
      const object = ready(new PosedTableMesh(shared, shared.table, material));
      this.#shading.drawByTable(object);
      return new Skinned(parts, object, undefined);
    }
    if (mesh.skin) return new Skinned(parts, ready(new PosedMesh(shared, material)), shared.extraJoints);
    const object = ready(this.#createObject(usage, shared.geometry, material));
    if (pose.billboards[node]) makeBillboard(object, scene.conventions.handedness === "left");
    return deforms(mesh) ? new Morphed(parts, object as Mesh) : new Solo(group, node, object, parts.release);
  }

  #createObject({ primitive }: Usage, geometry: BufferGeometry, material: Material | Material[]): Object3D {
    if (primitive === "points") return this.#shading.createPoints(geometry, material);
    return primitive === "lines" ? new LineSegments(geometry, material) : new Mesh(geometry, material);
  }

  /** Undefined when the node has no text. */
  createLabel(pose: Pose, node: number): Drawing | undefined {
    const { scene, labels } = this.#assets;
    const index = scene.nodes.texts[node];
    const text = scene.texts[index];
    if (!text?.value.trim()) return undefined;
    const { geometry, texture } = labels.acquire(index, () => new Label(text));
    const highlight = this.#overrides.highlights.get(node);
    const usage: Usage = {
      primitive: "triangles",
      traits: PLAIN_TRAITS,
      decal: false,
      label: texture ?? null,
      highlight,
    };
    const object = new Mesh(geometry, this.#materials.forLabel(node, text.material, usage));
    object.name = scene.nodes.names[node];
    if (text.billboard || pose.billboards[node]) makeBillboard(object, false);
    return new Solo(this.#group, node, object, () => labels.release(index));
  }

  /** Disposing the object gives its geometry back. */
  createClusterMesh(cluster: Cluster): Mesh {
    const { scene, clusterGeometries: geometries } = this.#assets;
    const usage: Usage = { primitive: "triangles", traits: cluster.traits, decal: false };
    const material = oneOrMany(cluster.materials.map((base) => this.#materials.forBase(base, usage)));
    const object = new Mesh(
      geometries.acquire(cluster, () => cluster.createGeometry()),
      material,
    );
    object.addEventListener("dispose", () => geometries.release(cluster));
    object.matrix.setPosition(cluster.origin);
    setDrawFlags(object, scene.nodes.castsShadow[cluster.nodes[0]] !== 0, false);
    return adopt(object, (hit) => cluster.nodeOfTriangle(hit.faceIndex ?? -1));
  }
}
