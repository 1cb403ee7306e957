// Keeps a group's objects in step with a pose, touching only the nodes that changed.
import type { Pose } from "rigreel";
import { Matrix4, type Mesh } from "three";
import type { Assets } from "../assets.js";
import { meshToWorld, sameMatrix } from "../support/arrays.js";
import { arraysOf, type PoseArrays } from "../support/pose-arrays.js";
import { discard } from "../support/versions.js";
import type { Cluster } from "./clusters.js";
import type { Drawing } from "./drawing.js";
import type { Factory } from "./factory.js";
import type { PlaybackGroup } from "./group.js";
import type { Overrides } from "./overrides.js";
import type { Visibility } from "./visibility.js";

const SHOWN = 1;
const BILLBOARD = 2;
const DECAL = 4;

/** Differs from any pose's mesh, and from -1 for none. */
const NO_SUCH_MESH = -2;

/** A node may bring a large mesh of its own, whose arrays are then read through. */
const NODES_PER_STEP = 32;

const matrix = new Matrix4();

interface ClusterEntry {
  readonly cluster: Cluster;
  mesh: Mesh | undefined;
}

interface Subset {
  readonly nodes: Int32Array;
  readonly clusters: ClusterEntry[];
}

export class Picture {
  readonly #group: PlaybackGroup;
  readonly #assets: Assets;
  readonly #factory: Factory;
  readonly #visibility: Visibility;
  readonly #overrides: Overrides;
  /** All that can draw something, and for each of the poses' `movable` arrays the part that can change. */
  readonly #all: Subset;
  readonly #subsets = new WeakMap<Uint8Array, Subset>();
  /** 1 for a node that a cluster draws now. */
  readonly #merged: Uint8Array;

  // What is drawn now, for each node.
  readonly #flags: Uint8Array;
  readonly #meshes: Int32Array;
  readonly #layers: Int32Array;
  readonly #matrices: Float32Array;
  readonly #meshTransforms: (Float32Array | undefined)[];
  readonly #drawings: (Drawing | undefined)[];
  readonly #labels: (Drawing | undefined)[];
  readonly #deforming: number[] = [];
  /** That of the last pose, and what it lets change. */
  #movable: Uint8Array | undefined;
  #live: Subset;
  #arrays: PoseArrays | undefined;

  constructor(group: PlaybackGroup, assets: Assets, factory: Factory, visibility: Visibility, overrides: Overrides) {
    const { count, meshes, texts, switching } = assets.scene.nodes;
    const drawable: number[] = [];
    for (let node = 0; node < count; node++) {
      if (meshes[node] >= 0 || texts[node] >= 0 || switching[node]) drawable.push(node);
    }
    this.#group = group;
    this.#assets = assets;
    this.#factory = factory;
    this.#visibility = visibility;
    this.#overrides = overrides;
    this.#live = this.#all = { nodes: new Int32Array(drawable), clusters: [] };
    this.#merged = new Uint8Array(count);
    this.#flags = new Uint8Array(count);
    this.#meshes = new Int32Array(count);
    this.#layers = new Int32Array(count);
    this.#matrices = new Float32Array(count * 16);
    this.#meshTransforms = new Array(count).fill(undefined);
    this.#drawings = new Array(count).fill(undefined);
    this.#labels = new Array(count).fill(undefined);
  }

  /** Makes the next show() look at every node. */
  invalidate(): void {
    this.#movable = undefined;
  }

