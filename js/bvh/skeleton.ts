// Chooses the nodes that a BVH file holds, and names them as its readers need.
import type { Scene } from "rigreel";

export interface Joint {
  /** -1 for a root that was added to join several. */
  readonly node: number;
  readonly name: string;
  /** A position in the list of joints, or -1. */
  readonly parent: number;
  readonly depth: number;
  readonly childCount: number;
}

/** For each node, its children that are joints or lead to one. `root` and below is all that counts. */
function linkChildren({ nodes, meshes }: Scene, root: number): Map<number, number[]> {
  const isBelow = new Uint8Array(nodes.count);
  nodes.parents.forEach((parent, node) => {
    isBelow[node] = root < 0 || node === root ? 1 : (isBelow[parent] ?? 0);
  });
  const skinJoints = new Set(meshes.flatMap(({ skin }) => [...(skin?.joints ?? [])]));
  const isJoint = isBelow.map((below, node) => +(below && (nodes.kinds[node] === "joint" || skinJoints.has(node))));
  // With no skeleton, as in a machine's recording, every node is written.
  const wanted = isJoint.includes(1) ? isJoint : isBelow;
  const children = new Map<number, number[]>();
  for (let node = nodes.count - 1; node >= 0; node--) {
    if (!wanted[node] && !children.has(node) && node !== root) continue;
    const parent = node === root ? -1 : nodes.parents[node];
    if (!children.has(parent)) children.set(parent, []);
    children.get(parent)?.push(node);
    if (node === root) break;
  }
  // What merely holds the skeleton, such as Blender's armature object, is no part of it.
  for (let top = children.get(-1); root < 0 && top?.length === 1 && !wanted[top[0]]; top = children.get(-1)) {
    const below = children.get(top[0]) ?? [];
    if (below.length > 1) break;
    children.set(-1, below);
  }
  return children;
}

/** Readers split at white space, take braces for structure, and find a joint by its name. */
function createNamer(): (name: string) => string {
  const counts = new Map<string, number>();
  return (wanted) => {
    const plain = wanted.replace(/[\s\p{Cc}{}]/gu, "_") || "Joint";
    let [name, count] = [plain, counts.get(plain) ?? 1];
    while (counts.has(name)) name = `${plain}_${++count}`;
    counts.set(plain, count).set(name, name === plain ? count : 1);
    return name;
  };
}

/** In the file's order: depth first, under one root, since few readers take several. */
export function findJoints(scene: Scene, root: number): Joint[] {
  const children = linkChildren(scene, root);
  const tops = children.get(-1) ?? [];
  const nameFor = createNamer();
  const joints: Joint[] = [];
  const waiting = [{ node: tops.length === 1 ? tops[0] : -1, parent: -1, depth: 0 }];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    // They are listed last first, which is the order that a stack needs.
    const below = children.get(next.node) ?? [];
    for (const node of below) waiting.push({ node, parent: joints.length, depth: next.depth + 1 });
    joints.push({ ...next, name: nameFor(scene.nodes.names[next.node] ?? "__root"), childCount: below.length });
  }
  return joints;
}
