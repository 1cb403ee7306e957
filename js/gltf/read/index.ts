// A glTF file into a scene. It is read from its JSON: building glTF-Transform's graph took most of the time of a load.
import { MeshoptDecoder } from "meshoptimizer/decoder";
import type { LoadOptions, Scene, Source } from "rigreel";
import { Accessors } from "./accessors.js";
import { blamingFile, buildScene, startLoad } from "./build.js";
import { checkShapes, checkStructure } from "./check.js";
import { readContainer } from "./container.js";
import { describeFile } from "./describe.js";
import { chooseExtensions } from "./extensions.js";
import { readResources } from "./resources.js";

/**
 * Reads a .glb, .gltf or .vrm file. Buffers and images in other files come only from `resolveResource`, which is given
 * each URI with its percent escapes decoded. A file that cannot be read rejects with a RigreelError.
 */
export async function loadGltf(source: Source, options: LoadOptions = {}): Promise<Scene> {
  const budget = await startLoad(options);
  const { json, binary } = await readContainer(source, budget);
  const findCause = () => checkShapes(json);
  await blamingFile(() => {
    chooseExtensions(json);
    checkStructure(json, budget);
  }, findCause);
  const resources = await readResources(json, binary, budget, options);
  if (json.extensionsUsed?.includes("EXT_meshopt_compression")) await MeshoptDecoder.ready;
  const description = await blamingFile(() => {
    const accessors = new Accessors(json, resources.buffers, budget);
    const images = (json.images ?? []).map(({ bufferView }, index) =>
      bufferView === undefined ? resources.images[index] : { path: "", bytes: accessors.viewBytes(bufferView) },
    );
    return describeFile({ json, accessors, images, budget }, options);
  }, findCause);
  return buildScene(description, budget, options);
}
