// A text as a picture on a quad.
import type { Text } from "rigreel";
import { CanvasTexture, PlaneGeometry, SRGBColorSpace, type Texture } from "three";
import { ANISOTROPY } from "../materials/images.js";

const FONT_PIXELS = 64;
const LONGEST_SIDE = 2048;
/** In font heights. */
const LINE_SPACING = 1.2;
const MARGIN = 0.15;
/** Stands in for measuring where there is no canvas. */
const TYPICAL_CHARACTER_WIDTH = 0.55;

/** How far the middle of the text lies above its node, in half heights. */
const RISES = { top: -1, middle: 0, bottom: 1 };

export class Label {
  /** In the XY plane, centred in x. */
  readonly geometry: PlaneGeometry;
  /** White, with the letters in its alpha. Undefined where there is no canvas. */
  readonly texture: Texture | undefined;

  constructor({ value, fontFamily, size, anchor }: Text) {
    const lines = value.split(/\r\n|\r|\n/);
    const context = typeof OffscreenCanvas === "function" ? new OffscreenCanvas(1, 1).getContext("2d") : null;
    const font = (pixels: number) => `${pixels}px "${fontFamily.replace(/["\\\n\r\f]/g, "")}", sans-serif`;
    if (context) context.font = font(FONT_PIXELS);
    const measure = (line: string) =>
      context ? context.measureText(line).width / FONT_PIXELS : line.length * TYPICAL_CHARACTER_WIDTH;
    const width = lines.reduce((widest, line) => Math.max(widest, measure(line)), 0) + 2 * MARGIN;
    const height = lines.length * LINE_SPACING + 2 * MARGIN;
    this.geometry = new PlaneGeometry(width * size, height * size);
    this.geometry.translate(0, RISES[anchor] * (height / 2 - MARGIN) * size, 0);
    if (!context) return;

    const pixels = Math.min(FONT_PIXELS, LONGEST_SIDE / Math.max(width, height));
    const { canvas } = context;
    canvas.width = Math.ceil(width * pixels);
    canvas.height = Math.ceil(height * pixels);
    // A canvas keeps no colour where it is quite clear, and filtering would then darken the letters' edges.
    context.fillStyle = "rgb(255 255 255 / 0.004)";
    context.fillRect(0, 0, canvas.width, canvas.height);
    Object.assign(context, { font: font(pixels), fillStyle: "white", textAlign: "center", textBaseline: "middle" });
    for (const [row, line] of lines.entries()) {
      context.fillText(line, canvas.width / 2, (MARGIN + (row + 0.5) * LINE_SPACING) * pixels);
    }
    this.texture = Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace, anisotropy: ANISOTROPY });
  }

  dispose(): void {
    this.geometry.dispose();
    this.texture?.dispose();
  }
}
