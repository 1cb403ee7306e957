// A VRM avatar's own table of the objects that play each part of its body.
import type { Object3D } from "three";
import type { LoadedGltf } from "./types.js";

type Table<Node> = Record<string, { node: Node } | undefined>;

interface Extensions {
  VRMC_vrm?: { humanoid?: { humanBones?: Table<number> } };
  VRM?: { humanoid?: { humanBones?: { bone: string; node: number }[] } };
}

/** What @pixiv/three-vrm's plugin adds. */
interface PluginVrm {
  humanoid?: { autoUpdateHumanBones: boolean; normalizedHumanBones: Table<Object3D>; rawHumanBones: Table<Object3D> };
}

/** VRM 0 names each joint of a thumb after the next. */
const fromVersion0 = (bone: string) =>
  bone.replace("ThumbProximal", "ThumbMetacarpal").replace("ThumbIntermediate", "ThumbProximal");

/** Empty for any other glTF file. */
export async function vrmBones({ parser, userData }: LoadedGltf): Promise<[bone: string, object: unknown][]> {
  const humanoid = (userData?.vrm as PluginVrm | undefined)?.humanoid;
  if (humanoid) {
    // The plugin copies its normalised bones over the real ones at each update, so those are the ones to animate.
    const table = humanoid.autoUpdateHumanBones ? humanoid.normalizedHumanBones : humanoid.rawHumanBones;
    return Object.entries(table).map(([bone, entry]) => [bone, entry?.node]);
  }
  const { extensions, nodes = [] } = parser.json as { extensions?: Extensions; nodes?: unknown[] };
  const entries = extensions?.VRMC_vrm
    ? Object.entries(extensions.VRMC_vrm.humanoid?.humanBones ?? {}).map(([bone, entry]) => ({
        bone,
        node: entry?.node ?? -1,
      }))
    : (extensions?.VRM?.humanoid?.humanBones ?? []).map(({ bone, node }) => ({ bone: fromVersion0(bone), node }));
  const present = entries.filter(({ node }) => nodes[node] !== undefined);
  return Promise.all(present.map(async ({ bone, node }) => [bone, await parser.getDependency("node", node)]));
}
