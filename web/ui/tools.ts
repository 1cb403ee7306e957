// The controls over the picture: cameras, framing and what is shown.
import type { Opener } from "../opener.js";
import type { Player } from "../player.js";
import type { Camera } from "../view/camera.js";
import { skeletonNodes } from "../view/extent.js";
import { byId, element, fill, onClick, setPressed } from "./dom.js";
import { nameOr } from "./format.js";

function group(label: string, kind: string, names: readonly string[]): HTMLElement[] {
  const options = names.map((name, index) => new Option(nameOr(name, label.slice(0, -1), index), `${kind} ${index}`));
  return options.length === 0 ? [] : [fill(Object.assign(element("optgroup"), { label }), options)];
}

export function connectTools(player: Player, camera: Camera, opener: Opener): void {
  const choice = byId<HTMLSelectElement>("camera");
  const follow = new Option("", "follow");
  const showChoice = () => {
    const { model, following } = player;
    follow.hidden = following < 0;
    follow.text = `Following ${nameOr(model?.scene.nodes.names[following] ?? "", "node", following)}`;
    choice.value = camera.source ? `${camera.source.kind} ${camera.source.index}` : follow.hidden ? "" : follow.value;
    choice.hidden = follow.hidden && !choice.querySelector("optgroup");
  };
  player.on("selection", showChoice);
  camera.onSourceChange = showChoice;
  choice.addEventListener("change", () => {
    const [kind, index] = choice.value.split(" ");
    if (kind === "view" || kind === "camera") camera.use({ kind, index: Number(index) });
    else if (player.following >= 0) player.follow(-1);
    else camera.frameAll();
  });
  onClick("frame", () => camera.frameAll());

  for (const name of ["skeleton", "ground", "shadows", "fileLights"] as const) {
    const toggle = onClick(name, () => {
      const on = !player.display[name];
      if (name === "fileLights") opener.relight(on);
      else player.setDisplay({ [name]: on });
    });
    player.on("display", () => setPressed(toggle, player.display[name]));
  }

  player.on("model", () => {
    if (!player.model) return;
    const { scene, playback } = player.model;
    const cameras = playback.pose.cameras().map(({ node }) => scene.nodes.names[node]);
    const views = scene.views.map(({ name }) => name);
    fill(choice, [
      new Option("Orbit", ""),
      follow,
      ...group("Views", "view", views),
      ...group("Cameras", "camera", cameras),
    ]);
    showChoice();
    byId("skeleton").hidden = skeletonNodes(scene).length === 0;
    byId("fileLights").hidden = playback.pose.lights().length === 0;
    byId("tools").hidden = false;
  });
}
