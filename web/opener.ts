// Decides what dropped files are for, and opens them. What is shown stays until its successor is ready to draw.
import type { Input } from "../js/viewer/files/input.js";
import { type Loaded, type Progress, readInput, type Span } from "../js/viewer/files/read.js";
import type { Model } from "../js/viewer/state/model.js";
import { hasJoints, hasMotion } from "../js/viewer/state/motion.js";
import { count } from "../js/viewer/ui/format.js";
import { hasShapes } from "../js/viewer/view/extent.js";
import { prefersStillness, recipeOf, type Viewer } from "../js/viewer/viewer.js";
import { ClipAdder } from "./clip-adder.js";
import { unpackArchives } from "./files/archive.js";
import type { LocalFile } from "./files/dropped.js";
import { isImage, isRecordingName, type LocalModel, matchResources, modelsAmong, nameOf } from "./files/local.js";
import { isSample } from "./files/samples.js";
import { showSavedPage } from "./files/saved.js";
import { Chooser } from "./ui/chooser.js";
import { tellOfMissing, tellOfUnused } from "./ui/missing.js";
import type { Notices, Task } from "./ui/notices.js";

/** More models than this are a library to choose from, and not one character with its motions. */
const MOST_SORTED = 50;

/** A load, with its place among those that are under way. */
interface Job extends Progress {
  /** For what goes with the model that the earlier loads will leave. */
  afterEarlier(): Promise<void>;
  /** For a new model, which makes them pointless. */
  cancelEarlier(): void;
}

/** A sample as it came, a recording or a thing that cannot move is not what a motion was meant for. */
function expectsMotions(model: Model): boolean {
  const { scene } = model;
  return !isSample(model) && !scene.isRecording && (hasJoints(scene) || hasMotion(scene));
}

export class Opener {
  readonly #viewer: Viewer;
  readonly #notices: Notices;
  readonly #chooser: Chooser;
  readonly #running = new Set<Task>();

