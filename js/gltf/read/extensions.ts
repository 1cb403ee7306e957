// Which extensions are read, and VRM's table of bones.
import type { GLTF } from "@gltf-transform/core";
import { RigreelError, type Warning } from "rigreel";
import { invalid, Omissions, quote } from "./errors.js";

const READ = [
  "EXT_mesh_gpu_instancing",
  "EXT_meshopt_compression",
  "KHR_animation_pointer",
  "KHR_lights_punctual",
  "KHR_materials_emissive_strength",
  "KHR_materials_pbrSpecularGlossiness",
  "KHR_materials_unlit",
  "KHR_mesh_quantization",
  "KHR_node_visibility",
  "KHR_texture_transform",
];

const DRACO = "KHR_draco_mesh_compression";
/** Each names another image for a texture. The core's own image is preferred, since every host can decode it. */
const IMAGE_FORMATS = ["EXT_texture_webp", "EXT_texture_avif", "KHR_texture_basisu"];
/** These lose nothing that a scene could hold. A file that only offers Draco has plain data too. */
const OTHERS = [...IMAGE_FORMATS, DRACO, "KHR_xmp_json_ld", "VRMC_vrm_animation"];
const VRM = ["VRM", "VRMC_vrm"];

export function warnOfExtensions(names: string[]): Warning[] {
  const omissions = new Omissions();
  for (const name of names) {
    if (VRM.includes(name)) omissions.add("only the humanoid table is read, and no expressions or gaze, of", name);
    else if (!OTHERS.includes(name) && !READ.includes(name)) omissions.add("these extensions are not applied", name);
  }
  return omissions.warnings("GLTF_FEATURE_IGNORED");
}

function refuseRequired(name: string): void {
  if (name === DRACO) {
    const advice =
      'run "npx @gltf-transform/cli meshopt IN OUT", or read it with a Draco decoder and call fromDocument()';
    throw new RigreelError("GLTF_UNSUPPORTED", `the glTF file is compressed with Draco: ${advice}`);
  }
  // Without a material's extension a surface only looks plainer.
  if (warnOfExtensions([name]).length === 0 || VRM.includes(name) || name.startsWith("KHR_materials_")) return;
  throw new RigreelError(
    "GLTF_UNSUPPORTED",
    `the glTF file needs the extension ${quote(name)}: export it again without that`,
  );
}

/** Gives each texture the `source` that is to be read. */
export function chooseImages(json: GLTF.IGLTF): void {
  for (const texture of json.textures ?? []) {
    const others = IMAGE_FORMATS.map((name) => (texture.extensions?.[name] as GLTF.ITexture | undefined)?.source);
    const source = texture.source ?? others.find((image) => image !== undefined);
    if (source !== undefined) texture.source = source;
  }
}

/** Refuses a file that cannot be read without some extension, and leaves one name for each of the others. */
export function chooseExtensions(json: GLTF.IGLTF): void {
  // The ratified extension is the earlier one with more modes, all of which the decoder knows.
  const renamed = (name: string) => (name === "KHR_meshopt_compression" ? "EXT_meshopt_compression" : name);
  const required = (json.extensionsRequired ?? []).map(renamed);
  const used = new Set([...(json.extensionsUsed ?? []).map(renamed), ...required]);
  for (const name of required) refuseRequired(name);
  for (const { extensions } of json.bufferViews ?? []) {
    if (extensions?.KHR_meshopt_compression) extensions.EXT_meshopt_compression = extensions.KHR_meshopt_compression;
    if (extensions?.EXT_meshopt_compression) used.add("EXT_meshopt_compression");
  }
  // Some exporters do not say that Draco is required, though their accessors hold nothing else.
  for (const { extensions, attributes } of (json.meshes ?? []).flatMap(({ primitives }) => primitives ?? [])) {
    if (extensions?.[DRACO] && json.accessors?.[attributes.POSITION]?.bufferView === undefined) refuseRequired(DRACO);
  }
  chooseImages(json);
  json.extensionsUsed = [...used];
}

interface HumanoidExtension {
  humanoid?: { humanBones?: Record<string, { node?: number }> | { bone: string; node?: number }[] };
}

/** VRM 0.x names each of the thumb's first two joints as VRM 1.0 does the next. */
function renameThumb(bone: string): string {
  return bone.replace(/ThumbProximal$/, "ThumbMetacarpal").replace(/ThumbIntermediate$/, "ThumbProximal");
}

/** The node for each of VRM 1.0's bone names. */
export function readHumanoid({ extensions = {}, nodes = [] }: GLTF.IGLTF): Record<string, number> {
  const extension = (extensions.VRMC_vrm ?? extensions.VRMC_vrm_animation ?? extensions.VRM) as
    | HumanoidExtension
    | undefined;
  const bones = extension?.humanoid?.humanBones ?? {};
  const pairs = Array.isArray(bones)
    ? bones.map(({ bone, node }) => [renameThumb(bone), node] as const)
    : Object.entries(bones).map(([bone, item]) => [bone, item?.node] as const);
  const present = pairs.filter((pair): pair is readonly [string, number] => pair[1] !== undefined && pair[1] !== -1);
  for (const [bone, node] of present) {
    if (typeof node !== "number" || !nodes[node])
      throw invalid(`the humanoid bone ${quote(bone)} must refer to one of its ${nodes.length} nodes`);
  }
  return Object.fromEntries(present);
}
