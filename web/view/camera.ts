// The orbit camera, the file's views and cameras, and following a node.
import type { CameraState, Vec3 } from "rigreel";
import { Box3, MathUtils, OrthographicCamera, PerspectiveCamera, Spherical, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Player } from "../player.js";
import { branchOf, diagonal, drawnBox, positionOf, positionsBox, sceneBox } from "./extent.js";

const FIELD_OF_VIEW = 35;
/** Saved views hold no angle, and were composed in a wider lens. */
const VIEW_FIELD_OF_VIEW = 45;
const OPENING_DIRECTION = new Vector3(0.55, 0.38, 1).normalize();
const MARGIN = 1.18;
/** A clip that roams over more than this many times the model's size would leave it a speck if framed whole. */
const MOST_TRAVEL = 4;

export interface CameraSource {
  kind: "view" | "camera";
  index: number;
}

export interface Viewpoint {
  position: Vec3;
  target: Vec3;
  /** Across the picture's shorter side, in degrees. */
  fieldOfView: number;
  /** Present while it looks through one of the file's cameras. */
  lens?: CameraState;
}

/** The angle, in degrees, that sees `factor` times as much. */
function widened(degrees: number, factor: number): number {
  return MathUtils.radToDeg(2 * Math.atan(Math.tan(MathUtils.degToRad(degrees) / 2) * factor));
}

export class Camera {
  /** Undefined while it orbits freely. */
  source: CameraSource | undefined;
  /** True until the user moves it. Until then it frames the model again when the clip or the window changes. */
  automatic = true;
  onSourceChange: (() => void) | undefined;
  /** The space that the clip takes up. */
  readonly stage = new Box3();
  readonly #player: Player;
  readonly #changed: () => void;
  readonly #orbit = new PerspectiveCamera(FIELD_OF_VIEW);
  readonly #perspective = new PerspectiveCamera();
  readonly #orthographic = new OrthographicCamera();
  readonly #controls: OrbitControls;
  #lens: CameraState | undefined;
  /** Where the followed node was last seen. */
  #followed: { node: number; position: Vector3 } | undefined;
  #fieldOfView = FIELD_OF_VIEW;
  #steering = false;