  constructor(viewer: Viewer, notices: Notices) {
    this.#viewer = viewer;
    this.#notices = notices;
    this.#chooser = new Chooser(viewer.player, {
      open: (model, all) => this.#openChoice(model, all),
      addClips: (all) => this.addClips(all),
    });
  }

  openFiles(dropped: readonly LocalFile[]): void {
    const named = modelsAmong(dropped);
    this.#run(named.length > 0 ? named : dropped.map(nameOf), async (job) => {
      const files = await unpackArchives(dropped, job);
      const models = modelsAmong(files);
      const origin = this.#viewer.player.model?.origin;
      // Any lone file counts as a model, but a table of layers, say, is one that the model asks for.
      const isAskedFor = origin && models.length === 1 && matchResources(origin, models).size > 0;
      await (models.length === 0 || isAskedFor ? this.#supply(files, job) : this.#openModels(models, job));
    });
  }

  /** Opens a file as a new model, whatever it holds. */
  open(input: Input): Promise<boolean> {
    return this.#run([input], async (job) => {
      job.cancelEarlier();
      await this.#show(await readInput(input, job), job);
    });
  }

  openSavedPage(): Promise<boolean> {
    return this.#run([{ name: "the saved scene" }], (job) => showSavedPage(this.#viewer, job));
  }

  /** Adds the files' motions to the model, even those that come with a character of their own. */
  addClips(inputs: readonly Input[]): Promise<boolean> {
    return this.#run(inputs, async (job) => {
      await job.afterEarlier();
      await this.#readClips(inputs, job);
    });
  }

  /** Reads the model again, with each clip as long as it is declared, or as long as its keys. */
  setSpan(span: Span): Promise<boolean> {
    return this.#run([{ name: "the clips" }], async (job) => {
      await job.afterEarlier();
      const { player } = this.#viewer;
      if (!player.model) return;
      player.replace(await this.#viewer.read({ ...recipeOf(player.model), span }, job));
      player.setClip(player.clip);
    });
  }

  #run(files: readonly { name: string }[], work: (job: Job) => Promise<void>): Promise<boolean> {
    const name = files.length === 1 ? files[0].name : count(files.length, "file");
    const earlier = [...this.#running];
    this.#notices.clear();
    const task = this.#notices.track("Reading", name, `Could not open ${name}`, (progress) =>
      work({
        ...progress,
        async afterEarlier() {
          await Promise.all(earlier.map(({ done }) => done));
          progress.signal.throwIfAborted();
        },
        cancelEarlier() {
          for (const each of earlier) each.cancel();
        },
      }),
    );
    this.#running.add(task);
    return task.done.finally(() => this.#running.delete(task));
  }

  async #openModels(models: readonly LocalModel[], job: Job): Promise<void> {
    if (models.length > 1) this.#chooser.keep(models);
    if (models.length > MOST_SORTED || (models.length > 1 && models.some(isRecordingName))) this.#chooser.ask();
    else await this.#openTogether(models, job);
  }

  /** One file with shapes is the character, and the rest are its motions. With none, they are the shown one's. */
  async #openTogether(models: readonly LocalModel[], job: Job): Promise<void> {
    const adder = new ClipAdder(this.#viewer.player);
    const read = new Map<Input, Loaded>();
    try {
      let body: Loaded | undefined;
      // The largest come first, so that a second character is found soon.
      for (const model of models.toSorted((a, b) => b.file.size - a.file.size)) {
        const loaded = await (models.length === 1 ? readInput(model, job) : adder.read(model, job));
        if (loaded) read.set(model, loaded);
        if (!loaded || !hasShapes(loaded.scene)) continue;
        if (body) return this.#chooser.ask();
        body = loaded;
      }
      if (body) job.cancelEarlier();
      else await job.afterEarlier();
      const motions = models.flatMap((model) => read.get(model) ?? []).filter((loaded) => loaded !== body);
      const shown = this.#viewer.player.model;
      if (!body && !(shown?.origin && hasShapes(shown.scene))) {
        if (models.length > 1) return this.#chooser.ask();
        body = motions.pop();
      }
      if (body?.origin) {
        read.delete(body.origin.input);
        await this.#show(body, job, models.length === 1);
      }
      for (const motion of motions) adder.add(motion);
      if (!body && models.length === 1) return this.#reportLoneMotion(adder, models[0], motions[0]);
      adder.report(this.#notices);
    } finally {
      for (const { scene } of read.values()) scene.dispose();
    }
  }

  async #reportLoneMotion(adder: ClipAdder, input: Input, { scene }: Loaded): Promise<void> {
    const shown = this.#viewer.player.model;
    // A file without clips is no motion. Added clips would be lost, so their character stays even then.
    const givesWay = shown?.files.length === 1 && (scene.clips.length === 0 || !expectsMotions(shown));
    if (!adder.addedNothing || !givesWay) {
      adder.report(this.#notices, { label: `Open ${input.name} on its own`, run: () => this.open(input) });
    } else if (await this.open(input)) {
      this.#notices.tell([`${input.name} has no motion for ${shown.name}, so it is shown on its own.`], {
        fades: true,
      });
    }
  }

  async #readClips(inputs: readonly Input[], job: Job): Promise<void> {
    const adder = new ClipAdder(this.#viewer.player);
    try {
      for (const input of inputs) {
        const motion = await adder.read(input, job);
        if (motion) adder.add(motion);
        motion?.scene.dispose();
      }
    } finally {
      // Those that came before a cancel stay.
      adder.report(this.#notices);
    }
  }

  async #openChoice(choice: LocalModel, all: readonly LocalModel[]): Promise<void> {
    const others = all.filter((other) => other !== choice && !isRecordingName(other));
    const model = (await this.open(choice)) ? this.#viewer.player.model : undefined;
    if (!model || others.length === 0 || !hasJoints(model.scene) || !hasShapes(model.scene)) return;
    const files = others.length === 1 ? others[0].name : `the ${count(others.length)} other files`;
    this.#notices.tell([`Play the motion in ${files} on this character?`], {
      actions: [{ label: "Add as clips", run: () => this.addClips(others) }],
    });
  }

  async #show(loaded: Loaded, job: Job, mayBeMotion = false): Promise<void> {
    const model = await this.#viewer.prepare(loaded, job);
    const { player } = this.#viewer;
    if (mayBeMotion && player.model) this.#offerReturn(player.model, model);
    player.show(model, { playing: !prefersStillness() });
    tellOfMissing(model, this.#notices);
  }

  /** A motion is often downloaded with a character, and then takes the place of the one that it was meant for. */
  #offerReturn(old: Model, { origin, scene, name }: Model): void {
    const isCharacter = old.origin && hasJoints(old.scene) && hasShapes(old.scene);
    if (!origin || !isCharacter || (isSample(old) && old.files.length === 1)) return;
    if (!hasJoints(scene) || !hasMotion(scene)) return;
    const [recipe, settings] = [recipeOf(old), this.#viewer.settings];
    const run = () =>
      this.#run([old], async (job) => {
        job.cancelEarlier();
        this.#viewer.restore(await this.#viewer.read(recipe, job), settings);
        await this.#readClips([origin.input], job);
      });
    this.#notices.tell([`${name} has a character of its own, and took the place of ${old.name}.`], {
      actions: [{ label: `Play its motion on ${old.name} instead`, run }],
      fades: old.files.length === 1,
    });
  }

  /** Gives the model the images and other files that it asks for, in place of any that it had under those names. */
  async #supply(files: readonly LocalFile[], job: Job): Promise<void> {
    await job.afterEarlier();
    const { player } = this.#viewer;
    const { model } = player;
    const matches = model?.origin ? matchResources(model.origin, files) : new Map<string, LocalFile>();
    const used = new Set(matches.values());
    const unused = files.filter((file) => isImage(file) && !used.has(file));
    if (!model?.origin || matches.size + unused.length === 0) {
      const found = files.length === 0 ? "The folder is empty" : "There is no model among the files";
      return this.#notices.fail("Nothing to open", `${found}. Drop a 3D file, with any images that it uses.`);
    }
    if (matches.size > 0) {
      const recipe = recipeOf(model);
      const [own, ...motions] = recipe.inputs;
      const find: Input["find"] = async (path, signal) => matches.get(path)?.file ?? own.find(path, signal);
      player.replace(await this.#viewer.read({ ...recipe, inputs: [{ ...own, find }, ...motions] }, job));
    }
    if (!player.model) return;
    tellOfUnused(player.model, unused, this.#notices);
    tellOfMissing(player.model, this.#notices);
  }
}
