// The Save menu: each way in which what is shown can leave the viewer.
import { toBVH } from "rigreel/bvh";
import { stemOf } from "../../js/viewer/files/input.js";
import type { Progress } from "../../js/viewer/files/read.js";
import type { Model } from "../../js/viewer/state/model.js";
import { hasJoints } from "../../js/viewer/state/motion.js";
import { breathe } from "../../js/viewer/ui/dom.js";
import { sentence } from "../../js/viewer/ui/format.js";
import type { Viewer } from "../../js/viewer/viewer.js";
import { type Export, offerFile } from "../export/file.js";
import { exportGlb } from "../export/glb.js";
import { playablePage, snapshotPage } from "../files/saved.js";
import { byId, onClick } from "./dom.js";
import type { Notices } from "./notices.js";

export function connectSaving(viewer: Viewer, notices: Notices): void {
  const { player, viewport } = viewer;
  /** `write` starts at once, so it sees the viewer as it was at the click. `ending` follows the model's name. */
  const item = (id: string, ending: () => string, write: (model: Model, progress: Progress) => Promise<Export>) =>
    onClick(`save-${id}`, () => {
      const { model } = player;
      if (!model) return;
      const name = stemOf(model.name) + ending();
      notices.track("Saving", name, `Could not save ${name}`, async (progress) => {
        const { file, warnings = [] } = await model.keepDuring(() => write(model, progress));
        progress.signal.throwIfAborted();
        offerFile(file, name);
        const lines = warnings.map(({ message }) => sentence(message));
        if (lines.length > 0) notices.tell([`Saved ${name}.`, ...lines], { topic: "saved" });
        else notices.withdraw("saved");
      });
    });

  const glb = item("glb", () => ".glb", exportGlb);
  const bvh = item(
    "bvh",
    () => `-${player.clip?.label ?? "rest"}.bvh`,
    async ({ scene }) => {
      const { clip, frameRate } = player;
      await breathe();
      const { text, warnings } = toBVH(scene, { clip: clip?.clip, fps: frameRate });
      return { file: new Blob([text], { type: "application/octet-stream" }), warnings };
    },
  );
  item(
    "png",
    () => ".png",
    async () => ({ file: await viewport.toPng() }),
  );
  const playable = item(
    "playable",
    () => ".html",
    async (model) => ({ file: await playablePage(viewer, model) }),
  );
  item(
    "snapshot",
    () => "-snapshot.html",
    async (model) => ({ file: await snapshotPage(viewer, model) }),
  );

  player.on("clip", () => {
    const { model, clip } = player;
    byId<HTMLButtonElement>("save").disabled = !model;
    glb.disabled = playable.disabled = !model?.origin;
    bvh.disabled = !model || !clip || !hasJoints(model.scene);
    byId<HTMLButtonElement>("save-video").disabled = player.end <= player.start;
  });
}
