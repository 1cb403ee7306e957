// The chosen frames of the chosen nodes, a few at a time, so that memory does not grow with their number.
import type { BakeChannel, BakeChannels, Pose, Scene } from "rigreel";
import { selectNodes, selectTakes, type Take } from "./selection.js";
import type { Settings } from "./settings.js";

const ROWS_PER_CHUNK = 4096;
const WORLD_CHANNELS: Partial<Record<Channel, BakeChannel>> = {
  translations: "worldTranslations",
  rotations: "worldRotations",
  scales: "worldScales",
};

/** The transforms are local or world ones, as the settings say. */
export type Channel = Exclude<BakeChannel, `world${string}`>;

/** Row r is frame floor(r / nodes) and node r % nodes. */
export type Chunk<C extends Channel> = { take: Take; times: Float64Array } & Pick<BakeChannels, C>;

/** Negates each quaternion that points away from its node's last one, so that no curve jumps between q and -q. */
function keepSigns(rotations: Float32Array, last: Float32Array): void {
  for (let at = 0, node = 0; at < rotations.length; at += 4, node = node + 4 < last.length ? node + 4 : 0) {
    // Written out, since much of a short run is over before this is compiled.
    const x = rotations[at];
    const y = rotations[at + 1];
    const z = rotations[at + 2];
    const w = rotations[at + 3];
    const sign = x * last[node] + y * last[node + 1] + z * last[node + 2] + w * last[node + 3] < 0 ? -1 : 1;
    last[node] = rotations[at] = sign * x;
    last[node + 1] = rotations[at + 1] = sign * y;
    last[node + 2] = rotations[at + 2] = sign * z;
    last[node + 3] = rotations[at + 3] = sign * w;
  }
}

export class Sampler {
  readonly nodes: Int32Array;
  readonly takes: Take[];
  readonly frameCount: number;
  readonly #progress: Float32Array;
  #pose: Pose | undefined;
  #done = 0;

  constructor(
    readonly file: string,
    readonly scene: Scene,
    readonly settings: Settings,
    progress: Float32Array,
  ) {
    this.nodes = selectNodes(scene.nodes, settings.nodes);
    this.takes = selectTakes(scene, settings);
    this.frameCount = this.takes.reduce((sum, take) => sum + take.frameCount, 0);
    this.#progress = progress;
  }

  /** One pass over the takes. With no channels it gives the times alone, and samples nothing. */
  *chunks<C extends Channel>(channels: readonly C[], takes = this.takes): Generator<Chunk<C>> {
    const { scene, nodes } = this;
    const baked = channels.map((channel) => (!this.settings.local && WORLD_CHANNELS[channel]) || channel);
    const step = Math.ceil(ROWS_PER_CHUNK / Math.max(nodes.length, 1));
    for (const take of takes) {
      // The identity, so that a clip's first frame gets w >= 0.
      const lastRotations = new Float32Array(4 * nodes.length);
      for (let w = 3; w < lastRotations.length; w += 4) lastRotations[w] = 1;
      for (let first = 0; first < take.frameCount; first += step) {
        const times = new Float64Array(Math.min(step, take.frameCount - first)).map((_, i) => take.timeAt(first + i));
        const chunk: Partial<BakeChannels> = {};
        if (baked.length > 0) {
          const arrays = scene.bake(take.clip ?? null, { times, nodes, channels: baked });
          Object.assign(chunk, Object.fromEntries(channels.map((channel, i) => [channel, arrays[baked[i]]])));
        }
        if (chunk.rotations) keepSigns(chunk.rotations, lastRotations);
        yield { take, times, ...chunk } as Chunk<C>;
      }
    }
  }

  /** For what bake() does not give. Every call returns the same pose. */
  poseAt({ clip }: Take, seconds: number): Pose {
    this.#pose ??= this.scene.createPose();
    return clip ? this.#pose.sample(clip, seconds) : this.#pose;
  }

  /** Adds a share of the whole output to the progress shown. */
  advance(share: number): void {
    this.#done += share;
    this.#progress[0] = Math.min(this.#done, 0.999);
  }
}
