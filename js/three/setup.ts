// What a playback and a crowd both do before they make any object.
import type { Scene } from "rigreel";
import { checkType } from "../common/checks.js";
import { Assets } from "./assets.js";
import type { Images } from "./materials/images.js";
import { shadingFor } from "./renderer.js";
import type { Shading } from "./shaders/shading.js";
import type { PlaybackOptions, PlaybackWarning } from "./types.js";

export interface Setup {
  /** For the caller to release. */
  readonly assets: Assets;
  readonly images: Images;
  readonly shading: Shading;
}

const CHOICES = { parallaxHeightChannel: ["r", "g", "b", "a"], alpha: ["auto", "blend", "ignore"] };

function checkOptions(options: PlaybackOptions): void {
  checkType("options", options, "object");
  for (const name of ["parallaxHeightChannel", "alpha"] as const) {
    const value = options[name] ?? CHOICES[name][0];
    if (!CHOICES[name].includes(value))
      throw new RangeError(`${name} must be one of ${CHOICES[name].join(", ")}, got ${value}`);
  }
  for (const name of ["resolveStreamTexture", "onWarning"] as const) {
    if (options[name] !== undefined && typeof options[name] !== "function")
      throw new TypeError(`${name} must be a function`);
  }
}

/** Checks the arguments, chooses the shading and decodes the images. */
export async function prepare(scene: Scene, options: PlaybackOptions): Promise<Setup> {
  if (typeof scene?.createPose !== "function") throw new TypeError("scene must be a Scene from load()");
  checkOptions(options);
  const shading = await shadingFor(options.three);
  const assets = Assets.acquire(scene);
  const images = assets.images(shading.longestSide);
  await images.ready;
  return { assets, images, shading };
}

/** Each message once, beginning with those of the images. */
export class Warnings {
  readonly list: PlaybackWarning[] = [];
  readonly #options: PlaybackOptions;

  constructor(images: Images, options: PlaybackOptions) {
    this.#options = options;
    for (const warning of images.warnings) this.warn(warning);
  }

  readonly warn = (warning: PlaybackWarning): void => {
    if (this.list.some(({ message }) => message === warning.message)) return;
    this.list.push(warning);
    this.#options.onWarning?.(warning);
  };
}
