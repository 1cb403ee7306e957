// Opens files. One load runs at a time, and the scene that is shown stays until the next one is ready to draw.
import type { Scene } from "rigreel";
import { createPlayback, type Playback } from "rigreel/three";
import type { LocalFile } from "./files/dropped.js";
import type { Input } from "./files/input.js";
import { isImage, type LocalModel, modelsAmong, withFiles } from "./files/local.js";
import { type Loaded, type Progress, readInput } from "./files/read.js";
import { readSavedPage, type Settings } from "./files/saved.js";
import { addMotion, isMotionFor } from "./motion.js";
import { firstMovingClip, type Model, type Player } from "./player.js";
import { Chooser } from "./ui/chooser.js";
import { breathe } from "./ui/dom.js";
import { count } from "./ui/format.js";
import type { Notices } from "./ui/notices.js";
import { hasShapes } from "./view/extent.js";
import type { Viewport } from "./view/viewport.js";

const lacksImages = ({ textures }: Scene) => textures.some(({ bytes }) => !bytes);

export class Opener {
  readonly #player: Player;
  readonly #viewport: Viewport;
  readonly #notices: Notices;
  readonly #chooser = new Chooser((model, all) => this.#openChoice(model, all));

  constructor(player: Player, viewport: Viewport, notices: Notices) {
    this.#player = player;
    this.#viewport = viewport;
    this.#notices = notices;
  }

  async openFiles(files: readonly LocalFile[]): Promise<void> {
    const current = this.#player.model;
    if (files.length > 0 && files.every(isImage) && current?.origin && lacksImages(current.scene)) {
      const inputs = [withFiles(current.origin.input, files), ...current.motions.map(({ input }) => input)];
      await this.#run(current.name, (progress) => this.#openWithMotions(inputs, progress));
      return;
    }
    const models = modelsAmong(files);
    if (models.length === 0) {
      const found = files.length === 0 ? "The folder is empty" : `None of the ${count(files.length)} files is a model`;
      this.#notices.fail("Nothing to open", `${found}. Drop an FBX, RAW3D or Demo3D file, with any images it uses.`);
      return;
    }
    this.#chooser.offer(models);
    if (models.length === 1) await this.open(models[0]);
  }

