// Chooses how a node is drawn, and makes the objects for it.
import type { Pose } from "rigreel";
import { type BufferGeometry, LineSegments, type Material, type Matrix4, Mesh, type Object3D } from "three";
import type { Assets } from "../assets.js";
import { addDeformers, CpuDeformed, deformsOnGpu, Morphed, PosedMesh, Skinned } from "../deform/deformation.js";
import { baseMaterial, type Materials } from "../materials/materials.js";
import type { Usage } from "../materials/surface.js";
import type { Shading } from "../shaders/shading.js";
import { handednessOf } from "../support/arrays.js";
import { Pool } from "../support/pool.js";
import { makeBillboard } from "./billboard.js";
import type { Cluster } from "./clusters.js";
import { adopt, type Drawing, oneOrMany, Solo, setDrawFlags } from "./drawing.js";
import { createGeometry, PLAIN_TRAITS } from "./geometry.js";
import { Batch, Instance } from "./instances.js";
import { Label } from "./labels.js";

export class Factory {
  readonly #group: Object3D;
  readonly #assets: Assets;
  readonly #materials: Materials;
  readonly #shading: Shading;
  readonly #batches = new Pool<string, Batch>();
  /** By batch description, so that thousands of alike nodes look their materials up once. */
  readonly #looks = new Map<string, Material | Material[]>();

  constructor(group: Object3D, assets: Assets, materials: Materials, shading: Shading) {
    this.#group = group;
    this.#assets = assets;
    this.#materials = materials;
    this.#shading = shading;
  }

  /** Undefined when the node has nothing to draw. `matrix` leads from mesh space to world space. */
  createDrawing(pose: Pose, node: number, matrix: Matrix4): Drawing | undefined {
    const assets = this.#assets;
    const { scene } = assets;
    const index = pose.meshes[node];
    const mesh = scene.meshes[index];
    if (!mesh?.bounds || mesh.parts.length === 0) return undefined;
    const layer = pose.layers[node];
    const bases = mesh.parts.map(({ slot }) => baseMaterial(scene, node, slot, layer));
    const primitive = bases.every((base) => scene.materials[base]?.shading === "points") ? "points" : mesh.topology;
    const usage: Usage = { primitive, traits: assets.traits(index), decal: pose.decals[node] !== 0 };
    const look = () => oneOrMany(mesh.parts.map(({ slot }) => this.#materials.forSlot(node, slot, layer, usage)));
    const batches = primitive === "triangles" && !pose.billboards[node] && assets.canBatch(node, index);
    const handedness = batches && assets.isRepeated(node, index) ? handednessOf(matrix) : "sheared";
    if (handedness === "sheared") return this.#createSolo(pose, node, usage, look());

    const lookKey = `${index} ${bases} ${usage.decal}`;
    const material = this.#looks.get(lookKey) ?? look();
    this.#looks.set(lookKey, material);
    const { castsShadow, moving, switching } = scene.nodes;
    // Still nodes are kept apart from the others, so that their matrices are uploaded once.
    const key = `${lookKey} ${handedness} ${castsShadow[node]} ${moving[node] | switching[node]}`;
    const batch = this.#batches.acquire(
      key,
      () =>
        new Batch(this.#group, {
          geometry: this.#sharedGeometry(index),
          material,
          mirrored: handedness === "mirrored",
          castsShadow: castsShadow[node] !== 0,
          decal: usage.decal,
          release: () => assets.geometries.release(index),
        }),
    );
    return new Instance(batch, node, () => this.#batches.release(key));
  }

  #sharedGeometry(index: number): BufferGeometry {
    const { scene, geometries } = this.#assets;
    const mesh = scene.meshes[index];
    return geometries.acquire(index, () => addDeformers(createGeometry(scene, mesh, this.#assets.traits(index)), mesh));
  }

  #createSolo(pose: Pose, node: number, usage: Usage, material: Material | Material[]): Drawing {
    const { scene, geometries } = this.#assets;
    const index = pose.meshes[node];
    const mesh = scene.meshes[index];
    const deforms = mesh.skin !== undefined || mesh.morphs.length > 0;
    const onCpu = deforms && !(usage.primitive === "triangles" && deformsOnGpu(mesh));
    const geometry = onCpu ? createGeometry(scene, mesh, usage.traits) : this.#sharedGeometry(index);
    const release = onCpu ? () => geometry.dispose() : () => geometries.release(index);
    const object =
      mesh.skin && !onCpu ? new PosedMesh(geometry, material, mesh) : this.#createObject(usage, geometry, material);
    object.name = scene.nodes.names[node];
    setDrawFlags(object, usage.primitive === "triangles" && scene.nodes.castsShadow[node] !== 0, usage.decal);

    const parts = { group: this.#group, node, mesh, release };
    if (onCpu) return new CpuDeformed(parts, object, geometry);
    if (object instanceof PosedMesh) return new Skinned(parts, object);
    if (pose.billboards[node]) makeBillboard(object, scene.space === "source" && scene.format !== "fbx");
    return deforms ? new Morphed(parts, object as Mesh) : new Solo(this.#group, node, object, release);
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
    const { geometry, texture } = labels.acquire(index, () => new Label(text, scene.format));
    const usage: Usage = { primitive: "triangles", traits: PLAIN_TRAITS, decal: false, label: texture ?? null };
    const object = new Mesh(geometry, this.#materials.forLabel(node, text.material, usage));
    object.name = scene.nodes.names[node];
    if (text.billboard || pose.billboards[node]) makeBillboard(object, false);
    return new Solo(this.#group, node, object, () => labels.release(index));
  }

  /** Disposing the object gives its geometry back. */
  createClusterMesh(cluster: Cluster): Mesh {
    const { scene, geometries } = this.#assets;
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
