// Builds clip.tracks from the block, on first use.
import { type Strings, stringAt } from "./decode.js";
import { addressOf, type Block, type Lease } from "./memory.js";
import type { Clip, Track } from "./types.js";

const TARGETS = ["node", "material", "mesh", "light", "camera", "button", "scene", "unknown"] as const;
// In the order of rr_value_kind.
const VALUES = [Float32Array, Int32Array, Int32Array, "strings", Uint32Array, undefined] as const;

export interface TrackSource {
  /** Its own bytes are scratch. */
  lease: Lease;
  block: Block;
  clip: number;
  start: number;
  strings: Strings;
}

export function readTracks({ lease, block, clip, start, strings }: TrackSource): Track[] {
  const { wasm, buffer } = lease.heap;
  const base = addressOf(block, lease);
  const words = new Int32Array(buffer, lease.address, 10);
  const timesByPlace = new Map<string, Float64Array>();
  const tracks: Track[] = [];
  while (wasm.clipTrack(base, clip, tracks.length, lease.address)) {
    const [kind, index, slot, channel, property, xml, count, timesOffset, valuesOffset, valueKind] = words;
    const place = `${timesOffset} ${count}`;
    const times =
      timesByPlace.get(place) ?? new Float64Array(buffer, base + timesOffset, count).map((time) => time - start);
    timesByPlace.set(place, times);
    const Values = VALUES[valueKind];
    const values =
      Values === "strings"
        ? Array.from(new Int32Array(buffer, base + valuesOffset, count), (id) => stringAt(strings, id) ?? "")
        : Values && new Values(buffer, base + valuesOffset, count).slice();
    tracks.push({
      target: { kind: TARGETS[kind], index, slot },
      channel: stringAt(strings, channel) ?? "",
      property: stringAt(strings, property) ?? "",
      times,
      values,
      xml: stringAt(strings, xml),
    });
  }
  return tracks;
}

/** `tracks` is not enumerable, so that logging or serialising a clip does not build it. */
export function withTracks<Facts extends Omit<Clip, "tracks">>(
  facts: Facts,
  build: () => readonly Track[],
): Facts & Clip {
  let tracks: readonly Track[] | undefined;
  return Object.defineProperty(facts, "tracks", {
    get() {
      tracks ??= build();
      return tracks;
    },
  }) as Facts & Clip;
}
