// The picture's colours, which the style sheet chooses.
import { Color, SRGBColorSpace } from "three";
import { element } from "../ui/dom.js";

const NAMES = ["stage", "grid", "accent", "bone", "surface", "text", "path"] as const;

export class Palette {
  /** One invisible child for each colour. Its transition tells of a change, whatever rule or theme caused it. */
  readonly probes = element("div", "palette");
  readonly colors = Object.fromEntries(NAMES.map((name) => [name, new Color()])) as Record<
    (typeof NAMES)[number],
    Color
  >;
  /** False when the host wants its page to show through the picture. */
  opaque = true;
  /** A canvas turns any CSS colour into sRGB. */
  readonly #mixer = element("canvas").getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
  #stale = true;

  constructor(onChange: () => void) {
    for (const name of NAMES) this.probes.appendChild(element("i")).style.color = `var(--${name})`;
    this.probes.addEventListener("transitionend", () => {
      this.#stale = true;
      onChange();
    });
  }

  update(): void {
    if (!this.#stale) return;
    this.#stale = false;
    for (const [position, name] of NAMES.entries()) {
      this.#mixer.clearRect(0, 0, 1, 1);
      this.#mixer.fillStyle = getComputedStyle(this.probes.children[position]).color;
      this.#mixer.fillRect(0, 0, 1, 1);
      const [red, green, blue, alpha] = Array.from(this.#mixer.getImageData(0, 0, 1, 1).data, (byte) => byte / 255);
      this.colors[name].setRGB(red, green, blue, SRGBColorSpace);
      if (name === "stage") this.opaque = alpha === 1;
    }
  }
}
