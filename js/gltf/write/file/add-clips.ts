// Appends clips to an existing file. It changes the file's JSON and never rebuilds it, so whatever else is there stays,
// VRM's extensions and Draco's buffers included.
import { BufferUtils, type GLTF, ImageUtils, type Node, type vec3 } from "@gltf-transform/core";
import { RigreelError, type Scene } from "rigreel";
import { Fitter } from "../../../fit/fitter.js";
import { CHANNELS, transformAt } from "../../../fit/links.js";
import { changesLook } from "../../../fit/timeline.js";
import { AnimationWriter } from "../animation.js";
import { addChannelsToDocument } from "../channels.js";
import { serialize } from "../document.js";
import { mediaTypeOf } from "../images/decode.js";
import { fitClips } from "../motion.js";
import { type AddClipsOptions, chooseClips } from "../options.js";
import { Output } from "../output.js";
import { Progress } from "../progress.js";
import type { GltfWarning } from "../warnings.js";
import { extentsOf, openContainer, Parts, packGLB } from "./container.js";

async function resolve(uri: string, { resolveResource }: AddClipsOptions): Promise<Uint8Array | undefined> {
  if (uri.startsWith("data:")) return BufferUtils.createBufferFromDataURI(uri);
  // A run of escapes is decoded as one, and a stray percent sign stays.
  return resolveResource?.(uri.replace(/(%[\da-f]{2})+/gi, (run) => new URLSearchParams(`=${run}`).get("") ?? run));
}

/** Makes all buffers one, the first. A buffer without data, which stands behind compressed views, stays its own. */
async function embedBuffers(json: GLTF.IGLTF, binary: Uint8Array | undefined, parts: Parts, options: AddClipsOptions) {
  const buffers: GLTF.IBuffer[] = [{ byteLength: 0 }];
  const places: { buffer: number; start: number }[] = [];
  for (const [index, buffer] of (json.buffers ?? []).entries()) {
    const data = buffer.uri === undefined ? (index === 0 ? binary : undefined) : await resolve(buffer.uri, options);
    if (!data && buffer.uri !== undefined) {
      throw new RigreelError(
        "GLTF_BUFFER_MISSING",
        `the buffer ${JSON.stringify(buffer.uri)} was not supplied by resolveResource`,
      );
    }
    places.push(data ? { buffer: 0, start: parts.add(data) } : { buffer: buffers.push(buffer) - 1, start: 0 });
  }
  for (const extent of extentsOf(json)) {
    const { buffer, start } = places[extent.buffer] ?? { buffer: extent.buffer, start: 0 };
    Object.assign(extent, { buffer, byteOffset: (extent.byteOffset ?? 0) + start });
  }
  return buffers;
}

async function embedImages(
  json: GLTF.IGLTF,
  parts: Parts,
  { warnings }: Output,
  options: AddClipsOptions,
): Promise<void> {
  for (const image of json.images ?? []) {
    if (image.uri === undefined) continue;
    const data = await resolve(image.uri, options);
    if (!data?.length) {
      warnings.add("GLTF_IMAGE_DROPPED", image.uri, "not found, so the file still refers to it");
      continue;
    }
    image.mimeType =
      mediaTypeOf(data) ?? image.mimeType ?? ImageUtils.extensionToMimeType(image.uri.replace(/^.*\./s, ""));
    image.uri = undefined;
    json.bufferViews ??= [];
    image.bufferView = json.bufferViews.push({ buffer: 0, byteOffset: parts.add(data), byteLength: data.length }) - 1;
  }
}

/** An animated node may not have a matrix. A mirror can be taken apart in several ways, and the curves follow `rest`. */
function takeApart(node: GLTF.INode, rest: number[]): void {
  if (!node.matrix) return;
  const [translation, rotation, scale] = CHANNELS.map(({ offset, width }) => rest.slice(offset, offset + width));
  Object.assign(node, { matrix: undefined, translation, rotation, scale });
}

