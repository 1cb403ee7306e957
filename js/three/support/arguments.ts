// Checks the host's arguments, and turns names into indices. Each error names the argument.
import type { Pose, Scene, Vec3 } from "rigreel";
import { Color, type ColorRepresentation, type Material } from "three";
import { show } from "../../common/checks.js";

/** An index or a name. */
export type Reference = number | string;

export function indexIn(items: readonly { name: string }[], reference: Reference, what: string): number {
  if (typeof reference !== "number" && typeof reference !== "string") {
    throw new TypeError(`${what} must be an index or a name, got ${typeof reference}`);
  }
  const index = typeof reference === "string" ? items.findIndex(({ name }) => name === reference) : reference;
  if (items[index] === undefined) throw new RangeError(`the scene has no ${what} ${JSON.stringify(reference)}`);
  return index;
}

export function nodeIndices(scene: Scene, references: Reference | Iterable<Reference>): number[] {
  const isList = typeof references === "object" && references !== null && Symbol.iterator in references;
  return Array.from(isList ? references : [references], (reference) => scene.findNode(reference));
}

export function checkMaterial(material: Material | null): void {
  if (material !== null && !material?.isMaterial) throw new TypeError("material must be a Three.js material or null");
}

const position: Vec3 = [0, 0, 0];

/** A disposed pose's arrays may be another scene's by now, and only its methods say so. This is the cheapest. */
export function checkPose(method: string, pose: Pose): void {
  try {
    if (pose.scene.nodes.count > 0) pose.worldPosition(0, position);
  } catch (cause) {
    throw new Error(`${method}() cannot draw a pose that has been disposed, or whose scene has`, { cause });
  }
}

const color = new Color();

/** The result is valid until the next call. */
export function toColor(value: ColorRepresentation): Color {
  if (typeof value === "string" || Number.isFinite(value) || (value as Color)?.isColor) {
    // Three.js only warns of a name that it does not know, and leaves the colour as it was.
    color.r = Number.NaN;
    color.set(value);
    if (Number.isFinite(color.r + color.g + color.b)) return color;
  }
  throw new TypeError(`color must be a Three.js Color, a number or a CSS colour, got ${show(value)}`);
}
