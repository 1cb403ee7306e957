import { load } from "rigreel";
import { checkType } from "../common/checks.js";
import { createOwningPlayback } from "./playback.js";
import { SceneLoader } from "./scene-loader.js";
import { rethrowAfter } from "./support/disposal.js";
import type { LoaderOptions, Playback } from "./types.js";

/**
 * Fetches a file and the images beside it, and gives a playback that owns its scene.
 *
 *     const playback = await new RigreelLoader().loadAsync("character.fbx");
 */
export class RigreelLoader extends SceneLoader<Playback> {
  #options: LoaderOptions = {};

  /** The options of load() and createPlayback(), for the loads that start from now on. */
  setOptions(options: LoaderOptions): this {
    checkType("options", options, "object");
    this.#options = options;
    return this;
  }

  protected override async build(
    file: (signal: AbortSignal) => Promise<Uint8Array>,
    folder: string,
  ): Promise<Playback> {
    const options = this.#options;
    const fetching = this.fetching(folder, options.signal);
    const { signal } = fetching;
    const resolveResource = options.resolveResource ?? fetching.resolveResource;
    const scene = await load(await file(signal), { ...options, signal, resolveResource });
    // React Three Fiber 8 takes any result's `scene` for an Object3D, and never settles if it cannot traverse it.
    Object.defineProperty(scene, "traverse", { value: () => {} });
    let playback: Playback | undefined;
    try {
      playback = await createOwningPlayback(scene, options);
      signal.throwIfAborted();
      return playback;
    } catch (error) {
      rethrowAfter(error, () => (playback ?? scene).dispose());
    }
  }
}
