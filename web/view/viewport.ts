// The picture. It draws once for each change, and runs the clock while a clip plays.
import type { RendererSetup } from "rigreel/three";
import { Color, type Object3D, Raycaster, Scene, Vector2 } from "three";
import type { Model, Player } from "../player.js";
import { Camera } from "./camera.js";
import { clipBox, diagonal, sceneBox } from "./extent.js";
import { Ground, groundPlane } from "./ground.js";
import { Marker } from "./marker.js";
import { Skeleton } from "./skeleton.js";
import { Studio } from "./studio.js";

const MOST_PIXEL_RATIO = 2;
/** A press that moves further is a drag. */
const CLICK_PIXELS = 5;
/** A longer gap, as in a hidden tab, counts as this. */
const LONGEST_STEP_SECONDS = 1;

export class Viewport {
  readonly camera: Camera;
  readonly three: RendererSetup["three"];
  readonly #player: Player;
  readonly #renderer: RendererSetup["renderer"];
  readonly #canvas: HTMLCanvasElement;
  readonly #onError: (error: unknown) => void;
  readonly #world = new Scene();
  readonly #studio = new Studio();
  readonly #ground = new Ground();
  readonly #marker: Marker;
  readonly #colors = { stage: new Color(), grid: new Color(), accent: new Color(), bone: new Color() };
  readonly #size = new Vector2();
  #model: Model | undefined;
  #group: Object3D | undefined;
  #skeleton: Skeleton | undefined;
  #requested = false;
  #lastTick: number | undefined;

