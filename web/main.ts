// Puts the viewer together and opens its first scene.
import { createRenderer } from "rigreel/three";
import { isSavedPage } from "./files/saved.js";
import { servedInput } from "./files/served.js";
import { Opener } from "./opener.js";
import { Player } from "./player.js";
import { byId } from "./ui/dom.js";
import { connectFilePage } from "./ui/file-page.js";
import { connectBar, connectDropping, connectOpening, connectSaving, SAMPLES } from "./ui/header.js";
import { drawIcons } from "./ui/icons.js";
import { connectInspector } from "./ui/inspector.js";
import { connectKeys } from "./ui/keys.js";
import { Notices } from "./ui/notices.js";
import { Panel } from "./ui/panel.js";
import { connectScenePage } from "./ui/scene-page.js";
import { connectTools } from "./ui/tools.js";
import { connectTransport } from "./ui/transport.js";
import { Tree } from "./ui/tree.js";
import { hasShapes, skeletonNodes } from "./view/extent.js";
import { Viewport } from "./view/viewport.js";

drawIcons();
const query = new URLSearchParams(location.search);
const notices = new Notices();
const player = new Player();
const panel = new Panel(player);

async function start(): Promise<void> {
  const canvas = byId<HTMLCanvasElement>("picture");
  const setup = await createRenderer({ canvas, backend: query.get("backend") === "webgl" ? "webgl" : "auto" });
  byId("backend").textContent = setup.backend === "webgpu" ? "WebGPU" : "WebGL";
  const viewport = new Viewport(player, setup, (error) => notices.fail("Could not draw the scene", error));
  const { camera } = viewport;
  const opener = new Opener(player, viewport, notices);

  connectBar(player);
  connectOpening(player, opener);
  connectDropping(opener, notices);
  connectSaving(player, camera, notices);
  connectTransport(player);
  connectTools(player, camera, opener);
  connectInspector(player, camera, panel);
  connectScenePage(player, panel);
  connectFilePage(player);
  connectKeys(player, camera, notices, panel);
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

start().catch((error) => notices.fail("The viewer needs WebGPU or WebGL 2, and could not start", error));
