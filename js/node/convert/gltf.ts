// Writes a conversion as .glb, .gltf or .vrm.
import { dirname, join, parse } from "node:path";
import { addClips, toGLB, unpackGLB } from "rigreel/gltf";
import { type Destination, destinationFor, writeWhole } from "../batch/files.js";
import { isGltf, type SceneFile } from "../open.js";
import { labelClips } from "../selection.js";
import { editsClips } from "./clips.js";
import { extensionsOf, type GltfJson, listLosses, listOf, readJson } from "./losses.js";
import type { Conversion } from "./produce.js";

const OPTIONAL_EXTENSIONS = ["KHR_animation_pointer", "KHR_node_visibility"];

/** The flag that asks for more than new clips, so that a glTF input has to be written anew. */
function flagThatRewrites(input: GltfJson, { scene, clips, settings }: Conversion): string | undefined {
  if (settings.motionOnly) return "--motion-only";
  if (settings.compress) return "--compress";
  if (!settings.extensions && extensionsOf(input).some((name) => OPTIONAL_EXTENSIONS.includes(name))) {
    return "--no-extensions";
  }
  const hasCubicKeys = listOf(input.animations).some((animation) =>
    JSON.stringify(animation).includes('"CUBICSPLINE"'),
  );
  if (!settings.cubic && hasCubicKeys) return "--no-cubic";
  const keepsOwnClips = labelClips(scene.clips).every(({ label }, i) => label === clips[i]?.label);
  if (settings.clips.length > 0 && settings.onto === undefined && !keepsOwnClips) return "--clip";
  const addsNothing = settings.add.length === 0 && settings.onto === undefined;
  if (addsNothing && editsClips(settings)) return settings.inPlace ? "--in-place" : "a time range";
  if (addsNothing && settings.tolerance !== undefined) return "--tolerance";
  return undefined;
}

async function makeGlb(conversion: Conversion): Promise<Uint8Array> {
  const { job, file, scene, clips, settings } = conversion;
  const { tolerance, motionOnly, compress, extensions, cubic } = settings;
  const { resolveResource } = file;
  const input = isGltf(file.bytes) ? readJson(file.bytes) : undefined;
  const rewriter = input && flagThatRewrites(input, conversion);
  let done = 0;
  const onProgress = (fraction: number): void => {
    job.advance(fraction - done);
    done = fraction;
  };
  const keepsFile = input && !rewriter;
  const { bytes, warnings } = keepsFile
    ? await addClips(file.bytes, scene, {
        clips: clips.filter(({ isAdded }) => isAdded),
        tolerance,
        cubic,
        resolveResource,
        onProgress,
      })
    : await toGLB(scene, { clips, tolerance, motionOnly, compress, extensions, cubic, onProgress });
  job.warn(...warnings);
  if (input && rewriter) {
    const lost = listLosses(input, readJson(bytes), motionOnly);
    const cause = `${rewriter} writes the file anew from what rigreel plays, so it loses`;
    if (lost.length > 0) job.warn(`${cause} ${lost.join("; ")}; and whatever else rigreel does not read`);
    else if (!motionOnly) job.warn(`${cause} whatever rigreel does not read`);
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
  if (settings.format === "vrm" && !extensionsOf(readJson(glb)).some((name) => name === "VRM" || name === "VRMC_vrm")) {
    throw new Error("only a VRM whose clips are added to can be written as .vrm. Write a .glb.");
  }
  return settings.format === "gltf" && job.destination ? writeCompanions(glb, job.destination, file) : glb;
}
