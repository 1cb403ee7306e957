// The orbit camera, the file's views and cameras, and following a node.
import type { CameraState, Vec3 } from "rigreel";
import { Box3, MathUtils, OrthographicCamera, PerspectiveCamera, Spherical, TOUCH, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { Emitter } from "../state/emitter.js";
import type { Player } from "../state/player.js";
import { branchOf, diagonal, drawnBox, positionOf, positionsBox, sceneBox } from "./extent.js";

const FIELD_OF_VIEW = 35;
/** Saved views hold no angle, and were composed in a wider lens. */
const VIEW_FIELD_OF_VIEW = 45;
const OPENING_DIRECTION = new Vector3(0.55, 0.38, 1).normalize();
const MARGIN = 1.18;
/** A clip that roams over more than this many times the model's size would leave it a speck if framed whole. */
const MOST_TRAVEL = 4;
/** A window whose shape differs by less than this shows the same picture. */
const SAME_ASPECT = 0.01;

/** `index` is the followed node, or a position in scene.views or pose.cameras(). */
export type CameraMode = { kind: "orbit" } | { kind: "follow" | "view" | "camera"; index: number };

const ORBIT: CameraMode = { kind: "orbit" };

/** The camera's whole state at one time of the clip. */
export interface Viewpoint {
  mode: CameraMode;
  position: Vec3;
  target: Vec3;
  /** Across the picture's shorter side, in degrees. */
  fieldOfView: number;
  /** Present while it looks through one of the file's cameras. */
  lens?: CameraState;
  /** Present while the viewer chose the view: the shape of the picture that it was chosen for. */
  framedAspect?: number;
}

/** The angle, in degrees, that sees `factor` times as much. */
function widened(degrees: number, factor: number): number {
  return MathUtils.radToDeg(2 * Math.atan(Math.tan(MathUtils.degToRad(degrees) / 2) * factor));
}

export class Camera extends Emitter<"mode" | "moved"> {
  /** The space that the clip takes up. */
  readonly stage = new Box3();
  readonly #player: Player;
  readonly #canvas: HTMLElement;
  readonly #orbit = new PerspectiveCamera(FIELD_OF_VIEW);
  readonly #perspective = new PerspectiveCamera();
  readonly #orthographic = new OrthographicCamera();
  readonly #controls: OrbitControls;
  /** Where the followed node was last seen. */
  readonly #followed = new Vector3();
  #mode = ORBIT;
  /** Set by frameAll() until the user chooses a view. So long, a new clip or shape of window is framed again. */
  #framedAspect: number | undefined;
  #lens: CameraState | undefined;
  #fieldOfView = FIELD_OF_VIEW;
  #steering = false;

  constructor(player: Player, canvas: HTMLElement) {
    super();
    this.#player = player;
    this.#canvas = canvas;
    this.#controls = new OrbitControls(this.#orbit, canvas);
    this.#controls.addEventListener("change", () => this.#steering || this.#takeOver());
  }

  get mode(): CameraMode {
    return this.#mode;
  }

  /** A node, or -1. */
  get following(): number {
    return this.#mode.kind === "follow" ? this.#mode.index : -1;
  }

  get target(): Vector3 {
    return this.#controls.target;
  }

  get distance(): number {
    return this.#orbit.position.distanceTo(this.target);
  }

  get viewpoint(): Viewpoint {
    this.#catchUp();
    return {
      mode: this.#mode,
      position: this.#orbit.position.toArray(),
      target: this.target.toArray(),
      fieldOfView: this.#fieldOfView,
      lens: this.#lens && { ...this.#lens, node: -1 },
      framedAspect: this.#framedAspect,
    };
  }

  /** The player must be at the viewpoint's time. */
  restore({ mode, position, target, fieldOfView, lens, framedAspect }: Viewpoint): void {
    this.#place(new Vector3(...position), new Vector3(...target), fieldOfView);
    this.#setMode(mode);
    this.#lens = lens;
    this.#framedAspect = framedAspect;
  }

  /** Starts a new model on its default view, or framed. */
  open(): void {
    const views = this.#player.model?.scene.views ?? [];
    // A recording marks no view as its default, but keeps the project's name for it.
    const chosen = views.find(({ isDefault }) => isDefault) ?? views.find(({ name }) => /^default\b/i.test(name));
    this.#setMode(ORBIT);
    this.#place(OPENING_DIRECTION, new Vector3());
    this.frameAll();
    if (chosen) this.use({ kind: "view", index: views.indexOf(chosen) });
  }

  /** Frames the model again, unless the user has chosen the view. */
  reframe(): void {
    if (this.#framedAspect !== undefined) this.frameAll();
  }

  use(mode: CameraMode): void {
    this.#catchUp();
    const view = mode.kind === "view" ? this.#player.model?.scene.views[mode.index] : undefined;
    if (view) this.#place(new Vector3(...view.position), new Vector3(...view.target), VIEW_FIELD_OF_VIEW);
    if (mode.kind === "follow") this.#centre(mode.index);
    this.#setMode(mode);
  }

  /** -1 stops following. */
  follow(node: number): void {
    if (node >= 0) this.use({ kind: "follow", index: node });
    else if (this.following >= 0) this.use(ORBIT);
  }

  frameAll(): void {
    const { model, clip } = this.#player;
    if (!model) return;
    const now = sceneBox(model);
    const size = diagonal(now);
    const roams = size > 0 && diagonal(this.stage) > size * MOST_TRAVEL;
    // A figure that would walk out of the picture is followed. A recording has no one figure, and is framed whole.
    const held = roams && clip && !model.scene.isRecording ? model.scene.inPlace(clip.clip) : undefined;
    const node = held?.node ?? -1;
    held?.dispose();
    this.#frame(node >= 0 ? now : now.union(this.stage));
    this.#setMode(node >= 0 ? { kind: "follow", index: node } : ORBIT);
    this.#framedAspect = this.#orbit.aspect;
  }

  /** It ends the following of any other node. */
  frameNode(node: number): void {
    const { model } = this.#player;
    if (!model || node < 0) return;
    const branch = branchOf(model.playback.pose, node);
    let box = drawnBox(model, branch);
    if (box.isEmpty()) box = positionsBox(model.playback.pose, branch).expandByScalar(diagonal(this.stage) * 0.03);
    if (!(diagonal(box) > 0)) return;
    this.#frame(box);
    this.#setMode(node === this.following ? this.#mode : ORBIT);
  }

  /** Everything, when nothing is selected. */
  frameSelection(): void {
    if (this.#player.selected >= 0) this.frameNode(this.#player.selected);
    else this.frameAll();
  }

  /** Orbits by two angles and scales the distance. */
  nudge(around: number, down: number, zoom: number): void {
    this.#catchUp();
    const offset = new Spherical().setFromVector3(this.#orbit.position.clone().sub(this.target));
    offset.set(offset.radius * zoom, offset.phi + down, offset.theta + around).makeSafe();
    this.#place(new Vector3().setFromSpherical(offset).add(this.target), this.target, this.#fieldOfView);
    this.#takeOver();
  }

  /** Catches up with the pose and the canvas, and gives the camera to draw with. It sees `reach` beyond the stage's centre. */
  update(reach: number): PerspectiveCamera | OrthographicCamera {
    const camera = this.#catchUp();
    camera.far = camera.position.distanceTo(this.stage.getCenter(new Vector3())) + Math.max(reach, this.distance * 2);
    camera.near = Math.max(this.distance * 0.02, camera.far * 1e-6);
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    return camera;
  }

  dispose(): void {
    this.#controls.dispose();
  }

  /** It is read whenever it is needed, so no view depends on whether a picture has been drawn since it changed. */
  #readAspect(): number {
    const aspect = this.#canvas.clientWidth / this.#canvas.clientHeight;
    if (aspect > 0 && Number.isFinite(aspect) && aspect !== this.#orbit.aspect) {
      this.#orbit.aspect = aspect;
      this.#settle();
    }
    return this.#orbit.aspect;
  }

  #catchUp(): PerspectiveCamera | OrthographicCamera {
    const aspect = this.#readAspect();
    if (Math.abs(aspect / (this.#framedAspect ?? aspect) - 1) > SAME_ASPECT) this.frameAll();
    const pose = this.#player.model?.playback.pose;
    if (pose && this.following >= 0) {
      const travel = positionOf(pose, this.following, new Vector3()).sub(this.#followed);
      if (Number.isFinite(travel.lengthSq())) {
        for (const each of [this.#followed, this.#orbit.position, this.target]) each.add(travel);
      }
    }
    if (this.#mode.kind === "camera") this.#lens = pose?.cameras()[this.#mode.index];
    return this.#lens ? this.#lookThrough(this.#lens) : this.#orbit;
  }

  /** The file's whole frame fits in the picture. The orbit waits at the same place, for a drag to start from. */
  #lookThrough(lens: CameraState): PerspectiveCamera | OrthographicCamera {
    const { aspect } = this.#orbit;
    const widen = Math.max(1, lens.aspectRatio / aspect || 1);
    const fov = widened(MathUtils.radToDeg(lens.fieldOfView), widen);
    const top = (lens.height / 2) * widen;
    const isFlat = lens.projection === "orthographic";
    const camera = isFlat
      ? Object.assign(this.#orthographic, { top, bottom: -top, right: top * aspect, left: -top * aspect })
      : Object.assign(this.#perspective, { fov, aspect });
    const { position, up } = camera;
    position.fromArray(lens.position);
    up.fromArray(lens.up);
    const ahead = new Vector3(...lens.direction);
    const depth = Math.max(this.stage.getCenter(new Vector3()).sub(position).dot(ahead), diagonal(this.stage) * 0.1);
    camera.lookAt(ahead.multiplyScalar(depth).add(position));
    this.#orbit.position.copy(position);
    this.#fieldOfView = isFlat ? FIELD_OF_VIEW : widened(fov, Math.min(1, aspect));
    this.target.copy(ahead);
    this.#settle();
    return camera;
  }

  /** Slides sideways until the node is in the middle. It stays as far ahead, and so as large. */
  #centre(node: number): void {
    const { model } = this.#player;
    if (!model) return;
    const { pose } = model.playback;
    const box = drawnBox(model, branchOf(pose, node));
    const centre = box.isEmpty() ? positionOf(pose, node, new Vector3()) : box.getCenter(new Vector3());
    const ahead = this.#orbit.getWorldDirection(new Vector3());
    const toNode = centre.clone().sub(this.#orbit.position);
    // One that is beside or behind the camera has no size to keep, and keeps half its distance.
    const depth = Math.max(toNode.dot(ahead), toNode.length() / 2);
    this.#place(centre.clone().addScaledVector(ahead, -depth), centre, this.#fieldOfView);
  }

  /** Backs away along the line of sight until every corner of the box is in the picture. */
  #frame(box: Box3): void {
    const aspect = this.#readAspect();
    const centre = box.getCenter(new Vector3());
    const toCamera = this.#orbit.quaternion.clone().invert();
    const tangent = (Math.tan(MathUtils.degToRad(FIELD_OF_VIEW) / 2) * Math.max(1, 1 / aspect)) / MARGIN;
    let distance = 0;
    for (let corner = 0; corner < 8; corner++) {
      const pick = (bit: number) => (corner & bit ? box.max : box.min);
      const { x, y, z } = new Vector3(pick(1).x, pick(2).y, pick(4).z).sub(centre).applyQuaternion(toCamera);
      distance = Math.max(distance, z + Math.max(Math.abs(x) / aspect, Math.abs(y)) / tangent);
    }
    this.#place(new Vector3(0, 0, distance).applyQuaternion(this.#orbit.quaternion).add(centre), centre);
  }

  #place(position: Vector3, target: Vector3, fieldOfView = FIELD_OF_VIEW): void {
    if (position.equals(target) || !Number.isFinite(position.distanceTo(target))) return;
    this.#orbit.position.copy(position);
    this.#fieldOfView = fieldOfView;
    this.target.copy(target);
    this.#settle();
    this.emit("moved");
  }

  #settle(): void {
    this.#orbit.fov = widened(this.#fieldOfView, Math.max(1, 1 / this.#orbit.aspect));
    this.#steering = true;
    this.#controls.update();
    this.#steering = false;
  }

  /** The user moved the camera. That leaves a view or a file's camera, but goes on following. */
  #takeOver(): void {
    if (this.following < 0) this.#setMode(ORBIT);
    this.#framedAspect = undefined;
    this.emit("moved");
  }

  #setMode(mode: CameraMode): void {
    const pose = this.#player.model?.playback.pose;
    const follows = mode.kind === "follow";
    if (follows && pose) positionOf(pose, mode.index, this.#followed);
    // Zooming towards the pointer, and the pan that comes with a pinch, would push a followed node aside.
    this.#controls.zoomToCursor = !follows;
    this.#controls.touches.TWO = follows ? TOUCH.DOLLY_ROTATE : TOUCH.DOLLY_PAN;
    this.#mode = mode;
    this.#lens = this.#framedAspect = undefined;
    this.emit("mode", "moved");
  }
}
