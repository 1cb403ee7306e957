// The selected node's values at this moment.
import type { AttributeValue, Pose } from "rigreel";
import type { Model, Player } from "../player.js";
import type { Camera } from "../view/camera.js";
import { byId, onClick, patch, type Row, setPressed, setText, valueSection } from "./dom.js";
import { brief, count, decimal, nameOr } from "./format.js";
import type { Panel } from "./panel.js";

const KINDS = { empty: "Group", joint: "Joint", mesh: "Mesh", camera: "Camera", light: "Light" };
const LONGEST_TEXT = 20_000;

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

function sections(model: Model, node: number): HTMLElement[] {
  const { pose, scene } = model.playback;
  const { nodes, layers, texts } = scene;
  const state = pose.node(node);
  const attributes = Object.entries(pose.attributes(node));
  return [
    ...valueSection("Transform", [
      ["World (m)", decimals(pose.worldMatrices.subarray(node * 16 + 12, node * 16 + 15))],
      ["Local (m)", decimals(state.translation)],
      [`Rotation ${state.eulerOrder}`, state.euler.map(degrees)],
      ["Scale", decimals(state.scale)],
    ]),
    ...valueSection("Node", [
      ["Kind", `${KINDS[nodes.kinds[node]]}, id ${nodes.ids[node]}`],
      ["State", presence(model, node)],
      ["Parent", state.parent >= 0 ? nameOr(nodes.names[state.parent], "Node", state.parent) : undefined],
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
  const isFollowed = () => player.following === player.selected;
  const isHidden = () => player.model?.hiddenNodes.has(player.selected) ?? false;
  const follow = onClick("follow", () => player.follow(isFollowed() ? -1 : player.selected));
  const hide = onClick("hide-node", () => player.setVisible("node", player.selected, isHidden()));
  onClick("frame-node", () => camera.frameNode(player.selected));
  onClick("deselect", () => player.select(-1));
  panel.live("nodes", () => {
    const { model, selected } = player;
    byId("inspector").hidden = selected < 0;
    if (!model || selected < 0) return;
    setText(byId("node-name"), nameOr(model.scene.nodes.names[selected], "Node", selected));
    setPressed(follow, isFollowed());
    setPressed(hide, isHidden());
    patch(byId("node-values"), sections(model, selected));
  });
}
