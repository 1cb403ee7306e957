// The Scene tab: layer switches, the recording's buttons, and the clips.
import type { ButtonState } from "rigreel";
import { type Model, type Player, spanOf } from "../player.js";
import { button, byId, element, fill, listSection, patch, setPressed } from "./dom.js";
import { duration, nameOr } from "./format.js";
import type { Panel } from "./panel.js";

function layerSwitches(player: Player, { scene, hiddenLayers }: Model): HTMLElement[] {
  return scene.layers.map(({ name }, layer) => {
    const input = Object.assign(element("input"), { type: "checkbox", checked: !hiddenLayers.has(layer) });
    input.setAttribute("role", "switch");
    input.addEventListener("change", () => player.setVisible("layer", layer, input.checked));
    return element("label", "entry", element("span", "", nameOr(name, "Layer", layer)), input);
  });
}

function recordedButton({ name, visible, checked }: ButtonState, index: number): HTMLElement {
  const state = `${checked ? "On" : "Off"}${visible ? "" : ", hidden"}`;
  const className = `entry ${!visible ? "absent" : checked ? "on" : ""}`;
  return element("div", className, element("span", "", nameOr(name, "Button", index)), element("small", "", state));
}

export function connectScenePage(player: Player, panel: Panel): void {
  const [layers, buttons, clips] = [element("div"), element("div"), element("div")];
  const nothing = element("p", "note", "This file has no layers, buttons or clips.");
  let clipButtons: HTMLElement[] = [];
  byId("scene-page").append(layers, buttons, clips, nothing);

  player.on("model", () => {
    clipButtons = [];
    clips.replaceChildren();
    if (player.model) fill(layers, listSection("Layers", layerSwitches(player, player.model)));
  });
  player.on("clip", () => {
    const { model } = player;
    if (!model) return;
    if (clipButtons.length !== model.clips.length) {
      clipButtons = model.clips.map(({ label, clip }, index) => {
        const [start, end] = spanOf(clip);
        const length = element("small", "", duration(end - start));
        return button("entry", () => player.setClip(index), element("span", "", label), length);
      });
      fill(clips, listSection("Clips", clipButtons));
    }
    for (const [index, each] of clipButtons.entries()) setPressed(each, index === player.clip);
    nothing.hidden = model.scene.layers.length + model.scene.buttons.length + model.clips.length > 0;
  });
  panel.live("scene", () => {
    patch(
      buttons,
      listSection("Buttons, as recorded", player.model?.playback.pose.buttons().map(recordedButton) ?? []),
    );
  });
}
