import { load } from "rigreel";
import { FileLoader, Loader, LoaderUtils } from "three";
import { otherImageNames } from "../images/names.js";
import { createOwningPlayback } from "./playback.js";
import type { LoaderOptions, Playback } from "./types.js";

const MOST_RETRIES = 16;
const COMMON_EXTENSIONS = ["png", "jpg", "jpeg", "webp", "tga"];

/** Where to look for a file that another one names: never outside the folder, whatever the name says. */
function candidatePaths(path: string): string[] {
  const segments = path.split(/[\\/]/).filter((segment) => segment !== ".");
  const isPlain = (segment: string) => segment !== "" && segment !== ".." && !segment.includes(":");
  const paths = [segments, segments.slice(-1)].filter((each) => each.length > 0 && each.every(isPlain));
  return [...new Set(paths.map((each) => each.map(encodeURIComponent).join("/")))];
}

/** Development servers and hosts of single-page applications answer for a missing file with their index page. */
function isWebPage(bytes: Uint8Array): boolean {
  return /^\s*<(!doctype html|html)/i.test(new TextDecoder().decode(bytes.subarray(0, 64)));
}

/**
 * Fetches a file and the images beside it, and gives a playback that owns its scene.
 *
 *     const playback = await new RigreelLoader().loadAsync("character.fbx");
 */
export class RigreelLoader extends Loader<Playback> {
  #options: LoaderOptions = {};
  #controller = new AbortController();

  /** The options of load() and createPlayback(), for the loads that start from now on. */
  setOptions(options: LoaderOptions): this {
    this.#options = options;
    return this;
  }

  override load(
    url: string,
    onLoad?: (playback: Playback) => void,
    onProgress?: (event: ProgressEvent) => void,
    onError: (error: unknown) => void = console.error,
  ): void {
    const { manager } = this;
    // The file's own request ends before its images and its parsing, and the manager must wait for those too.
    manager.itemStart(url);
    this.#load(url, onProgress)
      .then(onLoad, (error: unknown) => {
        manager.itemError(url);
        onError(error);
      })
      .finally(() => manager.itemEnd(url));
  }

  /** Rejects the loads that are under way. */
  override abort(): this {
    this.#controller.abort();
    this.#controller = new AbortController();
    return this;
  }

  async #load(url: string, onProgress?: (event: ProgressEvent) => void): Promise<Playback> {
    const options = this.#options;
    const signal = options.signal
      ? AbortSignal.any([this.#controller.signal, options.signal])
      : this.#controller.signal;
    const folder = this.resourcePath || LoaderUtils.extractUrlBase(this.path + url);
    const bytes = await this.#fetch(this.path + url, signal, onProgress);
    const resolveResource = options.resolveResource ?? ((path: string) => this.#fetchBeside(folder, path, signal));
    const scene = await load(bytes, { ...options, signal, resolveResource });
    // React Three Fiber 8 takes any result's `scene` for an Object3D, and never settles if it cannot traverse it.
    Object.defineProperty(scene, "traverse", { value: () => {} });
    let playback: Playback | undefined;
    try {
      playback = await createOwningPlayback(scene, options);
      signal.throwIfAborted();
      return playback;
    } catch (error) {
      (playback ?? scene).dispose();
      throw error;
    }
  }

  // FileLoader shares one request among all who want an address, so another load's abort can end this one's.
  async #fetch(url: string, signal: AbortSignal, onProgress?: (event: ProgressEvent) => void): Promise<Uint8Array> {
    const ours = AbortSignal.any([signal, this.manager.abortController.signal]);
    for (let retries = MOST_RETRIES; ; retries--) {
      ours.throwIfAborted();
      try {
        return new Uint8Array(await this.#request(url, ours, onProgress));
      } catch (error) {
        if ((error as Error)?.name !== "AbortError" || retries === 0) throw error;
      }
    }
  }

  #request(url: string, signal: AbortSignal, onProgress?: (event: ProgressEvent) => void): Promise<ArrayBuffer> {
    const files = new FileLoader(this.manager).setResponseType("arraybuffer");
    files.setRequestHeader(this.requestHeader).setWithCredentials(this.withCredentials);
    return new Promise((resolve, reject) => {
      const abort = () => {
        files.abort();
        reject(signal.reason);
      };
      signal.addEventListener("abort", abort);
      (files.loadAsync(url, onProgress) as Promise<ArrayBuffer>)
        .then(resolve, reject)
        .finally(() => signal.removeEventListener("abort", abort));
    });
  }

  /** What cannot be fetched becomes one of scene.warnings. */
  async #fetchBeside(folder: string, path: string, signal: AbortSignal): Promise<Uint8Array | undefined> {
    const places = candidatePaths(path);
    // Each guess costs a request, so only the formats that images are commonly converted to are tried.
    const converted = places.flatMap((place) => otherImageNames(place, COMMON_EXTENSIONS));
    for (const candidate of [...places, ...converted]) {
      const bytes = await this.#fetch(folder + candidate, signal).catch(() => undefined);
      if (bytes && !isWebPage(bytes)) return bytes;
    }
    return undefined;
  }
}
