// A glTF-Transform document as a description for createScene().
import type { Document, Node, Root } from "@gltf-transform/core";
import type { LoadOptions, SceneDescription, Warning } from "rigreel";
import { describeAnimation, type Pointers } from "./animations.js";
import type { Budget } from "./budget.js";
import { Omissions } from "./errors.js";
import { warnOfExtensions } from "./extensions.js";
import { Materials } from "./materials.js";
import { NodeList } from "./nodes.js";

/** What a file says, and glTF-Transform's document does not keep. */
export interface FileExtras {
  generator: string | undefined;
  warnings: Warning[];
  humanoid: Record<string, number>;
  pointers: Pointers;
}

function weighedNodes(root: Root, nodes: Map<Node, number>, pointers: Pointers): Set<number> {
  const channels = root.listAnimations().flatMap((animation) => animation.listChannels());
  const direct = channels
    .filter((channel) => channel.getTargetPath() === "weights")
    .map((channel) => nodes.get(channel.getTargetNode() as Node) ?? -1);
  const pointed = pointers.flat().map((pointer) => Number(/^\/nodes\/(\d+)\/weights$/.exec(pointer ?? "")?.[1] ?? -1));
  return new Set([...direct, ...pointed]);
}

export function describeDocument(
  document: Document,
  budget: Budget,
  { motionOnly }: LoadOptions,
  extras?: FileExtras,
): SceneDescription {
  const root = document.getRoot();
  const { pointers = [], humanoid } = extras ?? {};
  const [omissions, missing] = [new Omissions(), new Omissions()];
  const list = new NodeList(root, budget, pointers);
  const { targets } = list;
  if (!motionOnly) list.addMeshes(weighedNodes(root, targets.nodes, pointers));
  const looks = new Materials(motionOnly ? new Omissions() : omissions);
  const materials = targets.materials.map((material, index) => looks.describe(material, targets.sliding.has(index)));
  for (const { bytes, path, name } of motionOnly ? [] : looks.textures)
    if (!bytes) missing.add("these images were not supplied", path || name || "");
  const shown = root.getDefaultScene() ?? root.listScenes()[0];
  for (const scene of root.listScenes())
    if (scene !== shown)
      omissions.add("the nodes that are only in these other scenes are marked deleted", scene.getName());
  const clips = root.listAnimations().map((animation, index) =>
    describeAnimation(animation, animation.getName() || `animation_${index}`, pointers[index] ?? [], {
      targets,
      budget,
      omissions,
    }),
  );
  const ofExtensions =
    extras?.warnings ?? warnOfExtensions(root.listExtensionsUsed().map(({ extensionName }) => extensionName));
  return {
    format: "gltf",
    file: { exporter: extras ? extras.generator : root.getAsset().generator, version: "2.0" },
    conventions: { lightUnit: "photometric", alphaMode: "opaque" },
    nodes: list.nodes,
    meshes: list.meshes,
    lights: list.lights,
    cameras: list.cameras,
    textures: motionOnly ? looks.textures.map((texture) => ({ ...texture, bytes: undefined })) : looks.textures,
    materials,
    clips,
    humanoid,
    warnings: [
      ...ofExtensions,
      ...omissions.warnings("GLTF_FEATURE_IGNORED"),
      ...missing.warnings("GLTF_RESOURCE_MISSING"),
    ],
  };
}
