// What a glTF input held and its rewritten output does not, found by comparing their JSON.
import { counted, quoteList } from "../terminal.js";

/** Nothing in it is trusted, since the reader checks only the parts that it plays. */
export type GltfJson = Record<string, unknown>;

const GLB_JSON_LENGTH = 12;
const GLB_JSON_START = 20;
/** These say how data is stored, and the data outlives them. */
const STORAGE_EXTENSION = /_(meshopt_compression|draco_mesh_compression|mesh_quantization)$/;
const OF_LOOKS = /^(meshes|materials|textures|images|samplers|skins|cameras)\b/;

/** Of a .glb or .gltf file that has already been loaded or written. */
export function readJson(bytes: Uint8Array): GltfJson {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const isBinary = buffer.toString("latin1", 0, 4) === "glTF";
  const json = isBinary
    ? buffer.subarray(GLB_JSON_START, GLB_JSON_START + buffer.readUInt32LE(GLB_JSON_LENGTH))
    : buffer;
  // Some exporters pad the chunk with zeros in place of spaces.
  return JSON.parse(new TextDecoder().decode(json).replaceAll("\0", ""));
}

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const objectsOf = (value: unknown): GltfJson[] => listOf(value).map((item) => Object(item));

export const extensionsOf = (json: GltfJson): string[] => listOf(json.extensionsUsed).map(String);

const attributesOf = (json: GltfJson): string[] =>
  objectsOf(json.meshes)
    .flatMap(({ primitives }) => objectsOf(primitives))
    .flatMap(({ attributes }) => Object.keys(Object(attributes)));

/** The keys of the extras of the file and of the items of its lists, such as "scenes.author". */
function extrasOf(json: GltfJson): string[] {
  const keysOf = ({ extras }: GltfJson, place: string): string[] => {
    if (typeof extras === "object" && !Array.isArray(extras))
      return Object.keys(extras ?? {}).map((key) => `${place}.${key}`);
    return extras === undefined ? [] : [place];
  };
  const ofItems = Object.entries(json).flatMap(([list, items]) =>
    objectsOf(items).flatMap((item) => keysOf(item, list)),
  );
  return [...keysOf(json, "root"), ...keysOf(Object(json.asset), "asset"), ...ofItems];
}

/** In words, a phrase for each kind of loss. Meshes are no loss where only the motion was asked for. */
export function listLosses(input: GltfJson, output: GltfJson, motionOnly: boolean): string[] {
  const missing = (kind: string, namesOf: (json: GltfJson) => string[]): string[] => {
    const kept = new Set(namesOf(output));
    const lost = [...new Set(namesOf(input))].filter((name) => !kept.has(name));
    return lost.length > 0 ? [`the ${kind} ${quoteList(lost)}`] : [];
  };
  const sceneCount = listOf(input.scenes).length - listOf(output.scenes).length;
  return [
    ...missing("extensions", (json) => extensionsOf(json).filter((name) => !STORAGE_EXTENSION.test(name))),
    ...(sceneCount > 0 ? [counted(sceneCount, "other scene")] : []),
    ...(motionOnly ? [] : missing("vertex attributes", attributesOf)),
    ...missing("extras", (json) => extrasOf(json).filter((key) => !motionOnly || !OF_LOOKS.test(key))),
    ...missing("copyright notice", ({ asset }) => [Object(asset).copyright ?? []].flat().map(String)),
  ];
}
