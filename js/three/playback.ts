import type { Clip, ClipReference, Environment, Pose, Scene } from "rigreel";
import { Group, type Intersection, type Mesh, type Object3D } from "three";
import { Assets } from "./assets.js";
import { Lights } from "./lights/lights.js";
import { Stage } from "./lights/stage.js";
import { DefaultLight, Floor } from "./lights/surroundings.js";
import { Materials } from "./materials/materials.js";
import { Streams } from "./materials/streams.js";
import { adopt, pickNode } from "./nodes/drawing.js";
import { Factory } from "./nodes/factory.js";
import { Picture } from "./nodes/picture.js";
import { Visibility } from "./nodes/visibility.js";
import { shadingFor } from "./renderer.js";
import type { Shading } from "./shaders/shading.js";
import { pace } from "./support/pace.js";
import { Pool } from "./support/pool.js";
import type { Playback, PlaybackOptions, PlaybackWarning } from "./types.js";

const sharedAssets = new Pool<Scene, Assets>();

/** A position in `names`, from a position or a name. */
function indexIn(names: readonly string[], reference: number | string, what: string): number {
  if (typeof reference !== "number" && typeof reference !== "string") {
    throw new TypeError(`${what} must be an index or a name, got ${typeof reference}`);
  }
  const index = typeof reference === "string" ? names.indexOf(reference) : reference;
  if (names[index] === undefined) throw new RangeError(`the scene has no ${what} ${JSON.stringify(reference)}`);
  return index;
}

class PlaybackGroup extends Group {
  /** A copy would never move, and the binding's own objects cannot make one. */
  override clone(): never {
    throw new Error("a playback's group cannot be cloned: call createPlayback(playback.scene) for each copy");
  }
}

class ScenePlayback implements Playback {
  readonly scene: Scene;
  readonly group: Group = new PlaybackGroup();
  readonly warnings: PlaybackWarning[] = [];
  readonly #options: PlaybackOptions;
  readonly #ownsScene: boolean;
  readonly #ownPose: Pose;
  readonly #visibility: Visibility;
  readonly #stage: Stage;
  readonly #streams: Streams;
  readonly #materials: Materials;
  readonly #picture: Picture;
  readonly #lights: Lights | undefined;
  readonly #defaultLight: DefaultLight | undefined;
  /** Undefined for a format in which a clip can change it. */
  readonly #fixedEnvironment: Environment | undefined;
  readonly #attachments: { node: number; holder: Object3D; object: Object3D }[] = [];
  #floor: Floor | undefined;
  #pose: Pose;
  #clip: Clip | undefined;
  #time = 0;
  #disposed = false;

