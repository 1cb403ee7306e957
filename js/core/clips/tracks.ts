// Builds clip.tracks from the block, on first use.

import { rr_listed_track, rr_target_kind_names, rr_value_kind_names } from "../generated/shared.js";
import { stringAt } from "../load/decode.js";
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
  const { wasm, buffer, integers, doubles } = lease.heap;
  const { strings } = recipe.transfer ?? model.data;
  const base = addressOf(lease.blocks[0], lease);
  const read = (fieldOffset: number): number => integers[(lease.address + fieldOffset) / 4];
  // Most tracks share their times and their few names with others.
  const timesByOffset = new Map<number, Float64Array>();
  const readTimes = (offset: number, count: number): Float64Array => {
    const known = timesByOffset.get(offset);
    if (known?.length === count) return known;
    const times = new Float64Array(count);
    for (let key = 0; key < count; key++) times[key] = doubles[(base + offset) / 8 + key] - start;
    timesByOffset.set(offset, times);
    return times;
  };
  const namesById = new Map<number, string>();
  const readName = (id: number): string => {
    const name = namesById.get(id) ?? stringAt(strings, id) ?? "";
    namesById.set(id, name);
    return name;
  };
  const field = rr_listed_track;
  const tracks: Track[] = [];
  while (wasm.clipTrack(base, recipe.clip, tracks.length, lease.address)) {
    const kind = rr_value_kind_names[read(field.value_kind)];
    const Values = ARRAYS[kind];
    const numbers = Values && new Values(new Values(buffer, base + read(field.values), read(field.value_count)));
    tracks.push({
      target: { kind: rr_target_kind_names[read(field.target_kind)], index: read(field.index), slot: read(field.slot) },
      channel: readName(read(field.channel)),
      property: readName(read(field.property)),
      times: readTimes(read(field.times), read(field.key_count)),
      values: numbers && kind === "string" ? Array.from(numbers, readName) : numbers,
      xml: stringAt(strings, read(field.xml)),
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
