import type { Scene } from "./api.js";
import { checkType } from "./checks.js";
import { checkOptions, importFile, unlessAborted, withImporter } from "./import.js";
import type { ImportedMesh } from "./imported.js";
import { createScene } from "./scene.js";
import type { LoadOptions, Source } from "./types.js";
import { wasmModule } from "./wasm-source.js";

/**
 * Reads an FBX file, a RAW3D recording or a Demo3D project. A file that cannot be read rejects with a RigreelError.
 *
 * ```js
 * const scene = await load(await response.arrayBuffer());
 * const pose = scene.createPose().sample(0, 1.25);
 * ```
 */
export async function load(source: Source, options: LoadOptions = {}): Promise<Scene> {
  checkOptions(options);
  const module = await unlessAborted(wasmModule(), options.signal);
  const meshes: ImportedMesh[] = [];
  return importFile(module, source, options, {
    mesh: (mesh) => meshes.push(mesh),
    scene: (scene, block) => createScene(module, scene, meshes, block),
  });
}

/** The names of the entries of a RAW3D or Demo3D archive. */
export async function listEntries(source: Source, options: Pick<LoadOptions, "limits"> = {}): Promise<string[]> {
  return withImporter(await wasmModule(), source, options, (importer) => {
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
  return withImporter(await wasmModule(), source, options, (importer) => {
    const bytes = new TextEncoder().encode(path);
    const address = importer.keep(bytes);
    importer.call((wasm, self) => wasm.importReadEntry(self, address, bytes.length));
    return importer.output()[0]?.[1] as Uint8Array | undefined;
  });
}
