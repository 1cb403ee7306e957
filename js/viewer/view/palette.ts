// The picture's colours, which the style sheet chooses.
import { Color, SRGBColorSpace } from "three";
import { element } from "../ui/dom.js";

const NAMES = ["stage", "grid", "accent", "bone", "surface", "text", "path"] as const;

export class Palette {
  /** One invisible child for each colour. While it is displayed, its transition tells of a change by any rule or theme. */
  readonly probes = element("div", "palette");
  readonly colors = Object.fromEntries(NAMES.map((name) => [name, new Color()])) as Record<
    (typeof NAMES)[number],
    Color
  >;
  /** False when the host wants its page to show through the picture. */
  opaque = true;
  /** A canvas turns any CSS colour into sRGB. */
  readonly #mixer = element("canvas").getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
  /** The computed styles that `colors` were made from. */
  readonly #styles: string[] = [];

  constructor(onChange: () => void) {
    for (const name of NAMES) this.probes.appendChild(element("i")).style.color = `var(--${name})`;
    this.probes.addEventListener("transitionend", onChange);
  }

  update(): void {
    for (const [position, name] of NAMES.entries()) {
      const style = getComputedStyle(this.probes.children[position]).color;
      if (style === this.#styles[position]) continue;
      this.#styles[position] = style;
      this.#mixer.clearRect(0, 0, 1, 1);
      this.#mixer.fillStyle = style;
      this.#mixer.fillRect(0, 0, 1, 1);
      const [red, green, blue, alpha] = Array.from(this.#mixer.getImageData(0, 0, 1, 1).data, (byte) => byte / 255);
      this.colors[name].setRGB(red, green, blue, SRGBColorSpace);
      if (name === "stage") this.opaque = alpha === 1;
    }
  }
}
