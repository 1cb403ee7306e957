// The picture with its controls: all that the page and <rigreel-viewer> have in common.
import type { Input } from "./files/input.js";
import { inputAgain, type Loaded, type Progress, readInput, type Span } from "./files/read.js";
import { type ClipRecord, Model } from "./state/model.js";
import { Player, type PlayerSettings } from "./state/player.js";
import { breathe, element } from "./ui/dom.js";
import { createTools } from "./ui/tools.js";
import { createTransport } from "./ui/transport.js";
import type { Camera, Viewpoint } from "./view/camera.js";
import type { Surface } from "./view/surface.js";
import { type Staging, Viewport } from "./view/viewport.js";

/** What it takes to read a model again. */
export interface Recipe {
  /** The model's file, then those whose clips were added to it. */
  inputs: readonly Input[];
  /** By default all of theirs, under their own names. */
  clips?: readonly ClipRecord[];
  span?: Span;
  fileLights?: boolean;
}

/** What it takes to show a model again as it is now. */
export interface Settings {
  player: Partial<PlayerSettings>;
  viewpoint: Viewpoint;
  staging: Staging;
}

export function recipeOf({ files, clipRecords, origin, fileLights }: Model): Recipe {
  return { inputs: files.map(inputAgain), clips: clipRecords, span: origin?.span, fileLights };
}

export function prefersStillness(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

export class Viewer {
  readonly player = new Player();
  readonly viewport: Viewport;
  readonly camera: Camera;
  /** The picture, with what lies over it. */
  readonly stage: HTMLElement;
  /** The stage and the transport. */
  readonly root: HTMLElement;
  readonly #surface: Surface;

  constructor(surface: Surface, onError: (error: unknown) => void) {
    this.#surface = surface;
    this.viewport = new Viewport(this.player, surface, onError);
    this.camera = this.viewport.camera;
    Object.assign(surface.canvas, { className: "picture", tabIndex: 0, role: "application" });
    this.describe("3D view");
    this.stage = element("div", "stage", ...this.viewport.layers, createTools(this.player, this.camera, onError));
    this.root = element("div", "viewer", this.stage, createTransport(this.player));
  }

  get settings(): Settings {
    return { player: this.player.settings, viewpoint: this.camera.viewpoint, staging: this.viewport.staging };
  }

  /** Says what the picture shows, for those who cannot see it. */
  describe(subject: string): void {
    this.#surface.canvas.ariaLabel = `${subject}. Space plays. W, A, S and D orbit, plus and minus zoom, F frames.`;
  }

  /** Makes a scene ready to show, or else frees it. */
  async prepare(loaded: Loaded, { signal, report }: Progress, fileLights = false): Promise<Model> {
    report("Preparing", loaded.name);
    const model = await Model.create(loaded, this.#surface.three, fileLights);
    await breathe();
    if (signal.aborted) model.release();
    signal.throwIfAborted();
    return model;
  }

  /** Reads a model with all its clips. */
  async read({ inputs, clips, span, fileLights }: Recipe, progress: Progress): Promise<Model> {
    const own = await readInput(inputs[0], progress, span);
    const model = await this.prepare(own, progress, fileLights);
    try {
      const files = [own.origin];
      for (const input of inputs.slice(1)) {
        const motion = await readInput(input, progress, span);
        try {
          model.addMotion(motion);
        } finally {
          motion.scene.dispose();
        }
        files.push(motion.origin);
      }
      if (clips) model.arrange(clips, files);
      return model;
    } catch (error) {
      model.release();
      throw error;
    }
  }

  restore(model: Model, { player, viewpoint, staging }: Settings): void {
    this.player.show(model, { ...player, playing: player.playing && !prefersStillness() });
    this.viewport.staging = staging;
    this.camera.restore(viewpoint);
  }

  dispose(): void {
    this.player.show(undefined);
    this.viewport.dispose();
    this.root.remove();
  }
}
