import type { Clip, ClipReference, LoadOptions, Scene } from "rigreel";
import { checkType, show } from "../../common/checks.js";
import { checkFitOptions } from "../../fit/index.js";

export interface NamedClip {
  readonly clip: ClipReference;
  readonly name: string;
}

export interface ClipOptions {
  /** Any clips that the scene can play, bound and retargeted ones too, each perhaps with a new name. */
  clips?: readonly (ClipReference | NamedClip)[] | undefined;
  /** The part of each clip to write, in its seconds; all of it by default. The result starts at 0. */
  from?: number | undefined;
  to?: number | undefined;
  /** How far any drawn point or node may stray, in metres. By default 1 mm, or 1/2000 of the scene's size if less. */
  tolerance?: number | undefined;
  /** False keeps every curve LINEAR or STEP, even where CUBICSPLINE is much smaller. */
  cubic?: boolean | undefined;
  /** Aborting rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Rises from 0 to 1. */
  onProgress?: ((fraction: number) => void) | undefined;
}

export interface GltfOptions extends ClipOptions {
  /** Writes the nodes and their motion, and no mesh, material, image, camera or light. */
  motionOnly?: boolean | undefined;
  /** False leaves the images out. */
  images?: boolean | undefined;
  /** Meshopt compression, which stays within the tolerance. Readers then need a meshopt decoder. */
  compress?: boolean | undefined;
  /** False leaves out KHR_animation_pointer and KHR_node_visibility. */
  extensions?: boolean | undefined;
}

export interface AddClipsOptions extends ClipOptions {
  /** Gives the buffers and images that the file keeps outside itself. */
  resolveResource?: LoadOptions["resolveResource"] | undefined;
}

/** Checks the arguments, and gives the chosen clips with their names. */
export function chooseClips(scene: Scene, options: GltfOptions & AddClipsOptions, usual: "all" | "none") {
  if (typeof scene?.createPose !== "function") throw new TypeError(`scene must be a scene, got ${show(scene)}`);
  if (scene.space !== "gltf")
    throw new RangeError('scene must be loaded in the default space, not with space: "source"');
  checkFitOptions(options);
  for (const name of ["motionOnly", "images", "compress", "cubic", "extensions"] as const)
    if (options[name] !== undefined) checkType(name, options[name], "boolean");
  for (const name of ["onProgress", "resolveResource"] as const)
    if (options[name] !== undefined) checkType(name, options[name], "function");
  if (options.signal !== undefined) checkType("signal.throwIfAborted", options.signal?.throwIfAborted, "function");
  const { clips = usual === "all" ? scene.clips : [] } = options;
  if (!Array.isArray(clips)) throw new TypeError(`clips must be an array, got ${show(clips)}`);
  return Array.from(clips, (choice: ClipReference | NamedClip, i): { clip: Clip; name: string } => {
    const isNamed = typeof choice === "object" && choice !== null && "clip" in choice;
    const clip = scene.findClip(isNamed ? choice.clip : choice);
    const name = (isNamed ? choice.name : undefined) ?? clip.name;
    checkType(`clips[${i}].name`, name, "string");
    return { clip, name };
  });
}
