// The selected node's values at this moment.
import type { AttributeValue, NodeState, Pose, Scene, SceneEvent } from "rigreel";
import { Vector3 } from "three";
import type { Model } from "../../js/viewer/state/model.js";
import type { Player } from "../../js/viewer/state/player.js";
import { button, element, fill, setPressed, setText } from "../../js/viewer/ui/dom.js";
import { brief, clock, count, decimal, nameOr, nodeName } from "../../js/viewer/ui/format.js";
import type { Camera } from "../../js/viewer/view/camera.js";
import { worldMatrix } from "../../js/viewer/view/extent.js";
import { byId, listSection, onClick, patch, type Row, valueSection } from "./dom.js";
import type { Panel } from "./panel.js";

const KINDS = { empty: "Group", joint: "Joint", mesh: "Mesh", camera: "Camera", light: "Light" };
const LONGEST_TEXT = 20_000;
/** The timeline and its two buttons reach the rest. */
const MOST_LISTED_EVENTS = 100;
/** A scale this near to 1 changes no digit that is shown. */
const UNSCALED = 1e-4;

const degrees = (radians: number) => `${decimal((radians * 180) / Math.PI, 1)}°`;
const decimals = (values: Iterable<number>) => Array.from(values, (value) => decimal(value));

function describe(value: AttributeValue): string {
  if (Array.isArray(value)) return value.map((each) => brief(each)).join(", ");
  const text = typeof value === "number" ? brief(value) : String(value);
  return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}… (${count(text.length, "character")})` : text;
}

function presence({ playback }: Model, node: number): string {
  if (playback.pose.removed[node]) return "Deleted";
  if (!playback.pose.visible[node]) return "Hidden by the file";
  return playback.isNodeVisible(node) ? "Visible" : "Hidden in the viewer";
}

function meshRows(pose: Pose, node: number): Row[] {
  const mesh = pose.scene.meshes[pose.meshes[node]];
  if (!mesh) return [];
  const corners = { triangles: 3, lines: 2, points: 1 }[mesh.topology];
  const slots = [...new Set(mesh.parts.map(({ slot }) => slot))];
  const materials = new Set(slots.map((slot) => pose.material(node, slot)?.name).filter(Boolean));
  const weights = mesh.morphs.length > 0 ? pose.morphWeights(node) : [];
  return [
    ["Name", mesh.name || undefined],
    ["Size", count(mesh.indices.length / corners, mesh.topology.slice(0, -1))],
    ["Materials", [...materials].join(", ") || undefined],
    ["Skin", mesh.skin && `${count(mesh.skin.joints.length, "joint")}, up to ${mesh.skin.maxInfluences} a vertex`],
    ...mesh.morphs.map(({ name }, at): Row => [nameOr(name, "Morph", at), `${decimal(weights[at] * 100, 1)}%`]),
  ];
}

function lightRows(pose: Pose, node: number): Row[] {
  const light = pose.lights().find((each) => each.node === node);
  if (!light) return [];
  return [
    ["Type", `${light.type}, ${light.enabled ? "on" : "off"}`],
    ["Colour", decimals(light.color)],
    ["Intensity", decimal(light.intensity)],
    ["Range", light.range > 0 ? `${decimal(light.range)} m` : undefined],
    ["Cone", light.type === "spot" ? `${degrees(light.innerAngle)} to ${degrees(light.outerAngle)}` : undefined],
  ];
}

function cameraRows(pose: Pose, node: number): Row[] {
  const camera = pose.cameras().find((each) => each.node === node);
  if (!camera) return [];
  const { projection, fieldOfView, height, aspectRatio } = camera;
  return [
    ["Projection", projection],
    projection === "perspective" ? ["Vertical angle", degrees(fieldOfView)] : ["Height", `${decimal(height)} m`],
    ["Aspect ratio", decimal(aspectRatio)],
  ];
}

/** A translation is in its parent's units, which are metres only when nothing above the node is scaled. */
function localRows(pose: Pose, { parent, translation }: NodeState): Row[] {
  const scale = new Vector3().setFromMatrixScale(worldMatrix(pose, parent)).toArray();
  const isScaled = scale.some((factor) => Math.abs(factor - 1) > UNSCALED);
  return [
    ["Local (m)", decimals(translation.map((value, axis) => value * scale[axis]))],
    ["Parent's scale", isScaled ? decimals(scale) : undefined],
  ];
}

function describeEvent(scene: Scene, { type, value }: SceneEvent): string {
  const index = Number(value);
  const texts = {
    shown: () => "Appears",
    hidden: () => "Disappears",
    parent: () => (index < 0 ? "Leaves its parent" : `Passes to ${nodeName(scene, index)}`),
    mesh: () => (index < 0 ? "Loses its mesh" : `Becomes ${nameOr(scene.meshes[index].name, "mesh", index)}`),
    layer: () => (index < 0 ? "Leaves its layer" : `Moves to ${nameOr(scene.layers[index].name, "layer", index)}`),
    userData: () => `User data: ${value ?? ""}`,
  };
  return texts[type]();
}

function eventSection(player: Player): HTMLElement[] {
  const { model, events, end } = player;
  if (!model) return [];
  const rows = events.slice(0, MOST_LISTED_EVENTS).map((event) => {
    const text = element("span", "", describeEvent(model.scene, event));
    return button("entry event", () => player.pauseAt(event.time), text, element("small", "", clock(event.time, end)));
  });
  const more = events.length - rows.length;
  return listSection("Events", more > 0 ? [...rows, `And ${count(more)} more.`] : rows);
}

function sections(model: Model, node: number): HTMLElement[] {
  const { pose, scene } = model.playback;
  const { nodes, layers, texts } = scene;
  const state = pose.node(node);
  const attributes = Object.entries(pose.attributes(node));
  return [
    ...valueSection("Transform", [
      ["World (m)", decimals(pose.worldMatrices.subarray(node * 16 + 12, node * 16 + 15))],
      ...localRows(pose, state),
      [`Rotation ${state.eulerOrder}`, state.euler.map(degrees)],
      ["Scale", decimals(state.scale)],
    ]),
    ...valueSection("Node", [
      ["Kind", `${KINDS[nodes.kinds[node]]}, id ${nodes.ids[node]}`],
      ["State", presence(model, node)],
      ["Parent", state.parent >= 0 ? nodeName(scene, state.parent) : undefined],
      ["Path", state.parent >= 0 ? nodes.path(node) : undefined],
      ["Layer", layers[state.layer]?.name],
      ["Text", texts[nodes.texts[node]]?.value],
      ["Owner", state.clientOwner || undefined],
      ["User data", state.userData ? describe(state.userData) : undefined],
    ]),
    ...valueSection(
      "Attributes",
      attributes.map(([name, value]) => [name, describe(value)]),
    ),
    ...valueSection("Mesh", meshRows(pose, node)),
    ...valueSection("Light", lightRows(pose, node)),
    ...valueSection("Camera", cameraRows(pose, node)),
  ];
}

export function connectInspector(player: Player, camera: Camera, panel: Panel): void {
  const isFollowed = () => camera.following === player.selected;
  const isHidden = () => player.model?.hiddenNodes.has(player.selected) ?? false;
  const follow = onClick("follow", () => camera.follow(isFollowed() ? -1 : player.selected));
  const hide = onClick("hide-node", () => player.setVisible("node", player.selected, isHidden()));
  const path = onClick("path", () => player.setDisplay({ path: !player.display.path }));
  onClick("frame-node", () => camera.frameNode(player.selected));
  onClick("deselect", () => player.select(-1));
  camera.on("mode", () => panel.refresh());
  player.on(["selection", "clip"], () => fill(byId("node-events"), eventSection(player)));
  panel.live("nodes", () => {
    const { model, selected } = player;
    byId("inspector").hidden = selected < 0;
    if (!model || selected < 0) return;
    setText(byId("node-name"), nodeName(model.scene, selected));
    setPressed(follow, isFollowed());
    setPressed(path, player.display.path);
    setPressed(hide, isHidden());
    patch(byId("node-values"), sections(model, selected));
  });
}
