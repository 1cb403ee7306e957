// Pairs two figures' morphs by name, whichever meshes they are on.
import { wordsOf } from "../humanoid/names.js";
import type { Mesh } from "../types.js";
import type { Donor } from "./donor.js";

const SIDE_WORDS = new Map([
  ["l", "left"],
  ["r", "right"],
]);

/** The same for "blendShape1.eyeBlink_L", "EyeBlinkLeft" and "eye_blink_left", but not for "Key.001" and "Key.002". */
function keyOf(name: string): string {
  const words = wordsOf(name.replace(/^[^.]*\.(?=\D{2})/, ""));
  return words.map((word) => SIDE_WORDS.get(word) ?? word).join("") || name;
}

const namesOf = (meshes: readonly Mesh[]): string[] => meshes.flatMap(({ morphs }) => morphs.map(({ name }) => name));

/** The morphs that the clip gives some weight. A baked clip keys them all, most at 0 throughout. */
function usedMorphs({ clip, record, morphs }: Donor): number[] {
  if (morphs.length === 0) return [];
  const { meshFacts } = record.model;
  return clip.tracks.flatMap(({ target, values }) => {
    if (target.kind !== "mesh" || !(values instanceof Float32Array) || !values.some(Boolean)) return [];
    const { firstMorph, morphCount } = meshFacts[target.index];
    if (target.slot >= 0) return [firstMorph + target.slot];
    // One track may hold the weights of all the mesh's morphs, key after key.
    return [...new Set(Array.from(values.keys()).flatMap((i) => (values[i] ? firstMorph + (i % morphCount) : [])))];
  });
}

/** Morphs are counted over all of a scene's meshes. */
export function pairMorphs(meshes: readonly Mesh[], donor: Donor): { pairs: [number, number][]; unmatched: string[] } {
  const [driven, moving] = [donor.morphs, usedMorphs(donor)];
  const sourceNames = namesOf(donor.record.model.meshes);
  // Of namesakes, such as a face's and a beard's, one that moves is wanted; a later entry replaces an earlier.
  const ranked = [...driven, ...moving];
  const byName = new Map(ranked.map((morph) => [sourceNames[morph], morph]));
  const byKey = new Map(ranked.map((morph) => [keyOf(sourceNames[morph]), morph]));
  const pairs = namesOf(meshes).flatMap((name, morph): [number, number][] => {
    const source = driven.length > 0 ? (byName.get(name) ?? byKey.get(keyOf(name))) : undefined;
    return source === undefined ? [] : [[morph, source]];
  });
  const used = new Set(pairs.map(([, source]) => keyOf(sourceNames[source])));
  const unmatched = new Set(moving.map((morph) => sourceNames[morph]).filter((name) => !used.has(keyOf(name))));
  return { pairs, unmatched: [...unmatched] };
}
