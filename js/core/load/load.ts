import type { Scene } from "../api.js";
import { checkType } from "../checks.js";
import { EncodedDescription } from "../description/encode.js";
import type { SceneDescription } from "../description/types.js";
import { assembleScene } from "../scene.js";
import type { LoadOptions, Source, Warning } from "../types.js";
import { wasmModule } from "../wasm-source.js";
import { checkOptions, importDescription, importFile, type Receiver, unlessAborted, withFile } from "./import.js";
import type { ImportedMesh } from "./imported.js";

function sceneReceiver(module: WebAssembly.Module, earlierWarnings: readonly Warning[] = []): Receiver<Scene> {
  const meshes: ImportedMesh[] = [];
  return {
    mesh: (mesh) => meshes.push(mesh),
    scene: (scene, block) =>
      assembleScene(module, { ...scene, warnings: [...earlierWarnings, ...scene.warnings] }, meshes, block),
  };
}

/**
 * Reads an FBX or BVH file, a RAW3D recording or a Demo3D project; also gzipped, or a ZIP with one FBX file and its images.
 * A file that cannot be read rejects with a RigreelError.
 *
 * ```js
 * const scene = await load(await response.arrayBuffer());
 * const pose = scene.createPose().sample(0, 1.25);
 * ```
 */
export async function load(source: Source, options: LoadOptions = {}): Promise<Scene> {
  checkOptions(options);
  const module = await unlessAborted(wasmModule(), options.signal);
  return importFile(module, source, options, sceneReceiver(module));
}

function copyWarnings(warnings: readonly Warning[]): Warning[] {
  if (!Array.isArray(warnings)) throw new TypeError("description.warnings must be an array");
  return Array.from(warnings, (warning, index) => {
    for (const field of ["code", "message"])
      checkType(`description.warnings[${index}].${field}`, warning?.[field], "string");
    return { code: warning.code, message: warning.message };
  });
}

/**
 * Makes a scene from plain arrays, with the same checks and limits as a file. A wrong description rejects with a
 * TypeError or RangeError that names the field. The arrays are copied, but must not change until the promise settles.
 *
 * ```js
 * const tracks = [{ node: 0, property: "translation", times: [0, 1], values: [0, 0, 0, 0, 2, 0] }];
 * const scene = await createScene({ nodes: [{ name: "Lift" }], clips: [{ name: "Rise", tracks }] });
 * ```
 */
export async function createScene(description: SceneDescription, options: LoadOptions = {}): Promise<Scene> {
  checkType("description", description, "object");
  checkOptions(options);
  const warnings = copyWarnings(description.warnings ?? []);
  const encoded = new EncodedDescription(description);
  const module = await unlessAborted(wasmModule(), options.signal);
  return importDescription(module, encoded, options, sceneReceiver(module, warnings));
}

/** The names of the entries of a RAW3D or Demo3D archive. */
export async function listEntries(source: Source, options: Pick<LoadOptions, "limits"> = {}): Promise<string[]> {
  return withFile(await wasmModule(), source, options, (importer) => {
    importer.call((wasm, self) => wasm.importListEntries(self));
    return importer.output().map(([, name]) => name as string);
  });
}

/**
 * One entry of a RAW3D or Demo3D archive, such as "Model.xml", or undefined if there is none. Either slash and any
 * ASCII case will do. A scene keeps no copy of its file, so this takes the file again.
 */
export async function readEntry(
  source: Source,
  path: string,
  options: Pick<LoadOptions, "limits"> = {},
): Promise<Uint8Array | undefined> {
  checkType("path", path, "string");
  return withFile(await wasmModule(), source, options, (importer) => {
    const bytes = new TextEncoder().encode(path);
    const address = importer.keep(bytes);
    importer.call((wasm, self) => wasm.importReadEntry(self, address, bytes.length));
    return importer.output()[0]?.[1] as Uint8Array | undefined;
  });
}
