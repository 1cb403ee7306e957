// The nodes of one scene that the flags choose, each a row of every frame, and the hierarchy among them.
import type { Scene } from "rigreel";
import { selectNodes } from "../selection.js";
import type { SampleSettings } from "./command.js";
import { type BodyPart, bodyParts } from "./humanoid.js";

export class Rows {
  /** Positions in the scene; -1 for a part of the body that the figure lacks. */
  readonly nodes: Int32Array;
  /** As `nodes`, but a missing part is sampled where its parent is. */
  readonly sampled: Int32Array;
  readonly names: string[];
  /** Each row's parent row at rest, or -1. */
  readonly parents: Int32Array;
  /** Whether a row hangs from its nearest chosen ancestor, and not only from a chosen parent. */
  readonly skipsDropped: boolean;
  readonly #body: BodyPart[];
  /** For each node of the scene. */
  readonly #rows: Int32Array;

  constructor(scene: Scene, settings: SampleSettings) {
    const { skeleton } = settings;
    const body = skeleton === "humanoid" ? bodyParts(scene) : [];
    let chosen = skeleton === "humanoid" ? [] : [...selectNodes(scene.nodes, settings.nodes)];
    if (skeleton === "joints") chosen = keepJoints(scene, chosen);
    const parts = new Set(body.map(({ node }) => node));
    if (skeleton && settings.vertices) {
      chosen = withMeshes(scene, new Set([...parts, ...chosen]), settings.rig).filter((node) => !parts.has(node));
    }
    this.#body = body;
    this.skipsDropped = skeleton !== undefined;
    this.nodes = Int32Array.from([...body.map(({ node }) => node), ...chosen]);
    this.names = [...body.map(({ name }) => name), ...chosen.map((node) => scene.nodes.names[node])];
    this.sampled = this.nodes.slice();
    this.#rows = new Int32Array(scene.nodes.count).fill(-1);
    this.nodes.forEach((node, row) => {
      if (node < 0) this.sampled[row] = this.sampled[body[row].parent];
      else this.#rows[node] = row;
    });
    this.parents = this.nodes.map((_, row) => this.parentOf(row, scene.nodes.parents));
  }

  /** -1 for a node that was not chosen. */
  rowOf(node: number): number {
    return this.#rows[node] ?? -1;
  }

  /** A row's parent row, given the scene's parents at some time. The parts of a body keep theirs in every figure. */
  parentOf(row: number, parents: Int32Array): number {
    if (row < this.#body.length) return this.#body[row].parent;
    let parent = parents[this.nodes[row]];
    while (this.skipsDropped && parent >= 0 && this.#rows[parent] < 0) parent = parents[parent];
    return this.rowOf(parent);
  }
}

/** A skin may hang on nodes that the file does not call joints. */
function keepJoints({ nodes, meshes }: Scene, chosen: number[]): number[] {
  const skinned = new Set(meshes.flatMap(({ skin }) => [...(skin?.joints ?? [])]));
  const joints = chosen.filter((node) => nodes.kinds[node] === "joint" || skinned.has(node));
  if (joints.length === 0)
    throw new Error(`has no joints${chosen.length < nodes.count ? " among the chosen nodes" : ""}`);
  return joints;
}

/** The joints and the meshes that they move. A whole rig also needs every other joint of those meshes. */
function withMeshes({ nodes, meshes }: Scene, joints: Set<number>, isWhole: boolean): number[] {
  const kept = new Set(joints);
  const hangs = new Uint8Array(nodes.count);
  for (const [node, parent] of nodes.parents.entries()) {
    hangs[node] = joints.has(node) ? 1 : (hangs[parent] ?? 0);
  }
  for (const [node, mesh] of nodes.meshes.entries()) {
    const drivers = [...(meshes[mesh]?.skin?.joints ?? [])];
    if (mesh < 0 || ![node, ...drivers].some((driver) => hangs[driver])) continue;
    for (const each of isWhole ? [node, ...drivers] : [node]) kept.add(each);
  }
  return [...kept].filter((node) => node >= 0).sort((a, b) => a - b);
}
