// <rigreel-viewer>: attributes, properties and methods over the shared viewer.
import type { NodeReference, Scene } from "rigreel";
import type { Model } from "../viewer/state/model.js";
import type { PlayerSettings } from "../viewer/state/player.js";
import { reason, sentence } from "../viewer/ui/format.js";
import { connectKeys, viewerKeys } from "../viewer/ui/keys.js";
import { branchOf, hasShapes } from "../viewer/view/extent.js";
import { sharedSurface } from "../viewer/view/surface.js";
import { prefersStillness, Viewer } from "../viewer/viewer.js";
import { forwardEvents, progressEvent, type RigreelViewerEventMap } from "./events.js";
import { Loading } from "./loading.js";
import { leaveScrollingToPage } from "./scrolling.js";
import { Shell } from "./shell.js";

const HIGHLIGHT = "#ffb020";
const WRITABLE = ["src", "clip", "poster", "autoplay", "controls", "loop", "currentTime", "playbackRate"] as const;

const Base = globalThis.HTMLElement ?? (class {} as typeof HTMLElement);

type ListenerMethod = <Type extends keyof RigreelViewerEventMap>(
  type: Type,
  listener: (this: RigreelViewer, event: RigreelViewerEventMap[Type]) => unknown,
  options?: boolean | AddEventListenerOptions,
) => void;

function checkNumber(name: string, value: number): void {
  if (typeof value !== "number") throw new TypeError(`${name} must be a number, got ${typeof value}`);
  if (!Number.isFinite(value)) throw new RangeError(`${name} must be finite, got ${value}`);
}

/**
 * Shows an animated 3D file, and is shaped like a <video>.
 *
 *     <rigreel-viewer src="fox.fbx" clip="Walk" autoplay loop controls></rigreel-viewer>
 */
export class RigreelViewer extends Base {
  static readonly observedAttributes: readonly string[] = [
    ...["src", "motions", "span", "loading", "clip", "time", "camera"],
    ...["loop", "poster", "alt", "skeleton", "no-ground"],
  ];

  declare addEventListener: ListenerMethod & HTMLElement["addEventListener"];
  declare removeEventListener: ListenerMethod & HTMLElement["removeEventListener"];

  readonly #shell = new Shell(this);
  /** It exists while the element is in a document. */
  #viewer: Viewer | undefined;
  #loading: Loading | undefined;
  /** What a script asked for while there was no file. It wins over the attributes. */
  #wishes: Partial<Pick<PlayerSettings, "time" | "playing">> = {};
  #playbackRate = 1;
  #error: unknown;

  get src(): string {
    return this.getAttribute("src") ?? "";
  }

  set src(address: string) {
    this.#reflect("src", address);
  }

  get poster(): string {
    return this.getAttribute("poster") ?? "";
  }

  set poster(address: string) {
    this.#reflect("poster", address);
  }

  get autoplay(): boolean {
    return this.hasAttribute("autoplay");
  }

  set autoplay(on: boolean) {
    this.#reflect("autoplay", on);
  }

  get controls(): boolean {
    return this.hasAttribute("controls");
  }

  set controls(on: boolean) {
    this.#reflect("controls", on);
  }

  get loop(): boolean {
    return this.#viewer?.player.looping ?? this.hasAttribute("loop");
  }

  set loop(on: boolean) {
    this.#reflect("loop", on);
    this.#viewer?.player.setControls({ looping: this.hasAttribute("loop") });
  }

