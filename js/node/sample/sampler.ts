// The chosen frames of the chosen nodes, a few at a time, so that memory does not grow with their number.
import type { BakeChannel, BakeChannels, Pose, Scene } from "rigreel";
import type { Job } from "../batch/task.js";
import { quote } from "../terminal.js";
import type { SampleSettings } from "./command.js";
import { type Relatives, sampleRelatives } from "./relative.js";
import { Rows } from "./rows.js";
import type { Take } from "./takes.js";
import { sampleVelocities, type Velocities } from "./velocities.js";

const ROWS_PER_CHUNK = 4096;

/** `translations`, `rotations` and `scales` are local or world ones, as the settings say. */
type Channels = Omit<BakeChannels, `world${"Translations" | "Rotations" | "Scales"}`> & Relatives & Velocities;

export type Channel = keyof Channels;

export const VELOCITY_CHANNELS = ["linearVelocities", "angularVelocities"] as const;

/** Item i is frame floor(i / rows) and row i % rows. */
export type Chunk<C extends Channel> = { take: Take; times: Float64Array } & Pick<Channels, C>;

/** A channel of bake(), or one that is worked out here. */
type Source = BakeChannel | Channel;
type Sources = Partial<Record<Channel, Source>>;

const WORLD: Sources = { translations: "worldTranslations", rotations: "worldRotations", scales: "worldScales" };
const RELATIVE: Sources = { translations: "localTranslations", rotations: "localRotations", scales: "localScales" };
const isRelative = (source: Source): boolean => source.startsWith("local") || source === "parentRows";
const isVelocity = (source: Source): boolean => source.endsWith("Velocities");
const isBaked = (source: Source): source is BakeChannel => !isRelative(source) && !isVelocity(source);

/** What a part of the body has where the figure lacks it. */
const ABSENT = [
  ["visible", 0],
  ["drawn", 0],
  ["meshes", -1],
] as const;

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
  readonly rows: Rows;
  readonly frameCount: number;
  readonly #sources: Sources;
  #pose: Pose | undefined;
  #toldOfShear = false;

  constructor(
    readonly job: Job,
    readonly scene: Scene,
    readonly settings: SampleSettings,
    readonly takes: Take[],
    readonly fps: number,
  ) {
    this.rows = new Rows(scene, settings);
    this.frameCount = takes.reduce((sum, take) => sum + take.frameCount, 0);
    this.#sources = WORLD;
    if (settings.local) this.#sources = this.rows.skipsDropped ? RELATIVE : {};
  }

  /** One pass over the takes. With no channels it gives the times alone, and samples nothing. */
  *chunks<C extends Channel>(channels: readonly C[], takes = this.takes): Generator<Chunk<C>> {
    const { length } = this.rows.nodes;
    const step = Math.ceil(ROWS_PER_CHUNK / Math.max(length, 1));
    for (const take of takes) {
      // The identity, so that a clip's first frame gets w >= 0.
      const last = new Float32Array(4 * length);
      for (let w = 3; w < last.length; w += 4) last[w] = 1;
      const lastLocal = last.slice();
      for (let first = 0; first < take.frameCount; first += step) {
        const times = new Float64Array(Math.min(step, take.frameCount - first)).map((_, i) => take.timeAt(first + i));
        const chunk: Partial<Channels> = this.#sample(take, times, channels);
        if (chunk.rotations) keepSigns(chunk.rotations, last);
        if (chunk.localRotations) keepSigns(chunk.localRotations, lastLocal);
        this.#blankMissingParts(chunk);
        yield { take, times, ...chunk } as Chunk<C>;
      }
    }
  }

  #sample<C extends Channel>(take: Take, times: Float64Array, channels: readonly C[]): Pick<Channels, C> {
    const sources = channels.map((channel) => this.#sources[channel] ?? channel);
    const baked = sources.filter(isBaked);
    const poseAt = (frame: number): Pose => this.poseAt(take, times[frame]);
    const transformsAt = (nearTimes: Float64Array) => this.#sample(take, nearTimes, ["translations", "rotations"]);
    const arrays: Partial<Record<Source, ArrayBufferView>> = {
      ...(baked.length > 0 && this.scene.bake(take.clip ?? null, { times, nodes: this.rows.sampled, channels: baked })),
      ...(sources.some(isRelative) && sampleRelatives(this.rows, times.length, poseAt, this.#tellOfShear)),
      ...(sources.some(isVelocity) && sampleVelocities(times, take.clip?.duration ?? 0, transformsAt)),
    };
    return Object.fromEntries(channels.map((channel, i) => [channel, arrays[sources[i]]])) as Pick<Channels, C>;
  }

  readonly #tellOfShear = (row: number): void => {
    if (this.#toldOfShear) return;
    this.#toldOfShear = true;
    const name = quote(this.rows.names[row]);
    this.job.warn(`${name} is sheared, so its local transform is approximate. The world_matrices of --rig are exact.`);
  };

  #blankMissingParts(chunk: Partial<Channels>): void {
    const { nodes } = this.rows;
    if (this.settings.skeleton !== "humanoid") return;
    for (const [channel, value] of ABSENT) {
      const values = chunk[channel] ?? [];
      for (let at = 0; at < values.length; at++) if (nodes[at % nodes.length] < 0) values[at] = value;
    }
  }

  /** For what bake() does not give. Every call returns the same pose. */
  poseAt({ clip }: Take, seconds: number): Pose {
    this.#pose ??= this.scene.createPose();
    return clip ? this.#pose.sample(clip, seconds) : this.#pose.reset();
  }

  /** In world space, if the row has a mesh now. */
  verticesOf(pose: Pose, row: number): Float32Array | undefined {
    const node = this.rows.nodes[row];
    return node < 0 || pose.meshes[node] < 0 ? undefined : pose.deform(node).positions;
  }

  /** Adds a frame to the progress shown. */
  finishFrame(): void {
    this.job.advance(1 / this.frameCount);
  }
}
