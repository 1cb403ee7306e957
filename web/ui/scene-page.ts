// The Scene tab: the clips, layer switches, and the recording's buttons.
import type { ButtonState } from "rigreel";
import type { Model } from "../../js/viewer/state/model.js";
import type { Player } from "../../js/viewer/state/player.js";
import { element, fill } from "../../js/viewer/ui/dom.js";
import { nameOr } from "../../js/viewer/ui/format.js";
import type { Opener } from "../opener.js";
import { createClipList } from "./clip-list.js";
import { byId, listSection, patch, switchRow } from "./dom.js";
import type { Panel } from "./panel.js";

function layerSwitches(player: Player, { scene, hiddenLayers }: Model): HTMLElement[] {
  return scene.layers.map(({ name }, layer) =>
    switchRow(nameOr(name, "Layer", layer), !hiddenLayers.has(layer), ({ checked }) => {
      player.setVisible("layer", layer, checked);
    }),
  );
}

function recordedButton({ name, visible, checked }: ButtonState, index: number): HTMLElement {
  const state = `${checked ? "On" : "Off"}${visible ? "" : ", hidden"}`;
  const className = `entry ${!visible ? "absent" : checked ? "on" : ""}`;
  return element("div", className, element("span", "", nameOr(name, "Button", index)), element("small", "", state));
}

export function connectScenePage(player: Player, panel: Panel, opener: Opener): void {
  const [layers, buttons] = [element("div"), element("div")];
  byId("scene-page").append(createClipList(player, opener), layers, buttons);
  player.on("playback", () => {
    if (player.model) fill(layers, listSection("Layers", layerSwitches(player, player.model)));
  });
  panel.live("scene", () => {
    const states = player.model?.playback.pose.buttons() ?? [];
    patch(buttons, listSection("Buttons, as recorded", states.map(recordedButton)));
  });
}
