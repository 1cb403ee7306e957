// What all the playbacks of one scene share.
import type { Scene } from "rigreel";
import type { BufferGeometry } from "three";
import { Images } from "./materials/images.js";
import { type Cluster, findClusters } from "./nodes/clusters.js";
import { type Traits, traitsOf } from "./nodes/geometry.js";
import type { Label } from "./nodes/labels.js";
import { Pool } from "./support/pool.js";

/** Up to this many nodes with a mesh, each gets an object of its own, which Three.js sorts and culls best. */
const SMALL_SCENE_NODES = 256;
const FEWEST_INSTANCES = 4;

export class Assets {
  readonly scene: Scene;
  readonly images: Images;
  /** By mesh index, or by cluster. */
  readonly geometries = new Pool<number | Cluster, BufferGeometry>();
  /** By text index. */
  readonly labels = new Pool<number, Label>();
  /** The nodes that have a material of their own, because a clip animates it. */
  readonly #painted: Set<number>;
  readonly #isLarge: boolean;
  readonly #uses: Uint32Array;
  readonly #traits: Traits[] = [];
  #clusters: Cluster[] | undefined;

  constructor(scene: Scene) {
    this.scene = scene;
    this.images = new Images(scene);
    this.#painted = new Set(scene.animatedMaterials.map(({ node }) => node));
    this.#uses = new Uint32Array(scene.meshes.length);
    for (const mesh of scene.nodes.meshes) if (mesh >= 0) this.#uses[mesh]++;
    this.#isLarge = this.#uses.reduce((sum, uses) => sum + uses, 0) > SMALL_SCENE_NODES;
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

  *findClusters(): Generator<void> {
    if (this.#clusters || !this.#isLarge) return;
    const rest = this.scene.createPose();
    try {
      const found = yield* findClusters(this, rest);
      // Playbacks that are made side by side all take those of the first to finish.
      this.#clusters ??= found;
    } finally {
      rest.dispose();
    }
  }

  dispose(): void {
    this.images.dispose();
  }
}
