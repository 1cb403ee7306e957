import type { MaskWeights } from "../api.js";
import { checkBetween, checkType } from "../checks.js";
import type { Model } from "../model.js";
import { findNode } from "../nodes.js";

export function createMask({ nodes, restParents }: Model, weights: MaskWeights): Float32Array {
  const named = typeof weights === "string" || typeof weights === "number" ? [[weights, 1] as const] : undefined;
  if (!named) checkType("weights", weights, "object");
  const mask = new Float32Array(nodes.count).fill(Number.NaN);
  for (const [node, weight] of named ?? Object.entries(weights)) {
    checkBetween(`the weight of ${node}`, weight, 0, 1);
    mask[findNode(nodes, node)] = weight;
  }
  for (let node = 0; node < nodes.count; node++)
    if (Number.isNaN(mask[node])) mask[node] = mask[restParents[node]] ?? 0;
  return mask;
}
