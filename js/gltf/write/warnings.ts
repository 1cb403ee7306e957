// What a conversion could not carry over. Each warning names the objects that it concerns.

const MESSAGES = {
  GLTF_SHEAR_DROPPED: "glTF cannot hold the shear of these nodes, so they and what they carry may stray",
  GLTF_DUAL_QUATERNION_SKIN: "glTF has no dual-quaternion skins, so these nodes' meshes are skinned linearly",
  GLTF_LABEL_DROPPED: "glTF has no text, so the labels of these nodes are kept only in their extras",
  GLTF_RELIEF_DROPPED: "glTF has no relief mapping, so these materials keep only their normal maps",
  GLTF_BILLBOARD_FIXED: "glTF has no billboards, so these nodes do not turn to the camera",
  GLTF_HIDDEN_SKIN: "The skinned meshes of these nodes are never shown, so they are kept outside the glTF scene",
  GLTF_IMAGE_DROPPED: "These images are left out",
  GLTF_MATERIAL_APPROXIMATED: "glTF cannot place the maps of these materials exactly",
  GLTF_LIGHT_APPROXIMATED: "glTF's lights fade with the square of the distance and none is ambient, unlike these",
  GLTF_SETTING_DROPPED:
    "glTF has no layers, saved views, buttons, ambient light or default floor, so these are left out",
  GLTF_ANIMATION_DROPPED: "These changes over time are left out",
  GLTF_VALUE_REPAIRED: "glTF allows no number that is not finite, so such numbers were replaced in these",
  GLTF_TOLERANCE_EXCEEDED: "32-bit numbers and times are too coarse to keep these within the tolerance",
} as const;

const MOST_NAMES = 10;

/** See docs/gltf.md. */
export type GltfWarningCode = keyof typeof MESSAGES;

export interface GltfWarning {
  readonly code: GltfWarningCode;
  readonly message: string;
  /** The name of every object that it concerns. The message has the first few. */
  readonly names: readonly string[];
}

export class Warnings {
  readonly #entries = new Map<GltfWarningCode, Map<string, string>>();

  add(code: GltfWarningCode, name: string, detail?: string): void {
    const entries = this.#entries.get(code) ?? new Map<string, string>();
    entries.set(JSON.stringify(name) + (detail ? ` (${detail})` : ""), name);
    this.#entries.set(code, entries);
  }

  list(): GltfWarning[] {
    return Array.from(this.#entries, ([code, entries]) => {
      const shown = [...entries.keys()].slice(0, MOST_NAMES).join(", ");
      const more = entries.size > MOST_NAMES ? ` and ${entries.size - MOST_NAMES} more` : "";
      return { code, message: `${MESSAGES[code]}: ${shown}${more}`, names: [...new Set(entries.values())] };
    });
  }
}
