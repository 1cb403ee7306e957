// The picture. While it can be seen, it draws once for each change and runs the clock.
import type { Vec3 } from "rigreel";
import { type Mesh, type Object3D, Plane, Raycaster, Scene, Vector2, Vector3 } from "three";
import type { Anchor, Player } from "../state/player.js";
import { element } from "../ui/dom.js";
import { Camera } from "./camera.js";
import { clipBox, diagonal, sceneBox, worldMatrix } from "./extent.js";
import { Ground, groundPlane } from "./ground.js";
import { Marker } from "./marker.js";
import { Overlay } from "./overlay.js";
import { Palette } from "./palette.js";
import { Skeleton } from "./skeleton.js";
import { Studio } from "./studio.js";
import type { Surface } from "./surface.js";

const MOST_PIXEL_RATIO = 2;
/** A press that moves further is a drag. */
const CLICK_PIXELS = 5;
/** A longer gap, as in a hidden tab, counts as this. */
const LONGEST_STEP_SECONDS = 1;
/** Below this a surface looks right with nothing to reflect. */
const LEAST_METALNESS = 0.3;

/** What the ground and the light were made to suit. A snapshot keeps it, since it lacks the hidden parts. */
export interface Staging {
  box: [min: Vec3, max: Vec3];
  ground: [normal: Vec3, constant: number];
  metal: boolean;
}

export class Viewport {
  readonly camera: Camera;
  /** To be laid over each other, in this order. */
  readonly layers: readonly HTMLElement[];
  readonly #player: Player;
  readonly #surface: Surface;
  readonly #onError: (error: unknown) => void;
  readonly #world = new Scene();
  readonly #studio = new Studio();
  readonly #ground = new Ground();
  readonly #plane = new Plane();
  readonly #palette = new Palette(() => this.invalidate());
  readonly #marker: Marker;
  readonly #overlay: Overlay;
  readonly #observers: readonly (ResizeObserver | IntersectionObserver)[];
  /** Those who wait for a copy of the next picture. */
  #captures: { target: HTMLCanvasElement; done(): void; fail(error: unknown): void }[] = [];
  #model: Player["model"];
  #group: Object3D | undefined;
  #skeleton: Skeleton | undefined;
  #metal = false;
  #inSight = false;
  #request: number | undefined;
  #lastTick: number | undefined;

