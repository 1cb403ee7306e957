// Warns of the parts of a scene for which glTF has no place at all.
import type { Pose, Scene } from "rigreel";
import { type Timeline, varies } from "../../fit/timeline.js";
import type { Warnings } from "./warnings.js";

export function warnOfSettings(warnings: Warnings, rest: Pose): void {
  const { layers, views, buttons, environmentVaries } = rest.scene;
  const { ambient, floorVisible } = rest.environment();
  for (const { name } of views) warnings.add("GLTF_SETTING_DROPPED", name, "a saved view");
  for (const { name } of buttons) warnings.add("GLTF_SETTING_DROPPED", name, "a button");
  if (ambient.some(Boolean)) warnings.add("GLTF_SETTING_DROPPED", "ambient light");
  if (floorVisible) warnings.add("GLTF_SETTING_DROPPED", "floor");
  if (environmentVaries) warnings.add("GLTF_ANIMATION_DROPPED", "environment", "ambient light or the floor");
  for (const { name } of layers) warnings.add("GLTF_SETTING_DROPPED", name, "a layer");
}

export function warnOfUserProperties(
  warnings: Warnings,
  { nodes, isRecording }: Scene,
  { clip, range }: Timeline,
): void {
  let [node, attributes] = [-1, {}];
  for (const track of clip.tracks) {
    const { kind, index } = track.target;
    if (kind !== "node" || index < 0 || track.times[0] > range.to) continue;
    // A node's tracks follow one another. In a recording, only its texts can change.
    if (!isRecording && index !== node) [node, attributes] = [index, nodes.attributes(index)];
    const changes = Array.isArray(track.values) || (Object.hasOwn(attributes, track.channel) && varies(track));
    if (changes) warnings.add("GLTF_ANIMATION_DROPPED", nodes.names[index], "a user property");
  }
}
