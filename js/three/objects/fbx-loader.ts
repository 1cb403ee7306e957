// Gives what Three.js's own FBXLoader gives, wherever that is a convention and not a fault.
import { type Clip, type Material as FileMaterial, load, type Scene, type Track } from "rigreel";
import {
  type AnimationClip,
  type Group,
  type Loader,
  type Material,
  MeshLambertMaterial,
  MeshPhongMaterial,
  type Object3D,
  type PointLight,
  QuaternionKeyframeTrack,
  REVISION,
  SRGBColorSpace,
  type Texture,
  VectorKeyframeTrack,
} from "three";
import { checkFitOptions } from "../../fit/index.js";
import { type ImageRole, Images, WRAPPING } from "../materials/images.js";
import { type Fetching, SceneLoader } from "../scene-loader.js";
import { createClip } from "./clips.js";
import { makePlan, type Plan } from "./plan.js";
import { createObjects } from "./to-object.js";
import type { Warn } from "./warnings.js";

/** From this revision, Three.js's loader stands a Z-up file upright. */
const FIRST_UPRIGHT_REVISION = 184;
const PROPERTIES = new Map<string, "position" | "quaternion" | "scale">([
  ["Lcl Translation", "position"],
  ["Lcl Rotation", "quaternion"],
  ["Lcl Scaling", "scale"],
]);

const LAST_RANK = 2 ** 32;

/**
 * Three.js's loader keeps objects under their ids in a plain object, so it lists those that are array indices first,
 * in rising order, and then the others in the file's order.
 */
function rankOf(id = -1n): number {
  return id >= 0n && id < LAST_RANK - 1 ? Number(id) : LAST_RANK;
}

/** Blender has written only Phong since 2.8. */
const WRITES_ONLY_PHONG = /^Blender[^-]*- (2\.[89]|[3-9]|\d\d)/;

/** The inverse of the reader's roughness, which is 1 - √shininess / 10 for Phong, and 1 for Lambert. */
function phongMaterial({ file }: Scene, { roughness, roughnessTexture }: FileMaterial): Material {
  if (roughnessTexture >= 0) return new MeshPhongMaterial();
  const isLambert = roughness === 1 && !WRITES_ONLY_PHONG.test(file.exporter);
  return isLambert ? new MeshLambertMaterial() : new MeshPhongMaterial({ shininess: (10 * (1 - roughness)) ** 2 });
}

/** People play a clip on another file's skeleton, whose rest pose differs, so what the file keys keeps a track. */
function addStillTracks(animation: AnimationClip, { tracks }: Clip, plan: Plan, objects: readonly Object3D[]): void {
  const present = new Set(animation.tracks.map(({ name }) => name));
  let last: Track | undefined;
  for (const track of tracks) {
    const { target, channel } = track;
    // The file has a curve for each of X, Y and Z in a row.
    const isRepeat = channel === last?.channel && target.index === last.target.index;
    last = track;
    const property = isRepeat || target.kind !== "node" ? undefined : PROPERTIES.get(channel);
    if (!property) continue;
    const name = `${plan.nodes[target.index].name}.${property}`;
    if (present.has(name)) continue;
    present.add(name);
    const Type = property === "quaternion" ? QuaternionKeyframeTrack : VectorKeyframeTrack;
    const values = new Float32Array(Type === VectorKeyframeTrack ? 3 : 4);
    objects[target.index][property].toArray(values);
    animation.tracks.push(new Type(name, new Float32Array(1), values));
  }
}

function findAnimatable({ nodes, meshes, clips }: Scene): (node: number) => boolean {
  const keyed = new Set<number>();
  for (const { tracks } of clips) for (const { target } of tracks) if (target.kind === "node") keyed.add(target.index);
  return (node) =>
    keyed.has(node) || nodes.moving[node] + nodes.switching[node] > 0 || meshes[nodes.meshes[node]]?.morphs.length > 0;
}

function isTurned({ file }: Scene): boolean {
  return file.axes.up.endsWith("z") && Number.parseInt(REVISION, 10) >= FIRST_UPRIGHT_REVISION;
}

/** A file whose nodes all lie in one group gives that group, and a Z-up file is turned at the top. */
function chooseRoot(scene: Scene, group: Group, animations: readonly AnimationClip[]): Group {
  const turns = isTurned(scene);
  if (turns) group.rotateX(-Math.PI / 2).updateMatrix();
  const [only] = group.children as Group[];
  if (group.children.length !== 1 || !only.isGroup) return group;
  if (!turns) return only.removeFromParent();
  // Its own tracks would undo the turn.
  if (animations.some(({ tracks }) => tracks.some(({ name }) => name.startsWith(`${only.name}.`)))) return group;
  only.position.applyQuaternion(group.quaternion);
  only.quaternion.premultiply(group.quaternion);
  return only.removeFromParent();
}

/**
 * Stands in for Three.js's own FBXLoader, with its units, node names, clip order and kinds of object.
 *
 * ```js
 * import { FBXLoader } from "rigreel/three";
 * const model = await new FBXLoader().loadAsync("character.fbx");
 * ```
 */
export class FBXLoader extends SceneLoader<Group> {
  /** Whether a clip covers the span that the file declares, from time 0, in place of the file's times of its keys. */
  trimAnimationClips = false;
  /** How far a point or joint may stray, in the file's units. By default 1 mm, or 1/2000 of a smaller scene. */
  tolerance: number | undefined;
  /** Hears of all that is not shown as the file has it. The codes are those of scene.warnings and toObject3D(). */
  onWarning = ({ message }: { code: string; message: string }): void => console.warn(`rigreel: ${message}`);

