// Builds clip.tracks from the block, on first use.
import { stringAt } from "../decode.js";
import { rr_listed_track, rr_target_kind_names, rr_value_kind_names } from "../generated/shared.js";
import { addressOf, type Lease } from "../memory.js";
import type { Clip, Track } from "../types.js";
import type { ClipRecord } from "./record.js";

const ARRAYS = {
  float: Float32Array,
  quaternion: Float32Array,
  integer: Int32Array,
  node: Int32Array,
  string: Int32Array,
  argb: Uint32Array,
  none: undefined,
} satisfies Record<(typeof rr_value_kind_names)[number], unknown>;

function readTracks({ model, recipe }: ClipRecord, lease: Lease, start: number): Track[] {
  const { wasm, buffer, integers } = lease.heap;
  const { strings } = recipe.transfer ?? model.data;
  const base = addressOf(lease.blocks[0], lease);
  const read = (field: keyof typeof rr_listed_track): number => integers[(lease.address + rr_listed_track[field]) / 4];
  const timesByPlace = new Map<string, Float64Array>();
  const tracks: Track[] = [];
  while (wasm.clipTrack(base, recipe.clip, tracks.length, lease.address)) {
    const place = `${read("times")} ${read("key_count")}`;
    const times =
      timesByPlace.get(place) ??
      new Float64Array(buffer, base + read("times"), read("key_count")).map((time) => time - start);
    timesByPlace.set(place, times);
    const kind = rr_value_kind_names[read("value_kind")];
    const Values = ARRAYS[kind];
    const numbers = Values && new Values(buffer, base + read("values"), read("value_count")).slice();
    tracks.push({
      target: { kind: rr_target_kind_names[read("target_kind")], index: read("index"), slot: read("slot") },
      channel: stringAt(strings, read("channel")) ?? "",
      property: stringAt(strings, read("property")) ?? "",
      times,
      values: numbers && kind === "string" ? Array.from(numbers, (id) => stringAt(strings, id) ?? "") : numbers,
      xml: stringAt(strings, read("xml")),
    });
  }
  return tracks;
}

/** Of another scene's clip, those of the nodes that are followed here, under this scene's indices. */
function carryOver(tracks: Track[], sources: Int32Array): Track[] {
  const targets = new Map(Array.from(sources, (source, node) => [source, node]));
  targets.delete(-1);
  return tracks.flatMap((track) => {
    const index = track.target.kind === "node" ? targets.get(track.target.index) : undefined;
    return index === undefined ? [] : { ...track, target: { ...track.target, index } };
  });
}

/** `start` is the file's time of the clip's time 0. */
export function tracksOf(record: ClipRecord, start: number): Track[] {
  record.checkAlive("clip.tracks");
  const { transfer } = record.recipe;
  const lease = record.owner.lease([transfer?.block ?? record.model.block], rr_listed_track.sizeof);
  try {
    const tracks = readTracks(record, lease, start);
    return transfer ? carryOver(tracks, transfer.sources) : tracks;
  } finally {
    record.owner.release(lease);
  }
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
