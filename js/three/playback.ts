import type { Clip, ClipReference, MixLayer, Pose, Scene } from "rigreel";
import { type ColorRepresentation, Group, type Intersection, type Material, type Mesh, type Object3D } from "three";
import type { Assets } from "./assets.js";
import { Lighting } from "./lights/lighting.js";
import { Materials } from "./materials/materials.js";
import { Streams } from "./materials/streams.js";
import { adopt } from "./nodes/drawing.js";
import { Factory } from "./nodes/factory.js";
import { PlaybackGroup } from "./nodes/group.js";
import { assign, Overrides } from "./nodes/overrides.js";
import { checkHit, cornersOf, heaviestJoint, pickNode, sharesAt, wantsJoint } from "./nodes/picking.js";
import { Picture } from "./nodes/picture.js";
import { Visibility } from "./nodes/visibility.js";
import { prepare, type Setup, Warnings } from "./setup.js";
import { checkMaterial, checkPose, indexIn, nodeIndices, type Reference, toColor } from "./support/arguments.js";
import { DISPOSE, rethrowAfter, runAll } from "./support/disposal.js";
import { pace } from "./support/pace.js";
import type { Playback, PlaybackOptions, PlaybackWarning } from "./types.js";

class ScenePlayback implements Playback {
  readonly scene: Scene;
  readonly group = new PlaybackGroup();
  readonly warnings: readonly PlaybackWarning[];
  readonly #assets: Assets;
  readonly #ownPose: Pose;
  readonly #visibility: Visibility;
  readonly #overrides = new Overrides();
  readonly #streams: Streams;
  readonly #materials: Materials;
  readonly #picture: Picture;
  readonly #lighting: Lighting;
  readonly #attachments: { node: number; holder: Object3D; object: Object3D }[] = [];
  #ownsScene = false;
  #pose: Pose;
  #clip: Clip | undefined;
  #time = 0;
  #disposed = false;

  constructor({ assets, images, shading }: Setup, rest: Pose, options: PlaybackOptions) {
    const { scene } = assets;
    const { list, warn } = new Warnings(images, options);
    this.scene = scene;
    this.warnings = list;
    this.#assets = assets;
    this.#pose = this.#ownPose = rest;
    this.#visibility = new Visibility(scene.nodes.count);
    this.#streams = new Streams(scene, options, warn);
    const { parallaxHeightChannel: heightChannel = "a", alpha = "auto" } = options;
    this.#materials = new Materials({ scene, images, shading, heightChannel, alpha, streams: this.#streams.answers });
    const factory = new Factory({
      group: this.group,
      assets,
      materials: this.#materials,
      shading,
      overrides: this.#overrides,
      warn,
    });
    this.#picture = new Picture(this.group, assets, factory, this.#visibility, this.#overrides);
    this.#lighting = new Lighting(this.group, rest, this.#materials, options, warn);
  }

  static async create(scene: Scene, options: PlaybackOptions, ownsScene: boolean): Promise<Playback> {
    const setup = await prepare(scene, options);
    let rest: Pose | undefined;
    let playback: ScenePlayback | undefined;
    function* steps(): Generator<void, Playback> {
      // A large scene's first pose copies all its keys.
      rest = scene.createPose();
      yield;
      playback = new ScenePlayback(setup, rest, options);
      yield;
      yield* playback.#build(options.clip === undefined ? (scene.defaultClip ?? null) : options.clip);
      playback.#ownsScene = ownsScene;
      return playback;
    }
    try {
      return await pace(steps());
    } catch (error) {
      rethrowAfter(error, () => (playback ? playback.dispose() : [rest?.dispose(), setup.assets.release()]));
    }
  }