  constructor(player: Player, canvas: HTMLElement, changed: () => void) {
    this.#player = player;
    this.#changed = changed;
    this.#controls = new OrbitControls(this.#orbit, canvas);
    this.#controls.zoomToCursor = true;
    this.#controls.addEventListener("change", () => this.#steering || this.#takeOver());
    player.on("selection", () => this.#startFollowing());
  }

  get target(): Vector3 {
    return this.#controls.target;
  }

  get distance(): number {
    return this.#orbit.position.distanceTo(this.target);
  }

  get viewpoint(): Viewpoint {
    const { position } = this.#orbit;
    const lens = this.#lens && { ...this.#lens, node: -1 };
    return { position: position.toArray(), target: this.target.toArray(), fieldOfView: this.#fieldOfView, lens };
  }

  restore({ position, target, fieldOfView, lens }: Viewpoint): void {
    this.#takeOver();
    this.#place(new Vector3(...position), new Vector3(...target), fieldOfView);
    this.#lens = lens;
  }

  /** Starts a new model on its default view, or framed. */
  open(stage: Box3): void {
    this.stage.copy(stage);
    this.#followed = undefined;
    const views = this.#player.model?.scene.views ?? [];
    // A recording marks no view as its default, but keeps the project's name for it.
    const chosen = views.find(({ isDefault }) => isDefault) ?? views.find(({ name }) => /^default\b/i.test(name));
    this.#place(OPENING_DIRECTION, new Vector3());
    this.frameAll();
    if (chosen) this.use({ kind: "view", index: views.indexOf(chosen) });
    this.automatic = true;
  }

  setStage(stage: Box3): void {
    this.stage.copy(stage);
    if (this.automatic && !this.source) this.frameAll();
  }

  setAspect(aspect: number): void {
    this.#orbit.aspect = aspect;
    this.#settle();
    if (this.automatic && !this.source) this.frameAll();
  }

  use(source: CameraSource): void {
    const view = source.kind === "view" ? this.#player.model?.scene.views[source.index] : undefined;
    this.#takeOver();
    this.#player.follow(-1);
    if (view) this.#place(new Vector3(...view.position), new Vector3(...view.target), VIEW_FIELD_OF_VIEW);
    this.#setSource(source);
  }

  frameAll(): void {
    const { model } = this.#player;
    if (!model) return;
    const now = sceneBox(model);
    const size = diagonal(now);
    const roams = size > 0 && diagonal(this.stage) > size * MOST_TRAVEL;
    // A figure that would walk out of the picture is followed. A recording has no one figure, and is framed whole.
    const { scene, playback } = model;
    const walk = roams && scene.format === "fbx" ? playback.clip : undefined;
    const node = walk ? scene.inPlace(walk).node : -1;
    this.#frame(node >= 0 ? now : now.union(this.stage));
    this.#followed = node < 0 ? undefined : { node, position: positionOf(playback.pose, node, new Vector3()) };
    if (node !== this.#player.following) this.#player.follow(node);
    this.automatic = true;
  }

  frameNode(node: number): void {
    const { model } = this.#player;
    if (!model || node < 0) return;
    const branch = branchOf(model.playback.pose, node);
    let box = drawnBox(model, branch);
    if (box.isEmpty()) box = positionsBox(model.playback.pose, branch).expandByScalar(diagonal(this.stage) * 0.03);
    if (diagonal(box) > 0) this.#frame(box);
  }

  /** Orbits by two angles and scales the distance. */
  nudge(around: number, down: number, zoom: number): void {
    const offset = new Spherical().setFromVector3(this.#orbit.position.clone().sub(this.target));
    offset.set(offset.radius * zoom, offset.phi + down, offset.theta + around).makeSafe();
    this.#takeOver();
    this.#place(new Vector3().setFromSpherical(offset).add(this.target), this.target, this.#fieldOfView);
  }

  /** Catches up with the pose, and gives the camera to draw with. It sees at least `reach` beyond the stage's centre. */
  update(reach: number): PerspectiveCamera | OrthographicCamera {
    const pose = this.#player.model?.playback.pose;
    if (pose && this.#followed) {
      const { node, position } = this.#followed;
      const travel = positionOf(pose, node, new Vector3()).sub(position);
      if (Number.isFinite(travel.lengthSq()))
        for (const each of [position, this.#orbit.position, this.target]) each.add(travel);
    }
    if (this.source?.kind === "camera") this.#lens = pose?.cameras()[this.source.index];
    const camera = this.#lens ? this.#lookThrough(this.#lens) : this.#orbit;
    camera.far = camera.position.distanceTo(this.stage.getCenter(new Vector3())) + Math.max(reach, this.distance * 2);
    camera.near = Math.max(this.distance * 0.02, camera.far * 1e-6);
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    return camera;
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

  #startFollowing(): void {
    const { model, following } = this.#player;
    if (following === (this.#followed?.node ?? -1)) return;
    this.#followed = undefined;
    if (!model || following < 0) return;
    const position = positionOf(model.playback.pose, following, new Vector3());
    const shift = position.clone().sub(this.target);
    this.#takeOver();
    this.#place(shift.add(this.#orbit.position), position, this.#fieldOfView);
    this.#followed = { node: following, position };
  }

  /** Backs away along the line of sight until every corner of the box is in the picture. */
  #frame(box: Box3): void {
    const centre = box.getCenter(new Vector3());
    const toCamera = this.#orbit.quaternion.clone().invert();
    const tangent = (Math.tan(MathUtils.degToRad(FIELD_OF_VIEW) / 2) * Math.max(1, 1 / this.#orbit.aspect)) / MARGIN;
    let distance = 0;
    for (let corner = 0; corner < 8; corner++) {
      const pick = (bit: number) => (corner & bit ? box.max : box.min);
      const { x, y, z } = new Vector3(pick(1).x, pick(2).y, pick(4).z).sub(centre).applyQuaternion(toCamera);
      distance = Math.max(distance, z + Math.max(Math.abs(x) / this.#orbit.aspect, Math.abs(y)) / tangent);
    }
    this.#takeOver();
    this.#place(new Vector3(0, 0, distance).applyQuaternion(this.#orbit.quaternion).add(centre), centre);
  }

  #place(position: Vector3, target: Vector3, fieldOfView = FIELD_OF_VIEW): void {
    if (position.equals(target) || !Number.isFinite(position.distanceTo(target))) return;
    this.#orbit.position.copy(position);
    this.#fieldOfView = fieldOfView;
    this.target.copy(target);
    this.#settle();
    this.#changed();
  }

  #settle(): void {
    this.#orbit.fov = widened(this.#fieldOfView, Math.max(1, 1 / this.#orbit.aspect));
    this.#steering = true;
    this.#controls.update();
    this.#steering = false;
  }

  #takeOver(): void {
    this.automatic = false;
    this.#lens = undefined;
    this.#setSource(undefined);
  }

  #setSource(source: CameraSource | undefined): void {
    this.source = source;
    this.onSourceChange?.();
    this.#changed();
  }
}