  /**
   * Call it when these nodes' overrides have changed, and then show(). An object of a node's own stays, with what the
   * host has set on it and the hits that name it.
   */
  restyle(pose: Pose, nodes: readonly number[]): void {
    this.#factory.forgetLooks();
    for (const node of nodes) {
      const mayStay = this.#meshes[node] === pose.meshes[node] && !this.#labels[node];
      if (!mayStay || !this.#drawings[node]?.repaint(this.#factory.materialOf(pose, node)))
        this.#meshes[node] = NO_SUCH_MESH;
    }
    this.invalidate();
  }

  /** Makes the objects for a first pose in short steps, which leaves show() little to do. */
  *build(pose: Pose): Generator<void> {
    const { nodes, clusters } = this.#all;
    for (const cluster of this.#assets.clusters) {
      clusters.push({ cluster, mesh: undefined });
      yield this.#showClusters(pose, clusters.slice(-1));
    }
    for (let at = 0; at < nodes.length; at += NODES_PER_STEP) {
      const some = nodes.subarray(at, at + NODES_PER_STEP);
      for (const node of some) this.#meshTransforms[node] = this.#assets.scene.nodes.meshTransform(node);
      yield this.#showNodes(pose, some);
    }
    // Each node is as this pose has it, so the first show() need only look at those that it lets change.
    yield this.#follow(pose.movable);
  }

  #subsetFor(movable: Uint8Array): Subset {
    const { nodes, clusters } = this.#all;
    const subset = this.#subsets.get(movable) ?? {
      nodes: nodes.filter((node) => movable[node]),
      clusters: clusters.filter(({ cluster }) => cluster.nodes.some((node) => movable[node])),
    };
    this.#subsets.set(movable, subset);
    return subset;
  }

  #follow(movable: Uint8Array | undefined): void {
    this.#movable = movable;
    this.#live = movable ? this.#subsetFor(movable) : this.#all;
  }

  #showSubset(pose: Pose, { nodes, clusters }: Subset): void {
    if (clusters.length > 0) this.#showClusters(pose, clusters);
    if (nodes.length > 0) this.#showNodes(pose, nodes);
  }

  show(pose: Pose): void {
    const { movable } = pose;
    if (movable === undefined || movable !== this.#movable) {
      // What the last pose could change may have to go back to rest.
      const last = this.#movable ? this.#live : this.#all;
      this.#follow(movable);
      if (last !== this.#live) this.#showSubset(pose, last);
    }
    this.#showSubset(pose, this.#live);
    for (let i = 0; i < this.#deforming.length; i++) {
      const node = this.#deforming[i];
      if (this.#flags[node] & SHOWN) this.#drawings[node]?.deform?.(pose);
    }
  }

  /** A cluster is drawn while all its members are at rest. Otherwise each of them is drawn like any other node. */
  #showClusters(pose: Pose, entries: readonly ClusterEntry[]): void {
    for (const entry of entries) {
      const { nodes, matrices } = entry.cluster;
      let intact = true;
      for (let member = 0; intact && member < nodes.length; member++) {
        const node = nodes[member];
        intact = pose.drawn[node] !== 0 && !this.#visibility.hides(pose, node) && !this.#overrides.has(node);
        intact &&= sameMatrix(matrices, member * 16, pose.worldMatrices, node * 16);
      }
      if (intact === Boolean(entry.mesh?.parent)) continue;
      for (const node of nodes) {
        this.#merged[node] = +intact;
        this.#retire(node);
        this.#flags[node] = 0;
      }
      if (intact) {
        entry.mesh ??= this.#factory.createClusterMesh(entry.cluster);
        this.#group.add(entry.mesh);
      } else entry.mesh?.removeFromParent();
    }
  }

  #showNodes(pose: Pose, nodes: Int32Array): void {
    this.#arrays = arraysOf(pose, this.#arrays);
    const { drawn, billboards, decals, meshes, layers, worldMatrices } = this.#arrays;
    const visibility = this.#visibility.hidesAny ? this.#visibility : undefined;
    const lastFlags = this.#flags;
    const lastMeshes = this.#meshes;
    const lastLayers = this.#layers;
    const lastMatrices = this.#matrices;
    const merged = this.#merged;
    for (let i = 0; i < nodes.length; i++) {
      const node = nodes[i];
      const shown = drawn[node] !== 0 && merged[node] === 0 && !visibility?.hides(pose, node);
      const flags = (shown ? SHOWN : 0) | (billboards[node] * BILLBOARD) | (decals[node] * DECAL);
      const changes = flags ^ lastFlags[node];
      const rebuilt = changes > SHOWN || meshes[node] !== lastMeshes[node] || layers[node] !== lastLayers[node];
      if (rebuilt || changes !== 0) {
        lastFlags[node] = flags;
        lastMeshes[node] = meshes[node];
        lastLayers[node] = layers[node];
        this.#switch(pose, node, shown, rebuilt);
      } else if (shown && !sameMatrix(lastMatrices, node * 16, worldMatrices, node * 16)) this.#place(pose, node);
    }
  }

  #switch(pose: Pose, node: number, shown: boolean, rebuilt: boolean): void {
    // The old drawing goes last, so that geometry which the new one uses too is not released in between.
    const old = rebuilt ? this.#take(node) : undefined;
    const oldLabel = rebuilt ? this.#labels[node] : undefined;
    if (rebuilt) this.#labels[node] = undefined;
    if (shown) {
      this.#labels[node] ??= this.#factory.createLabel(pose, node);
      this.#place(pose, node);
    } else {
      this.#drawings[node]?.hide();
      this.#labels[node]?.hide();
    }
    old?.dispose();
    oldLabel?.dispose();
  }

  #place(pose: Pose, node: number): void {
    const world = pose.worldMatrices;
    const last = this.#matrices;
    for (let at = node * 16, end = at + 16; at < end; at++) last[at] = world[at];
    this.#labels[node]?.place(meshToWorld(matrix, world, node));
    meshToWorld(matrix, world, node, this.#meshTransforms[node]);
    if (this.#drawings[node]?.place(matrix) || this.#meshes[node] < 0) return;
    const unfit = this.#take(node);
    const drawing = this.#factory.createDrawing(pose, node, matrix);
    this.#drawings[node] = drawing;
    drawing?.place(matrix);
    if (drawing?.deform) this.#deforming.push(node);
    unfit?.dispose();
  }

  /** Takes a node's drawing off the books, for the caller to dispose. */
  #take(node: number): Drawing | undefined {
    const drawing = this.#drawings[node];
    this.#drawings[node] = undefined;
    if (drawing?.deform) this.#deforming.splice(this.#deforming.indexOf(node), 1);
    return drawing;
  }

  #retire(node: number): void {
    this.#take(node)?.dispose();
  }

  dispose(): void {
    for (const drawing of [...this.#drawings, ...this.#labels]) drawing?.dispose();
    for (const { mesh } of this.#all.clusters) if (mesh) discard(mesh);
  }
}