  constructor(player: Player, { renderer, three }: RendererSetup, onError: (error: unknown) => void) {
    this.three = three;
    this.#player = player;
    this.#renderer = renderer;
    this.#canvas = renderer.domElement as HTMLCanvasElement;
    this.#onError = onError;
    this.camera = new Camera(player, this.#canvas, () => this.#invalidate());
    this.#marker = new Marker(player);
    this.#world.add(this.#studio, this.#ground, this.#marker);
    this.#world.background = this.#colors.stage;
    this.#world.environmentIntensity = this.#studio.surroundingsIntensity;

    player.on("clip", () => this.#setStage());
    player.on("visibility", () => this.#growStage());
    player.on("pose", () => {
      if (this.#skeleton) this.#skeleton.stale = true;
    });
    player.on("display", () => this.#setDisplay());
    player.on(["pose", "controls", "selection", "display"], () => this.#invalidate());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#readColors());
    this.#readColors();
    new ResizeObserver(() => this.#resize()).observe(this.#canvas);
    this.#canvas.addEventListener("webglcontextrestored", () => this.#invalidate());
    if ("onDeviceLost" in renderer) {
      const { onDeviceLost } = renderer;
      renderer.onDeviceLost = (info) => {
        onDeviceLost.call(renderer, info);
        onError('The graphics device was lost. Reload the page, or add "?backend=webgl" to its address');
      };
    }
    this.#listenForClicks();
  }

  #readColors(): void {
    const style = getComputedStyle(this.#canvas);
    for (const [name, color] of Object.entries(this.#colors)) color.set(style.getPropertyValue(`--${name}`).trim());
    this.#ground.setColor(this.#colors.grid);
    this.#invalidate();
  }

  #resize(): void {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    if (width === 0 || height === 0 || (width === this.#size.x && height === this.#size.y)) return;
    this.#size.set(width, height);
    this.camera.setAspect(width / height);
    this.#invalidate();
  }

  #setStage(): void {
    const { model } = this.#player;
    if (!model) return;
    const stage = clipBox(model);
    this.#ground.cover(stage, groundPlane(model, stage));
    if (model === this.#model) this.camera.setStage(stage);
    else {
      this.#model = model;
      this.#skeleton?.dispose();
      this.#skeleton = undefined;
      this.camera.open(stage);
    }
  }

  /** A layer that is switched on may lie outside the ground, the shadows and the camera's depth range. */
  #growStage(): void {
    const { model } = this.#player;
    const { stage } = this.camera;
    const box = model && sceneBox(model);
    if (!box || box.isEmpty() || stage.containsBox(box)) return;
    this.#ground.cover(stage.union(box), groundPlane(model, stage));
  }

  #setDisplay(): void {
    const { model, display } = this.#player;
    if (!model) return;
    if (this.#group !== model.playback.group) {
      this.#group?.removeFromParent();
      this.#group = model.playback.group;
      this.#world.add(this.#group);
    }
    if (display.skeleton && !this.#skeleton) {
      this.#skeleton = new Skeleton(model, diagonal(this.camera.stage));
      this.#world.add(this.#skeleton);
    }
    if (this.#skeleton) this.#skeleton.visible = display.skeleton;
    this.#ground.visible = display.ground;
    const metal = model.scene.materials.some(({ metalness }) => metalness > 0.3);
    this.#world.environment = this.#studio.configure(!display.fileLights, display.shadows, metal);
  }

  #invalidate(): void {
    if (this.#requested) return;
    this.#requested = true;
    requestAnimationFrame((now) => this.#tick(now));
  }

  #tick(now: number): void {
    const player = this.#player;
    try {
      const elapsed = (now - (this.#lastTick ?? now)) / 1000;
      if (player.playing) player.advance(Math.min(elapsed, LONGEST_STEP_SECONDS));
      if (player.model && this.#size.x > 0) this.#draw();
    } catch (error) {
      player.setPlaying(false);
      this.#onError(error);
    }
    this.#requested = false;
    this.#lastTick = player.playing ? now : undefined;
    if (player.playing) this.#invalidate();
  }

  #draw(): void {
    const renderer = this.#renderer;
    const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
    // Resizing clears the canvas, so it waits until there is a picture to put there.
    if (!renderer.getSize(new Vector2()).equals(this.#size) || renderer.getPixelRatio() !== ratio) {
      renderer.setDrawingBufferSize(this.#size.x, this.#size.y, ratio);
    }
    const camera = this.camera.update(this.#ground.reach);
    this.#studio.aim(camera, this.camera.target, this.camera.distance, this.camera.stage);
    if (this.#skeleton?.visible) this.#skeleton.update(this.#colors.bone);
    this.#marker.update(camera, this.#colors.accent);
    renderer.render(this.#world, camera);
  }

  #listenForClicks(): void {
    const pressed = new Vector2();
    this.#canvas.addEventListener("pointerdown", ({ clientX, clientY }) => pressed.set(clientX, clientY));
    this.#canvas.addEventListener("click", ({ clientX, clientY, offsetX, offsetY, detail }) => {
      if (Math.hypot(clientX - pressed.x, clientY - pressed.y) > CLICK_PIXELS) return;
      const node = detail === 2 ? this.#player.selected : this.#pick(offsetX, offsetY);
      if (detail !== 2) this.#player.select(node);
      else if (node >= 0) this.camera.frameNode(node);
      else this.camera.frameAll();
    });
  }

  #pick(x: number, y: number): number {
    const { model } = this.#player;
    if (!model?.origin) return -1;
    const at = new Vector2((2 * x) / this.#size.x - 1, 1 - (2 * y) / this.#size.y);
    const camera = this.camera.update(this.#ground.reach);
    const joint = this.#skeleton?.visible ? this.#skeleton.pick(camera, at, this.#size) : -1;
    if (joint >= 0) return joint;
    const raycaster = new Raycaster();
    raycaster.params.Line.threshold = raycaster.params.Points.threshold = this.camera.distance * 0.005;
    raycaster.setFromCamera(at, camera);
    const nodes = raycaster.intersectObject(model.playback.group).map((hit) => model.playback.nodeAt(hit));
    return nodes.find((node) => node >= 0) ?? -1;
  }
}
