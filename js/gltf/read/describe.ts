// A file as a description for createScene().
import type { LoadOptions, SceneDescription } from "rigreel";
import { describeAnimation, listPointers } from "./animations.js";
import { Omissions } from "./errors.js";
import { readHumanoid, warnOfExtensions } from "./extensions.js";
import { type GltfFile, nameOf } from "./file.js";
import { Materials } from "./materials.js";
import { NodeList } from "./nodes.js";

/** A material has this many times as many fields as a node or a track. */
const ITEMS_PER_MATERIAL = 3;

export function describeFile(parts: Omit<GltfFile, "omissions">, { motionOnly }: LoadOptions): SceneDescription {
  const [omissions, missing] = [new Omissions(), new Omissions()];
  const file = { ...parts, omissions };
  const { json, budget } = file;
  const { materials = [], animations = [], scenes = [], scene: shown = 0 } = json;
  budget.describe(ITEMS_PER_MATERIAL * materials.length + animations.length);
  const pointers = animations.map(listPointers);
  const list = new NodeList(file, new Set(pointers.flat()));
  const { targets } = list;
  if (!motionOnly) list.addMeshes();
  const looks = new Materials(file, motionOnly ? new Omissions() : omissions);
  const described = materials.map((material, index) => looks.describe(material, targets.sliding.has(index)));
  for (const { bytes, path, name } of motionOnly ? [] : looks.textures)
    if (!bytes) missing.add("these images were not supplied", path || name || "");
  for (const [index, scene] of scenes.entries())
    if (index !== shown)
      omissions.add("the nodes that are only in these other scenes are marked deleted", nameOf(scene));
  const clips = animations.map((animation, index) =>
    describeAnimation(file, animation, nameOf(animation) || `animation_${index}`, pointers[index], targets),
  );
  return {
    format: "gltf",
    file: { exporter: json.asset.generator, version: "2.0" },
    conventions: { lightUnit: "photometric", alphaMode: "opaque" },
    nodes: list.nodes,
    meshes: list.meshes,
    lights: list.lights,
    cameras: list.cameras,
    textures: motionOnly ? looks.textures.map((texture) => ({ ...texture, bytes: undefined })) : looks.textures,
    materials: described,
    clips,
    humanoid: readHumanoid(json),
    warnings: [
      ...warnOfExtensions(json.extensionsUsed ?? []),
      ...omissions.warnings("GLTF_FEATURE_IGNORED"),
      ...missing.warnings("GLTF_RESOURCE_MISSING"),
    ],
  };
}
