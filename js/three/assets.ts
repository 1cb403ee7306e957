// What all the playbacks of one scene share.
import type { Pose, Scene } from "rigreel";
import type { BufferGeometry } from "three";
import type { Deformable } from "./deform/deformable.js";
import { Images } from "./materials/images.js";
import { type Cluster, findClusters } from "./nodes/clusters.js";
import { type Traits, traitsOf } from "./nodes/geometry.js";
import type { Label } from "./nodes/labels.js";
import { Pool } from "./support/pool.js";

/** Up to this many nodes with a mesh, each gets an object of its own, which Three.js sorts and culls best. */
const SMALL_SCENE_NODES = 256;
const FEWEST_INSTANCES = 4;

/** Held weakly, so that a playback that is dropped without dispose() does not keep its scene. */
const shared = new WeakMap<Scene, Assets>();

export class Assets {
  readonly scene: Scene;
  /** By mesh index. */
  readonly meshes = new Pool<number, Deformable>();
  readonly clusterGeometries = new Pool<Cluster, BufferGeometry>();
  /** By text index. */
  readonly labels = new Pool<number, Label>();
  /** The nodes that have a material of their own, because a clip animates it. */
  readonly #painted: Set<number>;
  readonly #isLarge: boolean;
  readonly #uses: Uint32Array;
  readonly #traits: Traits[] = [];
  readonly #images = new Map<number, Images>();
  #users = 0;
  #clusters: Cluster[] | undefined;

  /** Each call must be followed by one of release(). */
  static acquire(scene: Scene): Assets {
    const assets = shared.get(scene) ?? new Assets(scene);
    shared.set(scene, assets);
    assets.#users++;
    return assets;
  }

  private constructor(scene: Scene) {
    this.scene = scene;
    this.#painted = new Set(scene.animatedMaterials.map(({ node }) => node));
    this.#uses = new Uint32Array(scene.meshes.length);
    for (const mesh of scene.nodes.meshes) if (mesh >= 0) this.#uses[mesh]++;
    this.#isLarge = this.#uses.reduce((sum, uses) => sum + uses, 0) > SMALL_SCENE_NODES;
  }

  /** Decoded for a renderer that takes textures of up to that size. */
  images(longestSide: number): Images {
    const images = this.#images.get(longestSide) ?? new Images(this.scene, longestSide);
    this.#images.set(longestSide, images);
    return images;
  }

  isPainted(node: number): boolean {
    return this.#painted.has(node);
  }

  traits(mesh: number): Traits {
    this.#traits[mesh] ??= traitsOf(this.scene, this.scene.meshes[mesh]);
    return this.#traits[mesh];
  }

  /** Whether the node may share an object with others while it draws that mesh. */
  canBatch(node: number, mesh: number): boolean {
    const { topology, skin, morphs } = this.scene.meshes[mesh];
    return this.#isLarge && topology === "triangles" && !skin && morphs.length === 0 && !this.#painted.has(node);
  }

  /** A mesh that a clip swaps in counts as repeated, since nothing says how many nodes will take it. */
  isRepeated(node: number, mesh: number): boolean {
    return this.#uses[mesh] >= FEWEST_INSTANCES || mesh !== this.scene.nodes.meshes[node];
  }

  /** Empty until findClusters() has run to its end. */
  get clusters(): readonly Cluster[] {
    return this.#clusters ?? [];
  }

  *findClusters(rest: Pose): Generator<void> {
    if (this.#clusters || !this.#isLarge) return;
    const found = yield* findClusters(this, rest);
    // Playbacks that are made side by side all take those of the first to finish.
    this.#clusters ??= found;
  }

  release(): void {
    if (--this.#users > 0) return;
    shared.delete(this.scene);
    for (const images of this.#images.values()) images.dispose();
  }
}
