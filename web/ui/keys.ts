// The page's keys: those of the viewer, and some for what only the page has.
import { connectKeys, viewerKeys } from "../../js/viewer/ui/keys.js";
import type { Viewer } from "../../js/viewer/viewer.js";
import type { Row } from "./dom.js";
import type { Notices } from "./notices.js";
import type { Panel } from "./panel.js";

export const SHORTCUTS: readonly Row[] = [
  ["Space", "Play or pause"],
  ["← → or , .", "One frame; ten with Shift"],
  ["[ ]", "The selection's previous or next event"],
  ["↑ ↓", "Previous or next clip"],
  ["Home, End", "Start or end of what plays"],
  ["I, O", "Start or end the range here"],
  ["L", "Loop"],
  ["W A S D, + −", "Orbit and zoom"],
  ["F", "Frame the selection; all with Shift"],
  ["H", "Hide or show the selection"],
  ["P", "The selection's path"],
  ["M", "Measure"],
  ["/", "Search the nodes"],
  ["Esc", "Leave a field, cancel, or deselect"],
];

export function connectPageKeys({ player, camera }: Viewer, notices: Notices, panel: Panel): void {
  const shared = viewerKeys(player, camera);
  const own = {
    i: () => player.setRangeEnd("from", player.time),
    o: () => player.setRangeEnd("to", player.time),
    h: () => {
      const { selected, model } = player;
      if (model && selected >= 0) player.setVisible("node", selected, model.hiddenNodes.has(selected));
    },
    p: () => player.setDisplay({ path: !player.display.path }),
    m: () => player.model?.origin && player.setAnchors(player.anchors ? undefined : []),
    "/": () => panel.search(),
    escape: () => notices.dismiss() || shared.escape(false),
  };
  connectKeys(document.body, { ...shared, ...own }, (control) => control.blur());
}
