// The selected node's path and the measurement, drawn flat over the picture: GPU lines are one pixel wide.
import { type Camera, type Vector2, Vector3 } from "three";
import type { Player } from "../state/player.js";
import { element } from "../ui/dom.js";
import { length } from "../ui/format.js";
import { anchorPosition } from "./extent.js";
import type { Palette } from "./palette.js";
import { type Stretch, tracePath } from "./path.js";

export class Overlay {
  readonly canvas = element("canvas", "overlay");
  readonly #context = this.canvas.getContext("2d") as CanvasRenderingContext2D;
  readonly #player: Player;
  #path: { key: string; stretches: Stretch[] } | undefined;

  constructor(player: Player) {
    this.#player = player;
    this.canvas.hidden = true;
    player.on("clip", () => {
      this.#path = undefined;
    });
  }

  /** `size` is in CSS pixels, and `ratio` turns them into the canvas's own. */
  draw(camera: Camera, { colors }: Palette, size: Vector2, ratio: number): void {
    const { model, display, selected, anchors = [] } = this.#player;
    const showsPath = display.path && selected >= 0;
    this.canvas.hidden = !showsPath && anchors.length === 0;
    if (!model || this.canvas.hidden) return;
    const [width, height] = [size.x, size.y].map((side) => Math.round(side * ratio));
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    this.#context.reset();
    this.#context.scale(ratio, ratio);
    Object.assign(this.#context, { lineCap: "round", lineJoin: "round" });
    const toPixels = (point: Vector3) => {
      const { x, y, z } = point.project(camera);
      return Math.abs(z) < 1 ? point.set(((x + 1) * size.x) / 2, ((1 - y) * size.y) / 2, 0) : undefined;
    };
    if (showsPath) this.#drawPath(toPixels, colors.path.getStyle());
    const ends = anchors.map((anchor) => anchorPosition(model.playback.pose, anchor));
    const label = ends.length === 2 ? length(ends[0].distanceTo(ends[1])) : "";
    const pixels = ends.flatMap((end) => toPixels(end) ?? []);
    this.#drawRuler(pixels, label, colors.text.getStyle(), colors.surface.getStyle());
  }

  /** The part that is still to come is paler. */
  #drawPath(toPixels: (point: Vector3) => Vector3 | undefined, color: string): void {
    const player = this.#player;
    const key = `${player.selected} ${player.span}`;
    if (this.#path?.key !== key) this.#path = { key, stretches: tracePath(player) };
    const [past, whole] = [new Path2D(), new Path2D()];
    const point = new Vector3();
    for (const { times, positions } of this.#path.stretches) {
      let joined = false;
      for (const [at, time] of times.entries()) {
        const pixel = toPixels(point.fromArray(positions, at * 3));
        const pen = joined ? "lineTo" : "moveTo";
        if (pixel) whole[pen](pixel.x, pixel.y);
        if (pixel && time <= player.time) past[pen](pixel.x, pixel.y);
        joined = pixel !== undefined;
      }
    }
    const context = Object.assign(this.#context, { strokeStyle: color, lineWidth: 2.5, globalAlpha: 0.45 });
    context.stroke(whole);
    context.globalAlpha = 1;
    context.stroke(past);
  }

  #drawRuler(ends: readonly Vector3[], label: string, ink: string, paper: string): void {
    const context = this.#context;
    const shape = new Path2D();
    for (const { x, y } of ends) shape.lineTo(x, y);
    for (const { x, y } of ends) {
      shape.moveTo(x + 3, y);
      shape.arc(x, y, 3, 0, 2 * Math.PI);
    }
    Object.assign(context, { strokeStyle: paper, lineWidth: 5 }).stroke(shape);
    Object.assign(context, { strokeStyle: ink, lineWidth: 2 }).stroke(shape);
    if (ends.length < 2) return;
    const { x, y } = ends[0].clone().lerp(ends[1], 0.5);
    Object.assign(context, { font: "600 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
    const width = context.measureText(label).width + 14;
    context.beginPath();
    context.roundRect(x - width / 2, y - 28, width, 20, 6);
    Object.assign(context, { fillStyle: ink }).fill();
    Object.assign(context, { fillStyle: paper }).fillText(label, x, y - 17.5);
  }
}
