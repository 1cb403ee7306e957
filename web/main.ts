// Puts the page together around the viewer, and opens its first scene.
import { createRenderer, type RendererSetup } from "rigreel/three";
import { hasShapes, skeletonNodes } from "../js/viewer/view/extent.js";
import { directSurface } from "../js/viewer/view/surface.js";
import { Viewer } from "../js/viewer/viewer.js";
import { SAMPLES } from "./files/samples.js";
import { isSavedPage } from "./files/saved.js";
import { servedInput } from "./files/served.js";
import { Opener } from "./opener.js";
import { byId } from "./ui/dom.js";
import { connectFilePage } from "./ui/file-page.js";
import { connectBar, connectDropping, connectOpening, drawIcons } from "./ui/header.js";
import { connectInspector } from "./ui/inspector.js";
import { connectPageKeys } from "./ui/keys.js";
import { Notices } from "./ui/notices.js";
import { Panel } from "./ui/panel.js";
import { connectSaving } from "./ui/save-menu.js";
import { connectScenePage } from "./ui/scene-page.js";
import { Tree } from "./ui/tree.js";
import { connectVideo } from "./ui/video-dialog.js";

drawIcons();
const query = new URLSearchParams(location.search);
const notices = new Notices();

function createViewer(setup: RendererSetup): Viewer {
  const fail = (error: unknown) => notices.fail("Could not draw the scene", error);
  const { renderer, backend } = setup;
  if ("onDeviceLost" in renderer) {
    const { onDeviceLost } = renderer;
    renderer.onDeviceLost = (info) => {
      onDeviceLost.call(renderer, info);
      fail('The graphics device was lost. Reload the page, or add "?backend=webgl" to its address');
    };
  }
  const viewer = new Viewer(directSurface(setup), fail);
  const placeholder = byId("placeholder");
  viewer.stage.append(...placeholder.children);
  placeholder.replaceWith(viewer.root);
  byId("backend").textContent = backend === "webgpu" ? "WebGPU" : "WebGL";
  return viewer;
}

async function start(setup: RendererSetup): Promise<void> {
  const viewer = createViewer(setup);
  const { player, camera } = viewer;
  const panel = new Panel(player);
  const opener = new Opener(viewer, notices);
  connectBar(player);
  connectOpening(player, opener, notices);
  connectDropping(opener, notices);
  connectSaving(viewer, notices);
  connectVideo(viewer, notices);
  connectInspector(player, camera, panel);
  connectScenePage(player, panel, opener);
  connectFilePage(player);
  connectPageKeys(viewer, notices, panel);
  new Tree(player, camera);

  const empty = byId("empty");
  player.on("model", () => {
    empty.textContent = "This file has nothing to draw.";
    const scene = player.model?.scene;
    empty.hidden = !scene || hasShapes(scene) || skeletonNodes(scene).length > 0;
  });
  const path = query.get("open");
  if (isSavedPage()) await opener.openSavedPage();
  else await opener.open(path ? servedInput(path) : SAMPLES[0]);
  if (player.model) return;
  empty.textContent = "Drop a file here, or use Open.";
  empty.hidden = false;
}

createRenderer({ backend: query.get("backend") === "webgl" ? "webgl" : "auto" })
  .then(start, () => notices.fail("The viewer could not start", "It needs WebGPU or WebGL 2, and both are off here."))
  .catch((error) => notices.fail("The viewer could not start", error));
