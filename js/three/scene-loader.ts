// The fetching that the binding's Three.js loaders have in common.
import type { LoadOptions } from "rigreel";
import { FileLoader, Loader, LoaderUtils } from "three";
import { candidateUrls } from "../images/names.js";

/** Each is caused by another load's abort, so a few are plenty. */
const MOST_RETRIES = 16;

/** What a loader has to fetch the files beside a model with. It is part of the options of load(). */
export type Fetching = Required<Pick<LoadOptions, "signal" | "resolveResource">>;

/** Development servers and hosts of single-page applications answer for a missing file with their index page. */
function isWebPage(bytes: Uint8Array): boolean {
  return /^\s*<(!doctype html|html)/i.test(new TextDecoder().decode(bytes.subarray(0, 64)));
}

/** Fetches a file, and the images that it names from its folder. */
export abstract class SceneLoader<Result> extends Loader<Result> {
  #controller = new AbortController();

  /** Called as a load starts. `file` fetches the bytes, and `folder` is where their images lie. */
  protected abstract build(file: (signal: AbortSignal) => Promise<Uint8Array>, folder: string): Promise<Result>;

  /** For a load that starts now, and that `hostSignal` can abort as well as abort(). */
  protected fetching(folder: string, hostSignal?: AbortSignal): Fetching {
    const signal = hostSignal ? AbortSignal.any([this.#controller.signal, hostSignal]) : this.#controller.signal;
    return { signal, resolveResource: (path) => this.#fetchBeside(folder, path, signal) };
  }

  override load(
    url: string,
    onLoad?: (result: Result) => void,
    onProgress?: (event: ProgressEvent) => void,
    onError: (error: unknown) => void = console.error,
  ): void {
    const { manager } = this;
    // The file's own request ends before its images and its parsing, and the manager must wait for those too.
    manager.itemStart(url);
    const folder = this.resourcePath || LoaderUtils.extractUrlBase(this.path + url);
    this.build((signal) => this.#fetch(this.path + url, signal, onProgress), folder)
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

  // FileLoader shares one request among all who want an address, so another load's abort can end this one's.
  async #fetch(url: string, signal: AbortSignal, onProgress?: (event: ProgressEvent) => void): Promise<Uint8Array> {
    // In older versions neither a manager nor a FileLoader can abort, so a request runs on and its answer is dropped.
    const managed = this.manager.abortController?.signal;
    const ours = managed ? AbortSignal.any([signal, managed]) : signal;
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
        files.abort?.();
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
    for (const candidate of candidateUrls(path)) {
      const bytes = await this.#fetch(folder + candidate, signal).catch(() => undefined);
      if (bytes && !isWebPage(bytes)) return bytes;
    }
    return undefined;
  }
}
