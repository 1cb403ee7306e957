import { checkIndex, checkType, show } from "./checks.js";
import { RR_ATTRIBUTE_BOOLEAN, RR_ATTRIBUTE_STRING, rr_inherit_names, rr_node_kind_names } from "./generated/shared.js";
import { allStrings, stringAt } from "./load/decode.js";
import type { ImportedScene } from "./load/imported.js";
import { NodePaths, type NodeReference } from "./paths.js";
import type { AttributeValue, InheritMode, NodeKind, Nodes } from "./types.js";

/** Reads a node's attributes. `variable` gives the present value of an animated number. */
export type AttributeReader = (node: number, variable?: (index: number) => number) => Record<string, AttributeValue>;

export function attributeReader({ attributes, strings, nodes }: ImportedScene): AttributeReader {
  const count = nodes.kinds.length;
  // For each node its first attribute, and for each attribute the node's next; built on first use.
  let first: Int32Array | undefined;
  let next: Int32Array;
  return (node, variable) => {
    checkIndex("node", node, count);
    if (!first) {
      first = new Int32Array(count).fill(-1);
      next = new Int32Array(attributes.nodes.length);
      for (let i = next.length - 1; i >= 0; i--) {
        next[i] = first[attributes.nodes[i]];
        first[attributes.nodes[i]] = i;
      }
    }
    const entries: [string, AttributeValue][] = [];
    for (let i = first[node]; i >= 0; i = next[i]) {
      const numbers: number[] = [];
      for (let k = i > 0 ? attributes.numberEnds[i - 1] : 0; k < attributes.numberEnds[i]; k++) {
        numbers.push(
          variable && attributes.variables[k] >= 0 ? variable(attributes.variables[k]) : attributes.numbers[k],
        );
      }
      let value: AttributeValue = numbers.length === 1 ? numbers[0] : numbers;
      if (attributes.kinds[i] === RR_ATTRIBUTE_STRING) value = stringAt(strings, attributes.strings[i]) ?? "";
      if (attributes.kinds[i] === RR_ATTRIBUTE_BOOLEAN) value = Math.abs(numbers[0]) >= 1 - 1e-5;
      entries.push([stringAt(strings, attributes.names[i]) ?? "", value]);
    }
    // Unlike assignment, this makes even "__proto__" an ordinary key.
    return Object.fromEntries(entries);
  };
}

export function createNodes({ nodes }: ImportedScene, readAttributes: AttributeReader): Nodes {
  const names = allStrings(nodes.names);
  const count = names.length;
  const paths = new NodePaths(names, nodes.parents);
  let kinds: NodeKind[] | undefined;
  let inheritModes: InheritMode[] | undefined;
  return {
    count,
    names,
    parents: nodes.parents,
    meshes: nodes.meshes,
    ids: nodes.ids,
    get kinds() {
      kinds ??= Array.from(nodes.kinds, (kind) => rr_node_kind_names[kind]);
      return kinds;
    },
    get inheritModes() {
      inheritModes ??= Array.from(nodes.inheritModes, (mode) => rr_inherit_names[mode]);
      return inheritModes;
    },
    texts: nodes.texts,
    castsShadow: nodes.castsShadow,
    moving: nodes.moving,
    switching: nodes.switching,
    indexOf(name) {
      checkType("name", name, "string");
      return paths.indexOf(name);
    },
    path(node) {
      checkIndex("node", node, count);
      return paths.path(node);
    },
    find(pattern) {
      checkType("pattern", pattern, "string");
      return paths.find(pattern);
    },
    meshTransform(node) {
      checkIndex("node", node, count);
      const index = nodes.meshTransformIndices[node];
      return index < 0 ? undefined : nodes.meshTransforms.slice(index * 16, index * 16 + 16);
    },
    materials(node) {
      checkIndex("node", node, count);
      return nodes.materials.slice(node > 0 ? nodes.materialEnds[node - 1] : 0, nodes.materialEnds[node]);
    },
    attributes: (node) => readAttributes(node),
  };
}

/** A node by its index, its name or its path. */
export function findNode(nodes: Nodes, node: NodeReference): number {
  const index = typeof node === "string" ? nodes.indexOf(node) : node;
  if (typeof node === "string" && index < 0) {
    const several = nodes.find(node).slice(0, 2).map(nodes.path).map(show);
    const advice = several.length > 0 ? `; give one node's path, such as ${several.join(" or ")}` : "";
    throw new RangeError(`no node is named ${show(node)}${advice}`);
  }
  checkIndex("node", index, nodes.count);
  return index;
}
