// The controls over the picture: cameras, framing, what is shown, and what is selected or measured.
import type { Player } from "../state/player.js";
import type { Camera, CameraMode } from "../view/camera.js";
import { anchorPosition, skeletonNodes } from "../view/extent.js";
import { element, fill, named, setPressed, setText } from "./dom.js";
import { decimal, length, nameOr, nodeName } from "./format.js";
import { iconButton } from "./icons.js";

function optionGroup(label: string, kind: CameraMode["kind"], names: readonly string[]): HTMLElement[] {
  const options = names.map((name, index) => new Option(nameOr(name, label.slice(0, -1), index), `${kind} ${index}`));
  return options.length === 0 ? [] : [fill(Object.assign(element("optgroup"), { label }), options)];
}

function createCameraList(player: Player, camera: Camera): HTMLElement {
  const list = named(element("select"), "Camera");
  const follow = new Option();
  const showMode = () => {
    const { mode, following } = camera;
    follow.hidden = following < 0;
    follow.value = `follow ${following}`;
    follow.text = player.model && following >= 0 ? `Following ${nodeName(player.model.scene, following)}` : "";
    list.value = mode.kind === "orbit" ? mode.kind : `${mode.kind} ${mode.index}`;
    list.hidden = follow.hidden && !list.querySelector("optgroup");
  };
  camera.on("mode", showMode);
  list.addEventListener("change", () => {
    const [kind, index] = list.value.split(" ") as [CameraMode["kind"], string];
    camera.use(kind === "orbit" ? { kind } : { kind, index: Number(index) });
  });
  player.on("model", () => {
    if (!player.model) return;
    const { scene, playback } = player.model;
    const cameras = playback.pose.cameras().map(({ node }) => scene.nodes.names[node]);
    const views = scene.views.map(({ name }) => name);
    const groups = [...optionGroup("Views", "view", views), ...optionGroup("Cameras", "camera", cameras)];
    fill(list, [new Option("Orbit", "orbit"), follow, ...groups]);
    showMode();
  });
  return list;
}

function createSwitches(player: Player, onError: (error: unknown) => void): HTMLElement {
  const toggle = (name: "skeleton" | "ground" | "shadows", label: string) => {
    const made = iconButton(name === "skeleton" ? "joint" : name, label, () => {
      player.setDisplay({ [name]: !player.display[name] });
    });
    player.on("display", () => setPressed(made, player.display[name]));
    return made;
  };
  const skeleton = toggle("skeleton", "Skeleton");
  const lights = iconButton("light", "The file's lights", () => {
    player.setFileLights(!player.model?.fileLights).catch(onError);
  });
  const measure = iconButton("ruler", "Measure", () => player.setAnchors(player.anchors ? undefined : []), "M");
  player.on("measure", () => setPressed(measure, player.anchors !== undefined));
  player.on("playback", () => {
    const { model } = player;
    if (!model) return;
    skeleton.hidden = skeletonNodes(model.scene).length === 0;
    lights.hidden = model.playback.pose.lights().length === 0;
    measure.hidden = !model.origin;
    setPressed(lights, model.fileLights);
  });
  const backdrop = [toggle("ground", "Ground"), toggle("shadows", "Shadows"), lights];
  return element("div", "cluster switches", measure, skeleton, ...backdrop);
}

/** The selected node's name, where no panel shows it. */
function createSelectionChip(player: Player): HTMLElement {
  const name = element("b");
  const deselect = iconButton("close", "Clear the selection", () => player.select(-1), "Esc");
  const chip = element("div", "chip selection", name, deselect);
  player.on("selection", () => {
    chip.hidden = player.selected < 0;
    if (player.model && !chip.hidden) setText(name, nodeName(player.model.scene, player.selected));
  });
  return chip;
}

function createMeasureChip(player: Player): HTMLElement {
  const [title, details] = [element("b"), element("small")];
  const stop = iconButton("close", "Stop measuring", () => player.setAnchors(undefined), "Esc");
  const chip = element("div", "chip measurement", element("div", "", title, details), stop);
  player.on(["measure", "pose"], () => {
    const { model, anchors } = player;
    chip.hidden = !anchors;
    if (!model || !anchors) return;
    const names = anchors.map(({ node }) => nodeName(model.scene, node));
    if (anchors.length < 2) {
      setText(title, `Choose the ${anchors.length === 0 ? "first" : "second"} point or node`);
      return setText(details, names.map((name) => `From ${name}`).join());
    }
    const [from, to] = anchors.map((anchor) => anchorPosition(model.playback.pose, anchor));
    const along = to.sub(from).toArray();
    setText(title, `${length(to.length())}, ${names.join(" to ")}`);
    setText(details, along.map((meters, axis) => `${"XYZ"[axis]} ${decimal(meters)}`).join(" · "));
  });
  return chip;
}

export function createTools(player: Player, camera: Camera, onError: (error: unknown) => void): HTMLElement {
  const frameAll = iconButton("frame", "Frame all", () => camera.frameAll(), "Shift+F");
  const cameras = element("div", "cluster", createCameraList(player, camera), frameAll);
  const chips = element("div", "chips", createSelectionChip(player), createMeasureChip(player));
  const tools = element("div", "tools", cameras, createSwitches(player, onError), chips);
  tools.hidden = true;
  player.on("model", () => {
    tools.hidden = !player.model;
  });
  return tools;
}
