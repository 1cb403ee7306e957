// The glTF nodes: one for each link of the fitter's rig, and the children and copies that drawing needs.
import type { Scene as GltfScene, Node, vec3 } from "@gltf-transform/core";
import type { Pose, Scene } from "rigreel";
import { IDENTITY } from "../../common/transform.js";
import { transformAt } from "../../fit/links.js";
import type { Rig } from "../../fit/rig.js";
import { splitMatrix } from "../../fit/shear.js";
import type { Output } from "./output.js";

export class Hierarchy {
  readonly #output: Output;
  readonly #scene: Scene;
  readonly #rig: Rig;
  /** For each link its node, and then any copies, which move with it. */
  readonly #nodes: Node[][];
  readonly #roots: Node[] = [];
  #needsOneRoot = false;

  constructor(output: Output, rest: Pose, rig: Rig) {
    const { scene } = rest;
    this.#output = output;
    this.#scene = scene;
    this.#rig = rig;
    this.#nodes = rig.nodes.map((node, link) => {
      const name = scene.nodes.names[node];
      return [this.create(link === node ? name : `${name} (frame)`, transformAt(rig.rest, link))];
    });
    for (const [link, parent] of rig.parents.entries()) this.attach(this.node(link), parent);
    for (let node = 0; node < scene.nodes.count; node++) this.#describe(node, rest);
  }

  #describe(node: number, rest: Pose): void {
    const { nodes, texts, isRecording } = this.#scene;
    const extras: Record<string, unknown> = nodes.attributes(node);
    const userData = isRecording ? rest.node(node).userData : undefined;
    if (userData) extras.userData ??= userData;
    if (nodes.texts[node] >= 0) {
      extras.label ??= texts[nodes.texts[node]].value;
      this.#output.warnings.add("GLTF_LABEL_DROPPED", nodes.names[node]);
    }
    if (Object.keys(extras).length > 0) this.node(node).setExtras(extras);
  }

  create(name: string, transform: ArrayLike<number> = IDENTITY): Node {
    const numbers = this.#output.repair(Array.from(transform), name, IDENTITY);
    const [x, y, z, w] = numbers.slice(3, 7);
    const length = Math.sqrt(x * x + y * y + z * z + w * w);
    const node = this.#output.document.createNode(name);
    if (numbers[0] || numbers[1] || numbers[2]) node.setTranslation(numbers.slice(0, 3) as vec3);
    if (x || y || z) node.setRotation([x / length, y / length, z / length, w / length]);
    if (numbers[7] !== 1 || numbers[8] !== 1 || numbers[9] !== 1) node.setScale(numbers.slice(7) as vec3);
    return node;
  }

  node(link: number): Node {
    return this.#nodes[link][0];
  }

  nodesOf(link: number): readonly Node[] {
    return this.#nodes[link];
  }

  /** Under a link, or at the top for -1. */
  attach(node: Node, link: number): Node {
    if (link < 0) this.#roots.push(node);
    else this.node(link).addChild(node);
    return node;
  }

  /** A new node that the matrix places under a link. */
  addChild(link: number, name: string, matrix?: ArrayLike<number>): Node {
    const [outer, inner] = matrix ? splitMatrix(matrix) : [IDENTITY];
    if (!inner) return this.attach(this.create(name, outer), link);
    const child = this.create(name, inner);
    this.attach(this.create(`${name} (frame)`, outer), link).addChild(child);
    return child;
  }

  /** Copies of the links and their ancestors, under `top`. Gives the copy of each of `links`. */
  copyUnder(top: Node, links: readonly number[]): Node[] {
    const { parents, rest } = this.#rig;
    const copies = new Map<number, Node>([[-1, top]]);
    for (const link of links) {
      for (let at = link; !copies.has(at); at = parents[at]) {
        copies.set(at, this.create(`${this.node(at).getName()} (copy)`, transformAt(rest, at)));
      }
    }
    for (const [link, copy] of copies) {
      if (link < 0) continue;
      copies.get(parents[link])?.addChild(copy);
      this.#nodes[link].push(copy);
    }
    return links.map((link) => copies.get(link) as Node);
  }

  /** glTF wants a skin's joints to have an ancestor in common. */
  joinRootsOf(links: readonly number[]): void {
    const { parents } = this.#rig;
    const seen = new Set<number>();
    let roots = 0;
    for (const link of links) {
      for (let at = link; at >= 0 && !seen.has(at); at = parents[at]) {
        seen.add(at);
        if (parents[at] < 0) roots++;
      }
    }
    this.#needsOneRoot ||= roots > 1;
  }

  finish(): GltfScene {
    const { document } = this.#output;
    const scene = document.createScene();
    const top = this.#needsOneRoot ? this.create("Scene") : scene;
    if (top !== scene) scene.addChild(top as Node);
    for (const root of this.#roots) top.addChild(root);
    document.getRoot().setDefaultScene(scene);
    return scene;
  }
}