/** Moves the animations of `from`, whose node i is the file's node ids[i], to the end of the file's. */
function appendAnimations(json: GLTF.IGLTF, from: GLTF.IGLTF, ids: readonly number[], start: number): void {
  const [views, accessors] = [json.bufferViews ?? [], json.accessors ?? []];
  for (const view of from.bufferViews ?? []) view.byteOffset = (view.byteOffset ?? 0) + start;
  for (const accessor of from.accessors ?? []) accessor.bufferView = (accessor.bufferView ?? 0) + views.length;
  for (const { samplers, channels } of from.animations ?? []) {
    for (const sampler of samplers) {
      sampler.input += accessors.length;
      sampler.output += accessors.length;
    }
    for (const { target } of channels) target.node = ids[target.node ?? 0];
  }
  json.bufferViews = views.concat(from.bufferViews ?? []);
  json.accessors = accessors.concat(from.accessors ?? []);
  json.animations = (json.animations ?? []).concat(from.animations ?? []);
}

/**
 * A GLB of all that `file` holds, and of `options.clips` after its own animations. `file` is the .glb, .gltf or .vrm
 * file that `scene` was loaded from.
 */
export async function addClips(
  file: ArrayBuffer | ArrayBufferView,
  scene: Scene,
  options: AddClipsOptions = {},
): Promise<{ bytes: Uint8Array<ArrayBuffer>; warnings: GltfWarning[] }> {
  const chosen = chooseClips(scene, options, "none");
  const { json, binary } = openContainer(file);
  const { ids, meshes, names, count } = scene.nodes;
  const inFile = [...ids.keys()].filter((node) => ids[node] >= 0);
  if (inFile.some((node) => !json.nodes?.[Number(ids[node])]))
    throw new RangeError("scene must have been loaded from file");
  if (inFile.length === 0 && chosen.length > 0) throw new RangeError("clips need a node, and the file has none");
  const progress = new Progress(options);
  const output = new Output();
  const parts = new Parts();
  const buffers = await embedBuffers(json, binary, parts, options);
  await embedImages(json, parts, output, options);

  // The clips are written to a document of their own, in which empty nodes stand in for the file's.
  const standIns = new Map<number, Node>();
  const standInsFor = (node: number): Node[] => {
    if (node >= count || ids[node] < 0) return [];
    if (!standIns.has(node)) standIns.set(node, output.document.createNode());
    return [standIns.get(node) as Node];
  };
  const { from, to, tolerance, cubic = true } = options;
  const fitter = new Fitter(
    scene,
    chosen.map(({ clip }) => clip),
    { from, to, tolerance, cubic },
  );
  for (const [index, fitted] of (await fitClips(output, scene, fitter, chosen, progress, [0, 0.9])).entries()) {
    const writer = new AnimationWriter(output, fitter.timelines[index], chosen[index].name, false);
    const drawersOf = (mesh: number) => inFile.filter((node) => meshes[node] === mesh).flatMap(standInsFor);
    writer.addMotion(fitted, { nodesOf: standInsFor, drawersOf });
    writer.finish(() =>
      standInsFor(inFile[0])[0].setTranslation([...transformAt(fitter.rig.rest, inFile[0]).subarray(0, 3)] as vec3),
    );
    if (writer.timeline.clip.tracks.some(changesLook))
      output.warnings.add("GLTF_ANIMATION_DROPPED", chosen[index].name, "its materials, lights and cameras");
    for (const { type, node } of writer.timeline.events) {
      if (type === "shown" || type === "hidden")
        output.warnings.add("GLTF_ANIMATION_DROPPED", names[node], "visibility");
    }
  }
  for (const node of standIns.keys())
    takeApart((json.nodes ?? [])[Number(ids[node])], [...transformAt(fitter.rig.rest, node)]);
  addChannelsToDocument(output);
  const added = await serialize(output.document);
  const targets = [...standIns.keys()].map((node) => Number(ids[node]));
  if (added.binary) appendAnimations(json, added.json, targets, parts.add(added.binary));
  buffers[0].byteLength = parts.byteLength;
  if (parts.byteLength > 0) json.buffers = buffers;
  options.onProgress?.(1);
  return { bytes: packGLB(json, parts), warnings: output.warnings.list() };
}
