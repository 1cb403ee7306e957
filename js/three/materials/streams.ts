// Asks the host for streamed textures, and lets only the newest request's answers through.
import type { Scene } from "rigreel";
import type { Texture } from "three";
import type { PlaybackOptions, PlaybackWarning } from "../types.js";

export class Streams {
  /** The textures are the host's. */
  readonly answers = new Map<number, Texture>();
  readonly #scene: Scene;
  readonly #resolve: PlaybackOptions["resolveStreamTexture"];
  readonly #warn: (warning: PlaybackWarning) => void;
  #pending: AbortController | undefined;

  constructor(scene: Scene, options: PlaybackOptions, warn: (warning: PlaybackWarning) => void) {
    this.#scene = scene;
    this.#resolve = options.resolveStreamTexture?.bind(options);
    this.#warn = warn;
  }

  abort(): void {
    const pending = this.#pending;
    this.#pending = undefined;
    pending?.abort();
  }

  /** Gives false as soon as it is aborted, even if the host never answers. `changed` hears of each new image. */
  async request(streams: readonly number[], time: number, changed: (stream: number) => void): Promise<boolean> {
    const controller = new AbortController();
    const { signal } = controller;
    this.#pending = controller;
    const aborted = new Promise<undefined>((done) => signal.addEventListener("abort", () => done(undefined)));
    const asked = Promise.all(streams.map((index) => this.#ask(index, time, signal)));
    const textures = await Promise.race([aborted, asked]).catch((error: unknown) => {
      if (signal.aborted) return undefined;
      // One stream's failure ends the requests for the others.
      this.abort();
      throw error;
    });
    if (!textures || signal.aborted) return false;
    this.#pending = undefined;
    for (const [position, stream] of streams.entries()) {
      const texture = textures[position];
      if (texture === this.answers.get(stream)) continue;
      if (texture) this.answers.set(stream, texture);
      else this.answers.delete(stream);
      changed(stream);
    }
    for (const stream of streams) if (!this.answers.has(stream)) this.#warnUnanswered(stream);
    return true;
  }

  async #ask(index: number, time: number, signal: AbortSignal): Promise<Texture | undefined> {
    const texture =
      (await this.#resolve?.({ index, time, source: this.#scene.streamTextures[index], signal })) ?? undefined;
    if (texture !== undefined && !texture.isTexture) {
      throw new TypeError("resolveStreamTexture must give a Three.js texture or undefined");
    }
    return texture;
  }

  #warnUnanswered(stream: number): void {
    const { name, bytes } = this.#scene.streamTextures[stream];
    const outcome = bytes ? "shows the file's still image" : "is cleared";
    const message = `Stream ${stream} (${JSON.stringify(name)}) got no image from resolveStreamTexture, and ${outcome}`;
    this.#warn({ code: "STREAM_TEXTURE_UNAVAILABLE", message });
  }
}
