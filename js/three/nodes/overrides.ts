import type { Material } from "three";

/** How the host wants single nodes to look. A material of its own wins over a highlight. */
export class Overrides {
  readonly materials = new Map<number, Material>();
  /** As 0xRRGGBB in sRGB. */
  readonly highlights = new Map<number, number>();

  has(node: number): boolean {
    return this.materials.has(node) || this.highlights.has(node);
  }
}

/** Sets the nodes' entries, or deletes them for null, and gives the nodes for which that is a change. */
export function assign<Value>(entries: Map<number, Value>, nodes: readonly number[], value: Value | null): number[] {
  return nodes.filter((node) => {
    if (value === null) return entries.delete(node);
    const differs = entries.get(node) !== value;
    entries.set(node, value);
    return differs;
  });
}