  /** A file with motion and no shapes joins the character that is shown, unless it is to open `alone`. */
  open(input: Input, alone = false): Promise<boolean> {
    return this.#run(input.name, async (progress) => {
      const loaded = await readInput(input, progress);
      const current = this.#player.model;
      const joins = !alone && current && !hasShapes(loaded.scene) && hasShapes(current.scene);
      if (!joins || !isMotionFor(current.scene, loaded.scene)) return this.#show(loaded, progress);
      const first = current.clips.length + firstMovingClip(loaded.scene);
      this.#announce(current, first, addMotion(current, loaded), {
        label: `Open ${input.name} on its own`,
        run: () => this.open(input, true),
      });
    });
  }

  openSavedPage(): Promise<boolean> {
    return this.#run("the saved scene", async (progress) => {
      const page = await readSavedPage();
      if ("snapshot" in page) await this.#show(page.snapshot, progress, page.settings);
      else await this.#openWithMotions(page.inputs, progress, page.settings);
    });
  }

  /** Draws the scene again by the file's own lights, or by the viewer's. */
  async relight(fileLights: boolean): Promise<void> {
    const { model } = this.#player;
    if (!model) return;
    const playback = await this.#createPlayback(model, fileLights).catch((error) => {
      if (this.#player.model === model) this.#notices.fail("Could not change the lights", error);
    });
    if (!playback || this.#player.model !== model) return playback?.dispose();
    const old = model.playback;
    model.playback = playback.setClip(old.clip ?? null, old.time);
    old.dispose();
    this.#player.setDisplay({ fileLights });
    this.#player.emit("warnings");
  }

  #run(name: string, work: (progress: Progress) => Promise<void>): Promise<boolean> {
    return this.#notices.track(`Reading ${name}`, `Could not open ${name}`, work);
  }

  async #openChoice(choice: LocalModel, all: readonly LocalModel[]): Promise<void> {
    const others = all.filter((other) => other !== choice && /\.fbx$/i.test(other.path));
    const model = (await this.open(choice)) ? this.#player.model : undefined;
    if (model?.origin?.input !== choice || others.length === 0) return;
    if (model.scene.format !== "fbx" || !model.scene.meshes.some(({ skin }) => skin)) return;
    const files = others.length === 1 ? others[0].name : `the ${count(others.length)} other FBX files`;
    this.#notices.tell(`Play the motion in ${files} on this character?`, {
      label: "Add as clips",
      run: () => this.#addClips(model, others),
    });
  }

  #addClips(model: Model, inputs: readonly Input[]): Promise<boolean> {
    return this.#notices.track("Reading clips", "Could not add the clips", async (progress) => {
      const first = model.clips.length;
      const remarks: string[] = [];
      for (const input of inputs) {
        try {
          remarks.push(...addMotion(model, await readInput(input, progress, true)));
        } catch (error) {
          if (progress.signal.aborted) break;
          remarks.push(`${input.name} was left out: ${error instanceof Error ? error.message : error}.`);
        }
      }
      if (this.#player.model === model) this.#announce(model, first, remarks);
    });
  }

  #announce(model: Model, clip: number, remarks: string[], action?: Parameters<Notices["tell"]>[1]): void {
    if (clip < model.clips.length) {
      this.#player.setClip(clip);
      this.#autoplay();
      remarks.unshift(`Playing ${model.clips[clip].label} on ${model.name}.`);
    }
    this.#notices.tell(remarks.join(" "), action);
  }

  async #openWithMotions([input, ...motions]: Input[], progress: Progress, settings?: Settings): Promise<void> {
    await this.#show(await readInput(input, progress), progress, settings, motions);
  }

  async #createPlayback(model: Omit<Model, "playback">, fileLights: boolean): Promise<Playback> {
    const playback = await createPlayback(model.scene, {
      three: this.#viewport.three,
      lights: fileLights,
      defaultLight: fileLights,
      floor: false,
      onWarning: () => queueMicrotask(() => this.#player.emit("warnings")),
    });
    for (const layer of model.hiddenLayers) playback.setLayerVisible(layer, false);
    for (const node of model.hiddenNodes) playback.setNodeVisible(node, false);
    return playback;
  }

  async #show(loaded: Loaded, progress: Progress, settings?: Settings, motions: Input[] = []): Promise<void> {
    const { scene } = loaded;
    const parts = {
      ...loaded,
      clips: scene.clips.map((clip, index) => ({ clip, label: clip.name || `Clip ${index + 1}` })),
      motions: [],
      hiddenLayers: new Set(settings?.hiddenLayers ?? scene.layers.flatMap(({ visible }, at) => (visible ? [] : at))),
      hiddenNodes: new Set(settings?.hiddenNodes),
    };
    const display = settings?.display ?? { ...this.#player.display, skeleton: !hasShapes(scene), fileLights: false };
    let playback: Playback | undefined;
    try {
      for (const motion of motions) addMotion(parts, await readInput(motion, progress, true));
      progress.report(`Preparing ${loaded.name}`);
      await breathe();
      progress.signal.throwIfAborted();
      playback = await this.#createPlayback(parts, display.fileLights);
      await breathe();
      progress.signal.throwIfAborted();
    } catch (error) {
      playback?.dispose();
      scene.dispose();
      throw error;
    }
    this.#player.show({ ...parts, playback }, settings?.clip ?? firstMovingClip(scene), display);
    if (settings) this.#player.seek(settings.time);
    if (settings?.viewpoint) this.#viewport.camera.restore(settings.viewpoint);
    this.#autoplay();
  }

  #autoplay(): void {
    this.#player.setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  }
}
