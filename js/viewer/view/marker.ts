// Marks the selected node: its axes, and a box around what its branch draws.
import {
  BoxGeometry,
  type Camera,
  type Color,
  CylinderGeometry,
  EdgesGeometry,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  Vector3,
} from "three";
import type { Player } from "../state/player.js";
import { branchOf, drawnBox, positionOf, worldMatrix } from "./extent.js";

const ON_TOP = { transparent: true, depthTest: false };
const AXIS_COLORS = [0xe5484d, 0x30a46c, 0x3e7bfa];
/** As a share of half the picture's height. */
const AXIS_LENGTH = 0.13;
/** A larger branch keeps its box while the clip plays, and is measured again on a pause. */
const MOST_LIVE_NODES = 500;

export class Marker extends Group {
  readonly #player: Player;
  readonly #lines = new LineBasicMaterial(ON_TOP);
  readonly #box = new LineSegments(new EdgesGeometry(new BoxGeometry()), this.#lines);
  readonly #axes = new Group();
  #branch: number[] | undefined;
  #stale = true;

  constructor(player: Player) {
    super();
    this.#player = player;
    for (const [axis, color] of AXIS_COLORS.entries()) {
      const rod = new CylinderGeometry(0.022, 0.022, 1, 6).translate(0, 0.5, 0);
      const mesh = new Mesh(rod, new MeshBasicMaterial({ color, ...ON_TOP }));
      mesh.quaternion.setFromUnitVectors(new Vector3(0, 1, 0), new Vector3().setComponent(axis, 1));
      this.#axes.add(mesh);
    }
    // A group's own order would come before its children's.
    for (const part of [this.#box, ...this.#axes.children]) part.renderOrder = 11;
    this.add(this.#box, this.#axes);
    player.on(["selection", "visibility", "controls"], () => {
      this.#branch = undefined;
    });
    player.on("pose", () => {
      this.#stale = true;
      // A recording can change a node's parent.
      if (!player.playing) this.#branch = undefined;
    });
  }

  update(camera: Camera, color: Color): void {
    const { model, selected } = this.#player;
    this.visible = selected >= 0;
    if (!model || selected < 0) return;
    const { pose } = model.playback;
    if (!this.#branch || (this.#stale && this.#branch.length <= MOST_LIVE_NODES)) {
      this.#branch ??= branchOf(pose, selected);
      this.#stale = false;
      const box = drawnBox(model, this.#branch);
      this.#box.visible = !box.isEmpty();
      box.getCenter(this.#box.position);
      box.getSize(this.#box.scale).addScalar(1e-9);
    }
    this.#lines.color.copy(color);
    const { position, quaternion, scale } = this.#axes;
    worldMatrix(pose, selected).decompose(position, quaternion, scale);
    const depth = "fov" in camera ? positionOf(pose, selected, position).distanceTo(camera.position) : 1;
    scale.setScalar((depth * AXIS_LENGTH) / camera.projectionMatrix.elements[5]);
  }
}