  /** Every step works in the one pose, since a second one of a large scene may take a copy of all its keys. */
  *#build(reference: ClipReference | null): Generator<void> {
    const pose = this.#ownPose;
    const clip = reference === null ? undefined : this.scene.findClip(reference);
    yield* this.#assets.findClusters(pose);
    yield* this.#lighting.survey(pose, clip);
    yield this.#chooseClip(clip ?? null, 0);
    this.#materials.show(pose);
    yield* this.#picture.build(pose);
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
    return this.#present(this.#ownPose);
  }

  async seekAsync(seconds: number): Promise<boolean> {
    this.seek(seconds);
    return this.#streams.request(this.#streamsInUse(), seconds, (stream) => this.#materials.rebind(stream));
  }

  mix(layers: readonly MixLayer[]): this {
    this.#check("mix");
    return this.#present(this.#ownPose.mix(layers));
  }

  setClip(reference: ClipReference | null, seconds = 0): this {
    this.#check("setClip");
    this.#chooseClip(reference, seconds);
    return this.#present(this.#ownPose);
  }

  #chooseClip(reference: ClipReference | null, seconds: number): void {
    const clip = reference === null ? undefined : this.scene.findClip(reference);
    this.#sample(clip, seconds);
    this.#clip = clip;
    this.#lighting.stage.setClip(clip);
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
    checkPose("show", pose);
    return this.#present(pose);
  }

  #present(pose: Pose): this {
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
    this.#lighting.show(pose, this.#visibility);
    for (let i = 0; i < this.#attachments.length; i++)
      this.#follow(this.#attachments[i].holder, this.#attachments[i].node);
  }

  #streamsInUse(): number[] {
    if (this.scene.streamTextures.length === 0) return [];
    const materials = this.group.children.flatMap((object) => (object as Mesh).material ?? []);
    const streams = new Set(materials.map((material) => this.#materials.streamOf(material)));
    return [...streams].filter((stream) => stream >= 0).sort((a, b) => a - b);
  }

  nodeAt(hit: Intersection, options = {}): number {
    this.#check("nodeAt");
    checkHit(hit);
    const joint = wantsJoint(options);
    const node = pickNode(this.group, hit);
    const skin = joint && hit.object.parent === this.group && this.scene.meshes[this.#pose.meshes[node]]?.skin;
    const driver = skin ? heaviestJoint(skin, cornersOf(hit), sharesAt(hit)) : -1;
    return driver >= 0 ? driver : node;
  }

  setMaterial(nodes: Reference | Iterable<Reference>, material: Material | null): this {
    this.#checkShown("setMaterial");
    checkMaterial(material);
    return this.#restyle(assign(this.#overrides.materials, nodeIndices(this.scene, nodes), material));
  }

  setHighlight(nodes: Reference | Iterable<Reference>, color: ColorRepresentation | null): this {
    this.#checkShown("setHighlight");
    const hex = color === null ? null : toColor(color).getHex();
    return this.#restyle(assign(this.#overrides.highlights, nodeIndices(this.scene, nodes), hex));
  }

  clearHighlights(): this {
    this.#check("clearHighlights");
    const { highlights } = this.#overrides;
    return highlights.size > 0 ? this.setHighlight(highlights.keys(), null) : this;
  }

  #restyle(nodes: readonly number[]): this {
    if (nodes.length === 0) return this;
    this.#picture.restyle(this.#pose, nodes);
    this.#draw();
    this.#materials.keepHighlights(new Set(this.#overrides.highlights.values()));
    return this;
  }

  attach(reference: number | string, object: Object3D): this {
    this.#checkShown("attach");
    const node = this.scene.findNode(reference);
    if (!object?.isObject3D) throw new TypeError("object must be a Three.js Object3D");
    for (let above: Object3D | null = this.group; above; above = above.parent) {
      if (above === object) throw new RangeError("object must not be the playback's group, nor hold it");
    }
    this.detach(object);
    const holder = adopt(new Group(), () => node).add(object);
    this.#attachments.push({ node, holder, object });
    this.#follow(holder, node);
    this.group.add(holder);
    return this;
  }

  #follow(holder: Object3D, node: number): void {
    holder.matrix.fromArray(this.#pose.worldMatrices, node * 16);
    this.group.touch(holder);
    holder.visible = this.#pose.removed[node] === 0 && !this.#visibility.hides(this.#pose, node);
  }

  detach(object: Object3D): this {
    this.#check("detach");
    const position = this.#attachments.findIndex((attachment) => attachment.object === object);
    if (position >= 0) this.#attachments.splice(position, 1)[0].holder.clear().removeFromParent();
    return this;
  }

  setNodeVisible(node: number | string, visible: boolean): this {
    this.#checkShown("setNodeVisible");
    return this.#setVisible("node", this.scene.findNode(node), visible);
  }

  setLayerVisible(layer: number | string, visible: boolean): this {
    this.#checkShown("setLayerVisible");
    return this.#setVisible("layer", indexIn(this.scene.layers, layer, "layer"), visible);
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
    return !this.#visibility.hides(this.#pose, this.scene.findNode(node));
  }

  #check(method: string): void {
    if (this.#disposed) throw new Error(`${method}() called on a disposed playback`);
  }

  /** For the methods that draw the last pose again. */
  #checkShown(method: string): void {
    this.#check(method);
    checkPose(method, this.#pose);
  }

  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    runAll(
      () => this.#streams.abort(),
      () => this.#attachments.map(({ holder }) => holder.clear()),
      () => this.group.removeFromParent().clear(),
      () => this.#picture.dispose(),
      () => this.#lighting.dispose(),
      () => this.#materials.dispose(),
      () => this.#ownPose.dispose(),
      () => this.#assets.release(),
      () => this.#ownsScene && this.scene.dispose(),
    );
  }

  [DISPOSE](): void {
    this.dispose();
  }
}

/**
 * Makes the Three.js objects for a scene, with its images decoded and its default clip at time 0.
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
