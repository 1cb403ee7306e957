// Writes a conversion as .glb, .gltf or .vrm.
import { dirname, join, parse } from "node:path";
import { addClips, toGLB, unpackGLB } from "rigreel/gltf";
import { type Destination, destinationFor, writeWhole } from "../batch/files.js";
import { isGltf, type SceneFile } from "../open.js";
import { quoteList } from "../terminal.js";
import { editsClips } from "./clips.js";
import type { ConvertSettings } from "./command.js";
import type { Conversion } from "./produce.js";

const GLB_JSON_LENGTH = 12;
const GLB_JSON_START = 20;

/** Of a .glb or .gltf file that has already been loaded or written. */
function extensionsOf(bytes: Uint8Array): string[] {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const isBinary = buffer.toString("latin1", 0, 4) === "glTF";
  const json = isBinary
    ? buffer.subarray(GLB_JSON_START, GLB_JSON_START + buffer.readUInt32LE(GLB_JSON_LENGTH))
    : buffer;
  const { extensionsUsed } = JSON.parse(new TextDecoder().decode(json));
  return Array.isArray(extensionsUsed) ? extensionsUsed.map(String) : [];
}

/** The flag that asks for more than new clips, so that a glTF input has to be written anew. */
function flagThatRewrites(settings: ConvertSettings): string | undefined {
  if (settings.motionOnly) return "--motion-only";
  if (settings.compress) return "--compress";
  if (settings.clips.length > 0 && settings.onto === undefined) return "--clip";
  const addsNothing = settings.add.length === 0 && settings.onto === undefined;
  if (addsNothing && editsClips(settings)) return settings.inPlace ? "--in-place" : "a time range";
  return undefined;
}

async function makeGlb({ job, file, scene, clips, settings }: Conversion): Promise<Uint8Array> {
  const { tolerance, motionOnly, compress, extensions } = settings;
  const { resolveResource } = file;
  const rewriter = flagThatRewrites(settings);
  let done = 0;
  const onProgress = (fraction: number): void => {
    job.advance(fraction - done);
    done = fraction;
  };
  const keepsFile = isGltf(file.bytes) && rewriter === undefined;
  const { bytes, warnings } = keepsFile
    ? await addClips(file.bytes, scene, { clips: clips.filter(({ isAdded }) => isAdded), tolerance, resolveResource })
    : await toGLB(scene, { clips, tolerance, motionOnly, compress, extensions, onProgress });
  job.warn(...warnings);
  if (isGltf(file.bytes) && !keepsFile && !motionOnly) {
    const kept = extensionsOf(bytes);
    const lost = extensionsOf(file.bytes).filter((name) => !kept.includes(name));
    const also = lost.length > 0 ? `, and the extensions ${quoteList(lost)}` : "";
    job.warn(
      `${rewriter} writes the file anew from what rigreel plays, so it loses whatever rigreel does not read${also}`,
    );
  }
  return bytes;
}

/** Writes the buffers and images of a .gltf first, so that an output that exists is whole. Gives the .gltf itself. */
async function writeCompanions(
  glb: Uint8Array,
  { path, partial }: Destination,
  { resourcePaths }: SceneFile,
): Promise<Uint8Array> {
  const { name } = parse(path);
  const files = unpackGLB(glb, name);
  const json = files.get(`${name}.gltf`) as Uint8Array;
  files.delete(`${name}.gltf`);
  const companions = [...files].map(([each, bytes]) => ({
    bytes,
    destination: destinationFor(join(dirname(path), each)),
  }));
  const clash = companions.find(({ destination }) => resourcePaths.has(destination.path));
  if (clash) throw new Error(`${clash.destination.path} is a part of the input, and is never overwritten`);
  // Under the output's own hidden name, which an interrupt knows to remove.
  for (const { destination, bytes } of companions) await writeWhole({ ...destination, partial }, [bytes]);
  return json;
}

export async function writeGltf(conversion: Conversion): Promise<Uint8Array> {
  const { job, file, settings } = conversion;
  const glb = await makeGlb(conversion);
  if (settings.format === "vrm" && !extensionsOf(glb).some((name) => name === "VRM" || name === "VRMC_vrm")) {
    throw new Error("only a VRM whose clips are added to can be written as .vrm. Write a .glb.");
  }
  return settings.format === "gltf" && job.destination ? writeCompanions(glb, job.destination, file) : glb;
}
