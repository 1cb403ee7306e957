// Which images a material shows, packed as glTF wants them, and what its alpha does.
import type { Texture } from "@gltf-transform/core";
import type { Texture as FileTexture, Material, Mesh, Scene } from "rigreel";
import type { Images } from "../images/images.js";
import { LUMINOUS, MAP_FIELDS, type MapField } from "./factors.js";

export type Slot = "baseColor" | "metallicRoughness" | "normal" | "emissive";

export interface PackedMap {
  readonly texture: Texture | null;
  /** The first places the texture. Any other was packed into it. */
  readonly sources: readonly FileTexture[];
}

export interface Surface {
  readonly mesh: Mesh;
  readonly structure: readonly number[];
  readonly isLit: boolean;
  readonly alphaMode: Material["alphaMode"];
  /** Whether its opacity is ever below 1, and whether it is ever metal. */
  readonly fades: boolean;
  readonly isMetal: boolean;
  readonly hasVertexAlpha: boolean;
}

export interface Maps {
  readonly slots: Partial<Record<Slot, PackedMap>>;
  /** The maps that the material names and cannot show. */
  readonly lacking: ReadonlySet<MapField>;
  readonly alphaMode: "OPAQUE" | "MASK" | "BLEND";
  readonly usesVertexAlpha: boolean;
}

type Sources = Partial<Record<MapField, FileTexture>>;

const STREAM_PLACEMENT = { wrapU: "repeat", wrapV: "repeat", uvSet: "", uvTransform: undefined } as const;
const RGB = [0, 1, 2] as const;

async function findSources(scene: Scene, images: Images | undefined, { mesh, structure, isLit }: Surface) {
  const sources: Sources = {};
  const lacking = new Set<MapField>();
  for (const [i, field] of MAP_FIELDS.slice(0, isLit ? undefined : 3).entries()) {
    const stream = field === "streamTexture" ? scene.streamTextures[structure[i]] : undefined;
    const source =
      field === "streamTexture" ? stream?.bytes && { ...stream, ...STREAM_PLACEMENT } : scene.textures[structure[i]];
    if (!source) continue;
    if (mesh.uvs.length > 0 && (await images?.isUsable(source))) sources[field] = source;
    else lacking.add(field);
  }
  sources.texture = sources.streamTexture ?? sources.texture;
  // A luminous surface glows with its own image.
  if (isLit && structure[LUMINOUS] && !lacking.has("emissiveTexture")) sources.emissiveTexture ??= sources.texture;
  return { sources, lacking };
}

/** The rules of the core's AlphaMode. glTF always multiplies every alpha in, so one that is not meant is left out. */
async function packBaseColor(
  images: Images | undefined,
  { texture: color, opacityTexture }: Sources,
  surface: Surface,
) {
  const { alphaMode, fades, hasVertexAlpha } = surface;
  const isAuto = alphaMode === "auto";
  const imageAlpha = async () => (color && images ? (await images.alphaOf(color)).kind : "opaque");
  let opacity = alphaMode === "opaque" ? undefined : opacityTexture;
  const maskAlpha = opacity && (await images?.alphaOf(opacity));
  const isOwnMask = maskAlpha?.isPresent && opacity?.bytes === color?.bytes;
  if (maskAlpha?.isPresent && maskAlpha.kind === "opaque") opacity = undefined;

  const usesVertexAlpha = hasVertexAlpha && alphaMode !== "opaque" && (!isAuto || fades || opacity !== undefined);
  const blends = fades || usesVertexAlpha || opacity !== undefined;
  const isCutOut = isAuto && !opacity && (await imageAlpha()) === "cut-out";
  let mode: Maps["alphaMode"] = blends ? "BLEND" : isCutOut ? "MASK" : "OPAQUE";
  if (alphaMode === "opaque" || alphaMode === "mask") mode = alphaMode === "mask" ? "MASK" : "OPAQUE";
  else if (alphaMode === "blend" && !blends && (await imageAlpha()) !== "opaque") mode = "BLEND";

  const sources = [color, isOwnMask ? undefined : opacity].filter((source) => source !== undefined);
  const channels = RGB.map((channel) => color && { picture: color, channel });
  const hasStrayAlpha = isAuto && blends && !isOwnMask && (await imageAlpha()) === "graded";
  let texture: Texture | null | undefined;
  if (opacity && !isOwnMask) texture = await images?.packed([...channels, { picture: opacity, channel: "opacity" }]);
  else if (color) texture = await (hasStrayAlpha ? images?.packed(channels) : images?.whole(color));
  return { map: texture ? { texture, sources } : undefined, alphaMode: mode, usesVertexAlpha };
}

/** Roughness goes in green and metalness in blue, which is where a scene's maps have them too. */
async function packFinish(
  images: Images,
  { roughnessTexture: rough, metalnessTexture: metal }: Sources,
  isMetal: boolean,
) {
  const sources = [rough, metal].filter((source) => source !== undefined);
  if (rough && (metal ? metal.bytes === rough.bytes : !isMetal)) return { texture: await images.whole(rough), sources };
  const channels = [
    undefined,
    rough && ({ picture: rough, channel: 1 } as const),
    metal && ({ picture: metal, channel: 2 } as const),
  ];
  return sources.length > 0 ? { texture: await images.packed(channels), sources } : undefined;
}

/** Without `images` the material has no maps. */
export async function packMaps(scene: Scene, images: Images | undefined, surface: Surface): Promise<Maps> {
  const { sources, lacking } = await findSources(scene, images, surface);
  const { map, alphaMode, usesVertexAlpha } = await packBaseColor(images, sources, surface);
  const slots: Maps["slots"] = { baseColor: map };
  const { normalTexture: normal, emissiveTexture: emissive } = sources;
  if (images)
    slots.metallicRoughness = await packFinish(images, sources, surface.isMetal && !lacking.has("metalnessTexture"));
  if (images && emissive) slots.emissive = { texture: await images.whole(emissive), sources: [emissive] };
  if (images && normal) {
    // In glTF green points up the image, unless tangents say otherwise.
    const turnsGreen = scene.conventions.normalMapGreen === "down" && !surface.mesh.tangents;
    const turned = RGB.map((channel) => ({ picture: normal, channel, inverted: channel === 1 }));
    slots.normal = { texture: await (turnsGreen ? images.packed(turned) : images.whole(normal)), sources: [normal] };
  }
  return { slots, lacking, alphaMode, usesVertexAlpha };
}