  /** The name of the clip that is shown, or "" for the rest pose. */
  get clip(): string {
    return this.scene ? (this.#viewer?.player.clip?.label ?? "") : (this.getAttribute("clip") ?? "");
  }

  set clip(name: string) {
    this.#reflect("clip", name);
  }

  /** The names of the file's clips, then of those in `motions`. */
  get clips(): string[] {
    return this.#viewer?.player.model?.clips.map(({ label }) => label) ?? [];
  }

  /** In seconds. It stays within the clip. */
  get currentTime(): number {
    return this.#viewer && this.scene ? this.#viewer.player.time : (this.#wishes.time ?? this.#timeAttribute ?? 0);
  }

  set currentTime(seconds: number) {
    checkNumber("currentTime", seconds);
    if (this.scene) this.#viewer?.player.seek(seconds);
    else this.#wishes.time = seconds;
  }

  /** The clip's last time in seconds, or NaN until the file has loaded. */
  get duration(): number {
    return this.#viewer && this.scene ? this.#viewer.player.end : Number.NaN;
  }

  get playbackRate(): number {
    return this.#viewer?.player.speed ?? this.#playbackRate;
  }

  set playbackRate(speed: number) {
    checkNumber("playbackRate", speed);
    if (speed <= 0) throw new RangeError(`playbackRate must be above 0, got ${speed}`);
    this.#playbackRate = speed;
    this.#viewer?.player.setControls({ speed });
  }

  get paused(): boolean {
    return !(this.scene ? this.#viewer?.player.playing : this.#wishes.playing);
  }

  /** It is the element's: a new `src`, or removing the element, disposes it. */
  get scene(): Scene | undefined {
    return this.#viewer?.player.model?.scene;
  }

  /** An index into scene.nodes, or null. */
  get selected(): number | null {
    const node = this.#viewer?.player.selected ?? -1;
    return node < 0 ? null : node;
  }

  /** Why the file is not shown, or undefined. */
  get error(): unknown {
    return this.#error;
  }

  play(): void {
    this.#setPlaying(true);
  }

  pause(): void {
    this.#setPlaying(false);
  }

  /** Marks a node as a click on it does. */
  select(node: NodeReference | null): void {
    const index = node === null ? -1 : this.#loaded("select").model.scene.findNode(node);
    this.#viewer?.player.select(index);
  }

  /** Tints nodes and what is below them now, in place of the last highlight. Null ends it. `color` is as "#ff8800" or "red". */
  highlight(nodes: NodeReference | Iterable<NodeReference> | null, color = HIGHLIGHT): void {
    if (nodes === null && !this.scene) return;
    const { viewport, model } = this.#loaded("highlight");
    const { playback } = model;
    const isList = typeof nodes === "object" && nodes !== null && Symbol.iterator in nodes;
    const references = isList ? [...nodes] : nodes === null ? [] : [nodes];
    const tops = references.map((node) => model.scene.findNode(node));
    playback.clearHighlights().setHighlight(branchOf(playback.pose, tops), color);
    viewport.invalidate();
  }

  /** Keeps the camera on a node as it moves. Null stops. */
  follow(node: NodeReference | null): void {
    const index = node === null ? -1 : this.#loaded("follow").model.scene.findNode(node);
    this.#viewer?.camera.follow(index);
  }

  /** Fills the picture with a node and what is below it, or with everything. */
  frame(node?: NodeReference): void {
    const { camera, model } = this.#loaded("frame");
    if (node === undefined) camera.frameAll();
    else camera.frameNode(model.scene.findNode(node));
  }

  /** False hides the node and what is below it. */
  setNodeVisible(node: NodeReference, visible: boolean): void {
    const { player, model } = this.#loaded("setNodeVisible");
    player.setVisible("node", model.scene.findNode(node), visible);
  }

  /** `layer` is a name or an index into scene.layers. */
  setLayerVisible(layer: number | string, visible: boolean): void {
    const { player, model } = this.#loaded("setLayerVisible");
    const { layers } = model.scene;
    const index = typeof layer === "number" ? layer : layers.findIndex(({ name }) => name === layer);
    if (!layers[index]) throw new RangeError(`the scene has no layer ${JSON.stringify(layer)}`);
    player.setVisible("layer", index, visible);
  }

  /** The picture as a PNG. */
  async toBlob(): Promise<Blob> {
    return this.#loaded("toBlob").viewport.toPng();
  }

  /** @internal */
  connectedCallback(): void {
    // What a script set before the element was defined hides the accessors.
    for (const name of WRITABLE.filter((each) => Object.hasOwn(this, each))) {
      const value = this[name];
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    // Where it has been moved to, its colours may differ.
    this.#viewer?.viewport.invalidate();
    if (this.#viewer) return;
    this.#viewer = this.#createViewer();
    for (const name of ["loop", "alt", "no-ground"]) this.attributeChangedCallback(name);
    this.#reload();
  }

  /** @internal */
  disconnectedCallback(): void {
    // An element that is only being moved is back by then, and keeps its scene.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#loading?.cancel();
      this.#viewer?.dispose();
      this.#viewer = undefined;
      this.#shell.cover();
    });
  }

  /** @internal */
  attributeChangedCallback(name: string, before?: string | null, now?: string | null): void {
    if (name === "poster") this.#shell.setPoster(this.poster);
    // What was asked of a file that never came is not meant for the next.
    if (name === "src" && before) this.#wishes = {};
    if (name === "time") this.#wishes.time = undefined;
    if (!this.#viewer) return;
    const { player } = this.#viewer;
    if (name === "loading" && now !== "lazy" && this.#loading?.waitsForSight) this.#reload();
    if (name === "src" || (["motions", "span"].includes(name) && before !== now)) this.#reload();
    if (name === "loop") player.setControls({ looping: this.hasAttribute("loop") });
    if (name === "alt") this.#viewer.describe(this.getAttribute("alt") || "3D view");
    if (name === "no-ground") player.setDisplay({ ground: !this.hasAttribute("no-ground") });
    if (!player.model) return;
    if (name === "skeleton") player.setDisplay({ skeleton: now !== null || !hasShapes(player.model.scene) });
    if (name === "time") player.seek(this.#timeAttribute ?? 0);
    if (name === "camera") this.#chooseCamera(this.#viewer, player.model);
    if (name === "clip") {
      const clip = player.model.clips[this.#clipPosition(player.model)];
      if (clip !== player.clip) player.setClip(clip);
    }
  }

  /** Null, undefined and false remove the attribute. */
  #reflect(name: string, value: string | boolean | null | undefined): void {
    if (value === undefined || value === null || value === false) this.removeAttribute(name);
    else this.setAttribute(name, value === true ? "" : value);
  }

  get #timeAttribute(): number | undefined {
    const seconds = Number.parseFloat(this.getAttribute("time") ?? "");
    return Number.isFinite(seconds) ? seconds : undefined;
  }

  #setPlaying(playing: boolean): void {
    if (this.scene) this.#viewer?.player.setPlaying(playing);
    else this.#wishes.playing = playing;
  }

  #loaded(method: string): Pick<Viewer, "player" | "camera" | "viewport"> & { model: Model } {
    if (!this.#viewer?.player.model) throw new Error(`${method}() needs a file: call it after the "load" event`);
    const { player, camera, viewport } = this.#viewer;
    return { player, camera, viewport, model: this.#viewer.player.model };
  }

  #createViewer(): Viewer {
    const surface = sharedSurface();
    const { canvas } = surface;
    const viewer = new Viewer(surface, (error) => this.#fail("Could not draw the scene", error));
    leaveScrollingToPage(viewer.stage, canvas, this.#shell.root);
    connectKeys(viewer.root, viewerKeys(viewer.player, viewer.camera), () => canvas.focus({ preventScroll: true }));
    viewer.player.setControls({ speed: this.#playbackRate });
    forwardEvents(viewer.player, this);
    this.#shell.root.prepend(viewer.root);
    return viewer;
  }

  /** The position in `names` of what an attribute names. A name that is not there is a slip worth a warning. */
  #named(attribute: string, names: readonly string[]): number {
    const name = this.getAttribute(attribute);
    if (!name) return -1;
    // Blender exports its action "Walk" as "Armature|Walk".
    const position = names.includes(name) ? names.indexOf(name) : names.findIndex((each) => each.endsWith(`|${name}`));
    if (position < 0) {
      console.warn(`<rigreel-viewer>: ${this.src} has no ${attribute} "${name}". It has ${JSON.stringify(names)}.`);
    }
    return position;
  }

  #clipPosition({ clips, defaultClip, origin }: Model): number {
    const labels = clips.map(({ label }) => label);
    // Whoever gives motions wants to see them.
    const usual = clips.find((clip) => clip.origin !== origin) ?? defaultClip;
    const position = this.#named("clip", labels);
    return position >= 0 ? position : clips.indexOf(usual ?? clips[0]);
  }

  #chooseCamera({ camera }: Viewer, { scene, playback }: Model): void {
    const views = scene.views.map(({ name }) => name);
    const cameras = playback.pose.cameras().map(({ node }) => scene.nodes.names[node]);
    const index = this.#named("camera", [...views, ...cameras]);
    if (index < 0) camera.open();
    else camera.use(index < views.length ? { kind: "view", index } : { kind: "camera", index: index - views.length });
  }

  #reload(): void {
    const viewer = this.#viewer;
    this.#loading?.cancel();
    this.#error = undefined;
    this.#shell.cover();
    viewer?.player.show(undefined);
    if (!viewer || !this.src) return;
    const loading = new Loading(this, (loaded) => {
      this.#shell.cover({ progress: loaded });
      this.dispatchEvent(progressEvent(loaded));
    });
    this.#loading = loading;
    loading
      .run(viewer, (model) => this.#show(viewer, model))
      .catch((error) => this.#fail(`Could not open ${loading.fileName}`, error));
  }

  #show(viewer: Viewer, model: Model): void {
    const { time = this.#timeAttribute, playing = this.autoplay && !prefersStillness() } = this.#wishes;
    this.#wishes = {};
    viewer.player.show(model, { clip: this.#clipPosition(model), time, playing });
    if (this.hasAttribute("skeleton")) viewer.player.setDisplay({ skeleton: true });
    if (this.hasAttribute("camera")) this.#chooseCamera(viewer, model);
    this.#shell.uncover();
    this.dispatchEvent(new Event("load"));
  }

  #fail(title: string, error: unknown): void {
    const message = sentence(`${title}: ${reason(error)}`);
    this.#error = error;
    this.#shell.cover({ failure: message });
    this.dispatchEvent(new ErrorEvent("error", { error, message }));
  }
}
