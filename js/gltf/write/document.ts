// A scene as a glTF-Transform document, and as a GLB.
import { type Document, Format, type GLTF, Logger, WebIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS, EXTMeshoptCompression } from "@gltf-transform/extensions";
import type { Scene } from "rigreel";
import { Fitter } from "../../fit/fitter.js";
import { AnimationWriter } from "./animation.js";
import { KHRAnimationPointer } from "./animation-pointer.js";
import { addChannelsToDocument, addChannelsToFile } from "./channels.js";
import { Drawings } from "./drawings.js";
import { Parts, packGLB } from "./file/container.js";
import { Hierarchy } from "./hierarchy.js";
import { warnOfSettings, warnOfUserProperties } from "./left-out.js";
import { addVerticesToDocument, addVerticesToFile } from "./meshes/vertex-data.js";
import { fitClips } from "./motion.js";
import { Optics } from "./optics.js";
import { chooseClips, type GltfOptions } from "./options.js";
import { Output } from "./output.js";
import { Progress } from "./progress.js";
import { KEY_SHARE, VERTEX_SHARE } from "./quantize.js";
import type { GltfWarning } from "./warnings.js";

/** How far along each stage ends, roughly as in a large recording. */
const [FITTED, DRAWN] = [0.5, 0.8];

async function loadEncoder() {
  const { MeshoptEncoder } = await import("meshoptimizer/encoder");
  await MeshoptEncoder.ready;
  return MeshoptEncoder;
}

function completeDocument(output: Output): void {
  addChannelsToDocument(output);
  addVerticesToDocument(output);
}

async function build(scene: Scene, options: GltfOptions): Promise<Output> {
  const chosen = chooseClips(scene, options, "all");
  const { motionOnly = false, compress = false, extensions = true, cubic = true, from, to, tolerance } = options;
  const progress = new Progress(options);
  await progress.report(0);
  const encoder = compress ? await loadEncoder() : undefined;
  const output = new Output();
  const reserve = compress ? KEY_SHARE + VERTEX_SHARE : 0;
  const clips = chosen.map(({ clip }) => clip);
  const fitter = new Fitter(scene, clips, { from, to, tolerance, cubic, helpers: true, reserve });
  const fitted = await fitClips(output, scene, fitter, chosen, progress, [0, FITTED]);

  const [rest, pose] = [scene.createPose(), scene.createPose()];
  try {
    const hierarchy = new Hierarchy(output, rest, fitter.rig);
    if (!motionOnly) warnOfSettings(output.warnings, rest);
    for (const timeline of fitter.timelines) warnOfUserProperties(output.warnings, scene, timeline);
    const drawings = motionOnly ? undefined : new Drawings(output, { rest, pose }, fitter, hierarchy, options, encoder);
    const drawers = [...new Set(fitter.drawings.map(([node]) => node))];
    for (const [done, node] of drawers.entries()) {
      await drawings?.add(node);
      if (progress.isDue) await progress.report(FITTED + ((DRAWN - FITTED) * done) / drawers.length);
    }
    const optics = motionOnly ? undefined : new Optics(output, rest, hierarchy, extensions);
    for (const [index, { name }] of chosen.entries()) {
      const writer = new AnimationWriter(output, fitter.timelines[index], name, compress);
      writer.addMotion(fitted[index], {
        nodesOf: (link) => hierarchy.nodesOf(link),
        drawersOf: (mesh) => drawings?.drawersOf(mesh) ?? [],
      });
      drawings?.animate(writer, index);
      optics?.animate(writer, pose);
      writer.finish(() => (scene.nodes.count > 0 ? hierarchy.node(0) : hierarchy.addChild(-1, "")));
      await progress.report(DRAWN);
    }
    hierarchy.finish();
  } finally {
    rest.dispose();
    pose.dispose();
  }
  if (compress) completeDocument(output);
  if (compress && output.document.getRoot().listAccessors().length > 0)
    output.use(EXTMeshoptCompression).setRequired(true);
  return output;
}

/** The scene as a glTF-Transform document, which needs nothing of the scene afterwards. */
export async function toDocument(
  scene: Scene,
  options: GltfOptions = {},
): Promise<{ document: Document; warnings: GltfWarning[] }> {
  const output = await build(scene, options);
  completeDocument(output);
  options.onProgress?.(1);
  return { document: output.document, warnings: output.warnings.list() };
}

/** The document's JSON, and its one buffer. */
export async function serialize(document: Document): Promise<{ json: GLTF.IGLTF; binary: Uint8Array | undefined }> {
  const root = document.getRoot();
  const io = new WebIO().setLogger(new Logger(Logger.Verbosity.ERROR));
  io.registerExtensions([...ALL_EXTENSIONS, KHRAnimationPointer]);
  if (root.listExtensionsUsed().some((used) => used instanceof EXTMeshoptCompression)) {
    io.registerDependencies({ "meshopt.encoder": await loadEncoder() });
  }
  const { json, resources } = await io.writeJSON(document, { format: Format.GLB });
  // glTF-Transform leaves out a translation of under 1e-5, which below a scale of 100 is a millimetre.
  for (const [index, node] of root.listNodes().entries()) {
    const written = json.nodes?.[index];
    if (written && !written.translation && node.getTranslation().some(Boolean))
      written.translation = node.getTranslation();
  }
  for (const scene of json.scenes ?? []) if (scene.nodes.length === 0) Reflect.deleteProperty(scene, "nodes");
  return { json, binary: Object.values(resources)[0] };
}

/** The scene as the bytes of a .glb file. */
export async function toGLB(
  scene: Scene,
  options: GltfOptions = {},
): Promise<{ bytes: Uint8Array<ArrayBuffer>; warnings: GltfWarning[] }> {
  const output = await build(scene, options);
  const { json, binary } = await serialize(output.document);
  const parts = new Parts();
  if (binary) parts.add(binary);
  addChannelsToFile(output, json, parts);
  addVerticesToFile(output, json, parts);
  const bytes = packGLB(json, parts);
  options.onProgress?.(1);
  return { bytes, warnings: output.warnings.list() };
}
