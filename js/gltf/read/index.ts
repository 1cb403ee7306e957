// glTF into a scene: glTF-Transform reads the file, and createScene() takes what it holds.
import { type Document, Logger, WebIO } from "@gltf-transform/core";
import { MeshoptDecoder } from "meshoptimizer/decoder";
import { createScene, type LoadOptions, RigreelError, type Scene, type SceneDescription, type Source } from "rigreel";
import { Budget } from "./budget.js";
import { checkStructure } from "./check.js";
import { readContainer, readResources } from "./container.js";
import { describeDocument, type FileExtras } from "./describe.js";
import { invalid } from "./errors.js";
import { chooseExtensions, EXTENSIONS, readHumanoid, readPointers } from "./extensions.js";

/** The share of the time before createScene() begins. */
const READING_SHARE = 0.7;

/** What is wrong in a file shows as any kind of error, in glTF-Transform and in the walk over its document. */
async function blamingFile<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (cause) {
    if (cause instanceof RigreelError) throw cause;
    if (cause instanceof RangeError && /allocation failed/i.test(cause.message)) {
      throw new RigreelError("OUT_OF_MEMORY", "there is not enough memory", { cause });
    }
    throw invalid(cause instanceof Error ? cause.message : String(cause), cause);
  }
}

/** By the core's own rules, so that a wrong option is never blamed on the file. */
async function checkOptions(options: LoadOptions): Promise<void> {
  const reports = typeof options?.onProgress === "function";
  try {
    (await createScene({}, reports ? { ...options, onProgress: () => {} } : options)).dispose();
  } catch (error) {
    // A limit can be too low for an empty description, and is then reported of the file.
    if (!(error instanceof RigreelError && error.code === "LIMIT_EXCEEDED")) throw error;
  }
}

async function build(description: SceneDescription, budget: Budget, options: LoadOptions): Promise<Scene> {
  const onProgress = (fraction: number) => options.onProgress?.(READING_SHARE + (1 - READING_SHARE) * fraction);
  try {
    return await createScene(description, { ...options, onProgress, limits: budget.left() });
  } catch (error) {
    if (error instanceof RigreelError && error.message.includes('"memoryBytes"')) throw budget.exceeded("memoryBytes");
    const [, problem] = (error instanceof Error && /^description\.(.*)/s.exec(error.message)) || [];
    throw problem && !(error instanceof RigreelError) ? invalid(`as a scene, its ${problem}`, error) : error;
  }
}

/**
 * Reads a .glb, .gltf or .vrm file. Buffers and images in other files come only from `resolveResource`, which is given
 * each URI with its percent escapes decoded. A file that cannot be read rejects with a RigreelError.
 */
export async function loadGltf(source: Source, options: LoadOptions = {}): Promise<Scene> {
  await checkOptions(options);
  options.onProgress?.(0);
  const budget = new Budget(options.limits);
  const { json, binary } = await readContainer(source, budget);
  const extras: FileExtras = await blamingFile(() => {
    const warnings = chooseExtensions(json);
    checkStructure(json, budget);
    return { warnings, generator: json.asset.generator, humanoid: readHumanoid(json), pointers: readPointers(json) };
  });
  const { resources, imagePaths } = await readResources(json, binary, budget, options);
  if (json.extensionsUsed?.includes("EXT_meshopt_compression")) await MeshoptDecoder.ready;
  // readJSON() fetches nothing.
  const io = new WebIO().setLogger(new Logger(Logger.Verbosity.SILENT)).registerExtensions(EXTENSIONS);
  io.registerDependencies({ "meshopt.decoder": MeshoptDecoder });
  const description = await blamingFile(async () => {
    // glTF-Transform would give a camera with no far plane its own default.
    for (const { perspective } of json.cameras ?? []) if (perspective) perspective.zfar ??= Infinity;
    const document = await io.readJSON({ json, resources });
    for (const [index, texture] of document.getRoot().listTextures().entries()) texture.setURI(imagePaths[index]);
    return describeDocument(document, budget, options, extras);
  });
  return build(description, budget, options);
}

/** A scene from a glTF-Transform document, which is not changed. */
export async function fromDocument(document: Document, options: LoadOptions = {}): Promise<Scene> {
  if (typeof document?.getRoot !== "function") throw new TypeError("document must be a glTF-Transform Document");
  await checkOptions(options);
  options.onProgress?.(0);
  const budget = new Budget(options.limits);
  return build(await blamingFile(() => describeDocument(document, budget, options)), budget, options);
}