  constructor(assets: Assets, shading: Shading, options: PlaybackOptions, ownsScene: boolean) {
    const { scene, images } = assets;
    const warn = (warning: PlaybackWarning) => this.#warn(warning);
    const rest = scene.createPose();
    this.scene = scene;
    this.#options = options;
    this.#ownsScene = ownsScene;
    this.#pose = this.#ownPose = rest;
    this.#visibility = new Visibility(scene.nodes.count);
    this.#stage = new Stage(scene);
    this.#streams = new Streams(scene, options, warn);
    const heightChannel = options.parallaxHeightChannel ?? "a";
    this.#materials = new Materials({ scene, images, shading, heightChannel, streams: this.#streams.answers });
    const factory = new Factory(this.group, assets, this.#materials, shading);
    this.#picture = new Picture(this.group, assets, factory, this.#visibility);
    this.#fixedEnvironment = scene.format === "raw3d" ? undefined : rest.environment();
    if (options.lights !== false) this.#lights = new Lights(rest, this.#stage, warn);
    if (options.defaultLight !== false) this.#defaultLight = new DefaultLight(scene);
    for (const lights of [this.#lights, this.#defaultLight]) if (lights) this.group.add(lights);
  }

  static async create(scene: Scene, options: PlaybackOptions, ownsScene: boolean): Promise<Playback> {
    if (typeof scene?.createPose !== "function") throw new TypeError("scene must be a Scene from load()");
    if (!["r", "g", "b", "a"].includes(options.parallaxHeightChannel ?? "a")) {
      throw new RangeError(`parallaxHeightChannel must be "r", "g", "b" or "a", got ${options.parallaxHeightChannel}`);
    }
    for (const name of ["resolveStreamTexture", "onWarning"] as const) {
      if (options[name] !== undefined && typeof options[name] !== "function")
        throw new TypeError(`${name} must be a function`);
    }
    const shading = await shadingFor(options.three);
    const assets = sharedAssets.acquire(scene, () => new Assets(scene));
    let playback: ScenePlayback | undefined;
    try {
      await assets.images.ready;
      await pace(assets.findClusters());
      playback = new ScenePlayback(assets, shading, options, ownsScene);
      for (const warning of assets.images.warnings) playback.#warn(warning);
      await pace(playback.#build(options.clip === undefined ? (scene.clips[0] ?? null) : options.clip));
      return playback;
    } catch (error) {
      if (playback) playback.dispose();
      else sharedAssets.release(scene);
      throw error;
    }
  }

  *#build(clip: ClipReference | null): Generator<void> {
    yield this.#useClip(clip, 0);
    this.#materials.show(this.#ownPose);
    yield* this.#picture.build(this.#ownPose);
    this.#draw();
  }

  get pose(): Pose {
    return this.#pose;
  }

  get clip(): Clip | undefined {
    return this.#clip;
  }

  get time(): number {
    return this.#time;
  }

  seek(seconds: number): this {
    this.#check("seek");
    this.#sample(this.#clip, seconds);
    return this.show(this.#ownPose);
  }

  async seekAsync(seconds: number): Promise<boolean> {
    this.seek(seconds);
    return this.#streams.request(this.#streamsInUse(), seconds, (stream) => this.#materials.rebind(stream));
  }

  setClip(reference: ClipReference | null, seconds = 0): this {
    this.#check("setClip");
    this.#useClip(reference, seconds);
    return this.show(this.#ownPose);
  }

  #useClip(reference: ClipReference | null, seconds: number): void {
    const { clips } = this.scene;
    const names = clips.map(({ name }) => name);
    const clip = typeof reference === "object" ? (reference ?? undefined) : clips[indexIn(names, reference, "clip")];
    this.#sample(clip, seconds);
    this.#clip = clip;
    this.#stage.setClip(clip);
  }

  #sample(clip: Clip | undefined, seconds: number): void {
    if (typeof seconds !== "number") throw new TypeError(`seconds must be a number, got ${typeof seconds}`);
    if (!Number.isFinite(seconds)) throw new RangeError(`seconds must be finite, got ${seconds}`);
    if (clip) this.#ownPose.sample(clip, seconds);
    else this.#ownPose.reset();
    this.#time = seconds;
  }

  show(pose: Pose = this.#pose): this {
    this.#check("show");
    if (pose?.scene !== this.scene) throw new TypeError("pose must be a pose of this playback's scene");
    this.#pose = pose;
    this.#draw();
    this.#streams.abort();
    return this;
  }

  #draw(): void {
    const pose = this.#pose;
    this.#visibility.forget();
    this.#materials.show(pose);
    this.#picture.show(pose);
    const { ambient, defaultLighting, floorVisible } = this.#fixedEnvironment ?? pose.environment();
    this.#lights?.show(pose, this.#visibility, ambient);
    this.#defaultLight?.show(defaultLighting, this.#lights?.brightness ?? 0);
    if (floorVisible && this.#options.floor !== false) {
      this.#floor ??= new Floor(this.scene, this.#materials.forFloor());
      this.#floor.cover(this.#stage);
      if (!this.#floor.parent) this.group.add(this.#floor);
    } else this.#floor?.removeFromParent();
    for (let i = 0; i < this.#attachments.length; i++)
      this.#follow(this.#attachments[i].holder, this.#attachments[i].node);
  }

  #streamsInUse(): number[] {
    if (this.scene.streamTextures.length === 0) return [];
    const materials = this.group.children.flatMap((object) => (object as Mesh).material ?? []);
    const streams = new Set(materials.map((material) => this.#materials.streamOf(material)));
    return [...streams].filter((stream) => stream >= 0).sort((a, b) => a - b);
  }

  nodeAt(hit: Intersection): number {
    this.#check("nodeAt");
    if (!hit?.object?.isObject3D) throw new TypeError("hit must be an intersection from a Raycaster");
    return pickNode(this.group, hit);
  }

  attach(reference: number | string, object: Object3D): this {
    this.#check("attach");
    const node = indexIn(this.scene.nodes.names, reference, "node");
    if (!object?.isObject3D) throw new TypeError("object must be a Three.js Object3D");
    this.detach(object);
    const holder = adopt(new Group(), () => node).add(object);
    this.#attachments.push({ node, holder, object });
    this.#follow(holder, node);
    this.group.add(holder);
    return this;
  }

  #follow(holder: Object3D, node: number): void {
    holder.matrix.fromArray(this.#pose.worldMatrices, node * 16);
    holder.matrixWorldNeedsUpdate = true;
    holder.visible = this.#pose.removed[node] === 0 && !this.#visibility.hides(this.#pose, node);
  }

  detach(object: Object3D): this {
    this.#check("detach");
    const position = this.#attachments.findIndex((attachment) => attachment.object === object);
    if (position >= 0) this.#attachments.splice(position, 1)[0].holder.clear().removeFromParent();
    return this;
  }

  setNodeVisible(node: number | string, visible: boolean): this {
    this.#check("setNodeVisible");
    return this.#setVisible("node", indexIn(this.scene.nodes.names, node, "node"), visible);
  }

  setLayerVisible(layer: number | string, visible: boolean): this {
    this.#check("setLayerVisible");
    const names = this.scene.layers.map(({ name }) => name);
    return this.#setVisible("layer", indexIn(names, layer, "layer"), visible);
  }

  #setVisible(kind: "node" | "layer", index: number, visible: boolean): this {
    if (typeof visible !== "boolean") throw new TypeError(`visible must be true or false, got ${typeof visible}`);
    this.#visibility.set(kind, index, visible);
    this.#picture.invalidate();
    this.#draw();
    return this;
  }

  isNodeVisible(node: number | string): boolean {
    this.#check("isNodeVisible");
    return !this.#visibility.hides(this.#pose, indexIn(this.scene.nodes.names, node, "node"));
  }

  #warn(warning: PlaybackWarning): void {
    if (this.warnings.some(({ message }) => message === warning.message)) return;
    this.warnings.push(warning);
    this.#options.onWarning?.(warning);
  }

  #check(method: string): void {
    if (this.#disposed) throw new Error(`${method}() called on a disposed playback`);
  }

  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    this.#streams.abort();
    for (const { holder } of this.#attachments) holder.clear();
    this.group.removeFromParent().clear();
    this.#picture.dispose();
    this.#lights?.dispose();
    this.#floor?.dispose();
    this.#materials.dispose();
    this.#ownPose.dispose();
    sharedAssets.release(this.scene);
    if (this.#ownsScene) this.scene.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

/**
 * Makes the Three.js objects for a scene, with its images decoded and its first clip at time 0.
 *
 *     const playback = await createPlayback(scene, { three: THREE });
 *     world.add(playback.group);
 *     playback.seek(1.25);
 */
export function createPlayback(scene: Scene, options: PlaybackOptions = {}): Promise<Playback> {
  return ScenePlayback.create(scene, options, false);
}

/** As createPlayback(), but disposing the playback disposes the scene. */
export function createOwningPlayback(scene: Scene, options: PlaybackOptions): Promise<Playback> {
  return ScenePlayback.create(scene, options, true);
}
