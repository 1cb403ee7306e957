// Names nodes by their place in the hierarchy at rest, such as "Aisle2/Robot/Gripper" or "Shelf/Load#2".
import { compileGlob, expandBraces } from "./glob.js";

/** A node's index, its name, or its path as nodes.path() gives it. An exact name wins, slashes and all. */
export type NodeReference = number | string;

/** The part of scene.nodes that knows paths. They follow the hierarchy at rest, whatever a clip does to it. */
export interface NodeSearch {
  /**
   * Such as "Aisle2/Robot/Gripper". It names this node alone: namesake siblings get "#1", "#2" and so on, and a slash
   * within a name gets a backslash.
   */
  path(node: number): string;
  /**
   * The nodes whose name, or whose path if the pattern has a slash, matches a glob; in the scene's order. A path may
   * begin at any depth unless it begins with a slash, and "**" stands for any number of nodes.
   */
  find(pattern: string): number[];
}

/** One step of a path or a pattern. A backslash takes the next character with it, a slash too. */
const SEGMENT = /(?:\\.?|[^\\/])+/gs;
/** What would otherwise read as an escape, the end of a segment or a sibling's number. */
const SPECIAL = /[\\/]|#(?=\d+$)/g;
/** A text with none of these can only be a name. */
const PATH_MARKS = /[/#\\]/;
const ANY_DEPTH = "**";

type SegmentTest = typeof ANY_DEPTH | ((node: number) => boolean);

const segmentsOf = (path: string): string[] => path.match(SEGMENT) ?? [];
const escapeName = (name: string): string => name.replace(SPECIAL, "\\$&");

export class NodePaths implements NodeSearch {
  readonly #names: readonly string[];
  readonly #parents: Int32Array;
  #byName: Map<string, number[]> | undefined;
  #index: { numbers: Uint32Array; children: Map<string, number> } | undefined;

  constructor(names: readonly string[], parents: Int32Array) {
    this.#names = names;
    // A copy, since the host may transfer or write to its own.
    this.#parents = parents.slice();
  }

  #named(name: string): number[] {
    if (!this.#byName) {
      this.#byName = new Map();
      for (const [node, each] of this.#names.entries()) {
        if (!this.#byName.get(each)?.push(node)) this.#byName.set(each, [node]);
      }
    }
    return this.#byName.get(name) ?? [];
  }

  /** Each node's number among siblings of its name, from 1, or 0 if it needs none; and each by parent and segment. */
  #indexed(): { numbers: Uint32Array; children: Map<string, number> } {
    if (this.#index) return this.#index;
    const numbers = new Uint32Array(this.#names.length);
    const children = new Map<string, number>();
    this.#index = { numbers, children };
    const latest = new Map<string, number>();
    this.#names.forEach((name, node) => {
      const key = `${this.#parents[node]}/${name}`;
      const earlier = latest.get(key);
      if (earlier !== undefined) numbers[earlier] ||= 1;
      numbers[node] = earlier === undefined ? +(name === "") : numbers[earlier] + 1;
      latest.set(key, node);
    });
    for (const [node, parent] of this.#parents.entries()) children.set(`${parent}/${this.#segment(node)}`, node);
    return this.#index;
  }

  #suffix(node: number): string {
    const number = this.#indexed().numbers[node];
    return number > 0 ? `#${number}` : "";
  }

  #segment(node: number): string {
    return escapeName(this.#names[node]) + this.#suffix(node);
  }

  path(node: number): string {
    let path = this.#segment(node);
    for (let at = this.#parents[node]; at >= 0; at = this.#parents[at]) path = `${this.#segment(at)}/${path}`;
    // A name wins over a path, so a path steps aside from another node's name.
    while (this.#named(path).some((other) => other !== node)) path = `/${path}`;
    return path;
  }

  #atPath(path: string): number {
    const { children } = this.#indexed();
    let node = -1;
    for (const segment of segmentsOf(path)) {
      node = children.get(`${node}/${segment}`) ?? -1;
      if (node < 0) break;
    }
    return node;
  }

  /** By name, then by whole path, then by the end of a path if that leaves one node. */
  indexOf(reference: string): number {
    const [named = -1] = this.#named(reference);
    if (named >= 0 || !PATH_MARKS.test(reference)) return named;
    const node = this.#atPath(reference);
    if (node >= 0 || !reference.includes("/")) return node;
    const tests = segmentsOf(reference).map(
      (segment) => (each: number) => segment === this.#segment(each) || segment === escapeName(this.#names[each]),
    );
    const found = this.#below(reference, tests);
    return found.length === 1 ? found[0] : -1;
  }

  /** Takes the most literal reading of the pattern that matches anything. */
  find(pattern: string): number[] {
    if (this.#named(pattern).length > 0) return [...this.#named(pattern)];
    const exact = PATH_MARKS.test(pattern) ? this.#atPath(pattern) : -1;
    if (exact >= 0) return [exact];
    const choices = expandBraces(pattern);
    const tests = choices.map(compileGlob);
    const named = [...this.#names.keys()].filter((node) => tests.some((test) => test(this.#names[node])));
    if (named.length > 0 || !PATH_MARKS.test(pattern)) return named;
    // People write "Aisle2/*/Gripper" without counting the joints between, so a star is the last thing to widen.
    for (const anyDepth of [ANY_DEPTH, "*"]) {
      const found = choices.flatMap((choice) => {
        const segments = segmentsOf(choice).map((segment) => (segment === anyDepth ? ANY_DEPTH : segment));
        return this.#below(choice, segments.map(this.#compileSegment));
      });
      if (found.length > 0) return [...new Set(found)].sort((a, b) => a - b);
    }
    return [];
  }

  readonly #compileSegment = (segment: string): SegmentTest => {
    if (segment === ANY_DEPTH) return ANY_DEPTH;
    const test = compileGlob(segment);
    return (node) => {
      const name = this.#names[node];
      return (
        test(name) || (segment.includes("#") && test(name + this.#suffix(node))) || segment === this.#segment(node)
      );
    };
  };

  /** The nodes whose paths end in these segments, or consist of them if `pattern` begins with a slash. */
  #below(pattern: string, tests: SegmentTest[]): number[] {
    if (tests.length === 0) return [];
    // Entry node + 1 says whether the segments so far can end at that node. Entry 0 is the parent of the roots.
    let reached = new Uint8Array(this.#names.length + 1).fill(pattern.startsWith("/") ? 0 : 1);
    reached[0] = 1;
    for (const test of tests) {
      const next = test === ANY_DEPTH ? reached : new Uint8Array(reached.length);
      // Parents come first, so one pass reaches every depth.
      this.#parents.forEach((parent, node) => {
        if (reached[parent + 1] && (test === ANY_DEPTH || test(node))) next[node + 1] = 1;
      });
      reached = next;
    }
    return [...this.#names.keys()].filter((node) => reached[node + 1]);
  }
}