  /** `path` is the folder of the file's images. */
  async parseAsync(data: ArrayBuffer | ArrayBufferView, path = ""): Promise<Group> {
    const folder = this.resourcePath || path;
    return this.#parse(data, folder, this.fetching(folder));
  }

  /** Always throws, since WebAssembly and images load asynchronously. */
  parse(_data: ArrayBuffer, _path?: string): never {
    throw new TypeError("rigreel's FBXLoader cannot parse synchronously: use `await loader.parseAsync(data, path)`");
  }

  protected override async build(file: (signal: AbortSignal) => Promise<Uint8Array>, folder: string): Promise<Group> {
    const fetching = this.fetching(folder);
    return this.#parse(await file(fetching.signal), folder, fetching);
  }

  async #parse(data: ArrayBuffer | ArrayBufferView, folder: string, fetching: Fetching): Promise<Group> {
    checkFitOptions({ tolerance: this.tolerance });
    // The host's own loader for a kind of image fetches that image itself.
    const resolveResource = (path: string) => (this.#handlerFor(path) ? undefined : fetching.resolveResource(path));
    const scene = await load(data, { signal: fetching.signal, resolveResource, space: "source" });
    try {
      const images = new Images(scene);
      await images.ready;
      fetching.signal.throwIfAborted();
      const handled = scene.textures.filter(({ path }) => this.#handlerFor(path)).map(({ path }) => `"${path}"`);
      for (const warning of [...scene.warnings, ...images.warnings]) {
        // An untrimmed clip plays all of its keys, whatever span the file declares.
        if (warning.code === "CLIP_SPAN_MISMATCH" && !this.trimAnimationClips) continue;
        if (!handled.some((path) => warning.message.includes(path))) this.onWarning(warning);
      }
      return this.#assemble(scene, images, folder);
    } finally {
      scene.dispose();
    }
  }

  #assemble(scene: Scene, images: Images, folder: string): Group {
    const warn: Warn = (warning) => this.onWarning(warning);
    const plan = makePlan(scene, findAnimatable(scene));
    const helped = new Set<number>();
    const clips = scene.clips.some(({ tracks }) => tracks.length > 0) ? [...scene.clips] : [];
    clips.sort((a, b) => rankOf(a.id) - rankOf(b.id));
    const animations = clips.map((clip) =>
      createClip(scene, plan, clip, { ...this.#rangeOf(clip), tolerance: this.tolerance }, warn, helped),
    );
    const otherTexture = (index: number, role: ImageRole) => this.#handledTexture(scene, index, role, folder);
    const style = {
      brightness: 1,
      takesArrays: true,
      litMaterial: (source: FileMaterial) => phongMaterial(scene, source),
      otherTexture,
    };
    const { group, objects } = createObjects(scene, plan, helped, images, style, warn);
    const ranks = new Map<Object3D, number>();
    objects.forEach((object: Object3D & { ID?: number }, node) => {
      object.ID = Number(scene.nodes.ids[node]);
      ranks.set(object, rankOf(scene.nodes.ids[node]));
    });
    const byRank = (a: Object3D, b: Object3D) => (ranks.get(a) ?? LAST_RANK) - (ranks.get(b) ?? LAST_RANK);
    group.traverse((object) => {
      if (object.children.length > 1) object.children.sort(byRank);
      // Whatever the file says. Scenes that were lit for Three.js's loader rely on it.
      if ("decay" in object) (object as PointLight).decay = 1;
    });

    for (const [i, clip] of clips.entries()) addStillTracks(animations[i], clip, plan, objects);
    const root = chooseRoot(scene, group, animations);
    root.animations = animations;
    // Rounding takes off what the division by 100 added.
    root.userData.unitScaleFactor = Number((scene.file.metersPerUnit * 100).toPrecision(15));
    if (isTurned(scene)) root.updateMatrixWorld();
    return root;
  }

  #rangeOf({ start, duration, keyRange, tracks }: Clip): { from?: number; to?: number } {
    if (this.trimAnimationClips && duration > 0) return {};
    return { from: -start, to: tracks.length > 0 ? Math.max(-start, keyRange[1]) : -start };
  }

  #handlerFor(path: string): Loader<Texture> | null {
    return this.manager.getHandler(`.${path.split(".").at(-1)?.toLowerCase()}`) as Loader<Texture> | null;
  }

  /** A texture from the loader that the host has registered for that extension, as for DDS. */
  #handledTexture(scene: Scene, index: number, role: ImageRole, folder: string): Texture | undefined {
    const { path, bytes, wrapU, wrapV } = scene.textures[index];
    const handler = this.#handlerFor(path);
    if (!handler) return undefined;
    const ownPath = handler.path;
    const embedded = bytes && URL.createObjectURL(new Blob([bytes as Uint8Array<ArrayBuffer>]));
    const release = () => embedded && URL.revokeObjectURL(embedded);
    handler.setPath(embedded ? "" : ownPath || folder);
    const url = embedded ?? encodeURIComponent(path.slice(path.lastIndexOf("/") + 1));
    const texture = handler.load(url, release, undefined, release) as unknown as Texture;
    handler.setPath(ownPath);
    if (role === "color") texture.colorSpace = SRGBColorSpace;
    return Object.assign(texture, { wrapS: WRAPPING[wrapU], wrapT: WRAPPING[wrapV] });
  }
}