  constructor(player: Player, surface: Surface, onError: (error: unknown) => void) {
    const { canvas } = surface;
    this.#player = player;
    this.#surface = surface;
    this.#onError = onError;
    this.camera = new Camera(player, canvas);
    this.#marker = new Marker(player);
    this.#overlay = new Overlay(player);
    this.layers = [this.#palette.probes, canvas, this.#overlay.canvas];
    this.#world.add(this.#studio, this.#ground, this.#marker);
    this.#world.environmentIntensity = this.#studio.surroundingsIntensity;

    player.on("model", () => {
      this.#setStage();
      this.camera.open();
    });
    player.on("playback", () => this.#takePlayback());
    player.on("clip", () => this.#changeClip());
    player.on("visibility", () => this.#growStage());
    player.on("pose", () => {
      if (this.#skeleton) this.#skeleton.stale = true;
    });
    player.on("display", () => this.#setDisplay());
    player.on(["pose", "controls", "selection", "display", "measure"], () => this.invalidate());
    this.camera.on("moved", () => this.invalidate());
    surface.onRestored = () => this.invalidate();
    this.#observers = [
      new ResizeObserver(() => this.invalidate()),
      new IntersectionObserver((entries) => {
        this.#inSight = entries[entries.length - 1].isIntersecting;
        this.invalidate();
      }),
    ];
    for (const observer of this.#observers) observer.observe(canvas);
    this.#listenForClicks();
  }

  /** In CSS pixels. */
  get size(): { width: number; height: number } {
    return { width: this.#surface.canvas.clientWidth, height: this.#surface.canvas.clientHeight };
  }

  get staging(): Staging {
    const { min, max } = this.camera.stage;
    const { normal, constant } = this.#plane;
    return { box: [min.toArray(), max.toArray()], ground: [normal.toArray(), constant], metal: this.#metal };
  }

  set staging({ box, ground: [normal, constant], metal }: Staging) {
    this.camera.stage.setFromArray(box.flat());
    this.#ground.cover(this.camera.stage, this.#plane.set(new Vector3(...normal), constant));
    this.#metal = metal;
    this.#setDisplay();
  }

  invalidate(): void {
    this.#request ??= requestAnimationFrame((now) => this.#tick(now));
  }

  /** Draws the next picture at the size of `target`, without the selection's marker, and copies it there. */
  capture(target: HTMLCanvasElement): Promise<void> {
    this.invalidate();
    return new Promise((done, fail) => this.#captures.push({ target, done, fail }));
  }

  /** The picture at the screen's own resolution. */
  async toPng(): Promise<Blob> {
    const { width, height } = this.size;
    const canvas = element("canvas");
    await this.capture(Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio }));
    return new Promise((done, fail) => canvas.toBlob((png) => (png ? done(png) : fail(new Error("it is too large")))));
  }

  dispose(): void {
    if (this.#request !== undefined) cancelAnimationFrame(this.#request);
    for (const { fail } of this.#captures) fail(new Error("the viewer was removed"));
    for (const observer of this.#observers) observer.disconnect();
    this.#skeleton?.dispose();
    for (const part of [this.#ground, this.#marker]) {
      part.traverse((object) => {
        const { geometry, material } = object as Partial<Mesh>;
        for (const each of [geometry, material].flat()) each?.dispose();
      });
    }
    this.#studio.dispose();
    this.camera.dispose();
    this.#surface.dispose();
  }

  #setStage(): void {
    const { model } = this.#player;
    if (!model) return;
    const stage = this.camera.stage.copy(clipBox(model));
    this.#ground.cover(stage, this.#plane.copy(groundPlane(model, stage)));
    this.#metal = model.scene.materials.some(({ metalness }) => metalness > LEAST_METALNESS);
  }

  #changeClip(): void {
    const isNewModel = this.#model !== this.#player.model;
    this.#model = this.#player.model;
    // Another file has its stage by now, and a new reading of the same file keeps it: ground, shadows and view.
    if (isNewModel) return;
    this.#setStage();
    this.camera.reframe();
  }

  /** A layer that is switched on may lie outside the ground, the shadows and the camera's depth range. */
  #growStage(): void {
    const { model } = this.#player;
    const { stage } = this.camera;
    const box = model && sceneBox(model);
    if (!box || box.isEmpty() || stage.containsBox(box)) return;
    this.#ground.cover(stage.union(box), this.#plane.copy(groundPlane(model, stage)));
  }

  #takePlayback(): void {
    this.#skeleton?.dispose();
    this.#skeleton = undefined;
    this.#group?.removeFromParent();
    this.#group = this.#player.model?.playback.group;
    if (this.#group) this.#world.add(this.#group);
  }

  #setDisplay(): void {
    const { model, display } = this.#player;
    this.#ground.visible = display.ground && model !== undefined;
    if (!model) return;
    if (display.skeleton && !this.#skeleton) {
      this.#skeleton = new Skeleton(model, diagonal(this.camera.stage));
      this.#world.add(this.#skeleton);
    }
    if (this.#skeleton) this.#skeleton.visible = display.skeleton;
    this.#world.environment = this.#studio.configure(!model.fileLights, display.shadows, this.#metal);
  }

  #tick(now: number): void {
    const player = this.#player;
    const capture = this.#captures.shift();
    const runs = () => player.playing && this.#inSight;
    try {
      if (runs()) player.advance(Math.min((now - (this.#lastTick ?? now)) / 1000, LONGEST_STEP_SECONDS));
      if (capture) this.#drawInto(capture.target);
      else if (this.#inSight && player.model) this.#draw();
      capture?.done();
    } catch (error) {
      player.setPlaying(false);
      (capture?.fail ?? this.#onError)(error);
    }
    this.#request = undefined;
    this.#lastTick = runs() ? now : undefined;
    // After a capture, the canvas gets its own size and the marker back.
    if (runs() || capture) this.invalidate();
  }

  #drawInto(target: HTMLCanvasElement): void {
    const context = target.getContext("2d") as CanvasRenderingContext2D;
    context.clearRect(0, 0, target.width, target.height);
    if (!this.#player.model || !this.#draw(target)) throw new Error("there is no picture");
    for (const canvas of [this.#surface.canvas, this.#overlay.canvas]) {
      if (!canvas.hidden) context.drawImage(canvas, 0, 0, target.width, target.height);
    }
  }

  /** Gives false when the canvas takes up no room. */
  #draw(captured?: { width: number; height: number }): boolean {
    const { width, height } = this.size;
    if (width === 0 || height === 0) return false;
    const ratio = captured ? captured.height / height : Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
    const { colors } = this.#palette;
    this.#palette.update();
    this.#world.background = this.#palette.opaque ? colors.stage : null;
    this.#ground.setColor(colors.grid);
    const camera = this.camera.update(this.#ground.reach);
    this.#studio.aim(camera, this.camera.target, this.camera.distance, this.camera.stage);
    if (this.#skeleton?.visible) this.#skeleton.update(colors.bone);
    this.#marker.update(camera, colors.accent);
    if (captured) this.#marker.visible = false;
    this.#surface.draw(this.#world, camera, captured?.width ?? Math.round(width * ratio), Math.round(height * ratio));
    this.#overlay.draw(camera, this.#palette, new Vector2(width, height), ratio);
    return true;
  }

  #listenForClicks(): void {
    const { canvas } = this.#surface;
    const player = this.#player;
    const pressed = new Vector2();
    canvas.addEventListener("pointerdown", ({ clientX, clientY }) => pressed.set(clientX, clientY));
    canvas.addEventListener("click", ({ clientX, clientY, offsetX, offsetY, detail }) => {
      if (Math.hypot(clientX - pressed.x, clientY - pressed.y) > CLICK_PIXELS) return;
      if (detail === 2 && !player.anchors) return this.camera.frameSelection();
      const hit = this.#pick(offsetX, offsetY);
      if (!player.anchors) player.select(hit?.node ?? -1);
      else if (hit) player.addAnchor(hit.anchor);
    });
  }

  /** The node at a point of the picture, and that point as it moves with the node. */
  #pick(x: number, y: number): { node: number; anchor: Anchor } | undefined {
    const { model } = this.#player;
    if (!model?.origin) return undefined;
    const { playback } = model;
    const size = new Vector2(this.size.width, this.size.height);
    const at = new Vector2((2 * x) / size.x - 1, 1 - (2 * y) / size.y);
    const camera = this.camera.update(this.#ground.reach);
    const joint = this.#skeleton?.visible ? this.#skeleton.pick(camera, at, size) : -1;
    if (joint >= 0) return { node: joint, anchor: { node: joint, offset: [0, 0, 0] } };
    const raycaster = new Raycaster();
    raycaster.params.Line.threshold = raycaster.params.Points.threshold = this.camera.distance * 0.005;
    raycaster.setFromCamera(at, camera);
    const hit = raycaster.intersectObject(playback.group).find((each) => playback.nodeAt(each) >= 0);
    if (!hit) return undefined;
    const node = playback.nodeAt(hit);
    // A point on a skin moves with the joint that holds it.
    const carrier = playback.nodeAt(hit, { joint: true });
    const toCarrier = worldMatrix(playback.pose, carrier).invert();
    return { node, anchor: { node: carrier, offset: hit.point.applyMatrix4(toCarrier).toArray() } };
  }
}
