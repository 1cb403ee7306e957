// Asks for a video's size and frame rate, and keeps the rest of the page still while it is rendered.
import { stemOf } from "../../js/viewer/files/input.js";
import { fill, setText } from "../../js/viewer/ui/dom.js";
import { brief, clock, count, duration } from "../../js/viewer/ui/format.js";
import type { Viewer } from "../../js/viewer/viewer.js";
import { offerFile } from "../export/file.js";
import { countFrames, renderVideo } from "../export/video.js";
import { byId, onClick } from "./dom.js";
import type { Notices } from "./notices.js";

const FRAME_RATES = [24, 25, 30, 50, 60];

export function connectVideo(viewer: Viewer, notices: Notices): void {
  const { player, viewport } = viewer;
  const dialog = byId<HTMLDialogElement>("video");
  const [size, rate] = ["video-size", "video-rate"].map((id) => byId<HTMLSelectElement>(id));
  const bar = byId<HTMLProgressElement>("video-progress");
  const describe = () => {
    const frames = countFrames(player, Number(rate.value));
    const part = player.range ? `, from ${player.range.map((seconds) => clock(seconds)).join(" to ")}` : "";
    const speed = player.speed === 1 ? "" : `, at ${player.speed}×`;
    const length = `${duration(frames / Number(rate.value))} in ${count(frames, "frame")}`;
    setText(byId("video-summary"), `${player.clip?.label}${part}${speed}: ${length}.`);
  };
  const setBusy = (busy: boolean) => {
    size.disabled = rate.disabled = start.disabled = busy;
    Object.assign(bar, { hidden: !busy, value: 0 });
  };
  const start = onClick("video-start", async () => {
    const running = new AbortController();
    const { signal } = running;
    const name = `${stemOf(player.model?.name ?? "")}-${player.clip?.label}`;
    dialog.addEventListener("close", () => running.abort(), { once: true });
    setBusy(true);
    try {
      const { file, extension } = await renderVideo(viewer, {
        height: Number(size.value) || viewport.size.height * devicePixelRatio,
        frameRate: Number(rate.value),
        signal,
        onProgress: (value) => Object.assign(bar, { value }),
      });
      if (!signal.aborted) offerFile(file, name + extension);
    } catch (error) {
      if (!signal.aborted) notices.fail("Could not make the video", error);
    }
    setBusy(false);
    if (!signal.aborted) dialog.close();
  });
  onClick("video-cancel", () => dialog.close());
  rate.addEventListener("change", describe);
  onClick("save-video", () => {
    // Motion capture may run at 120 frames a second, which few screens show.
    const own = Math.min(player.frameRate, Math.max(...FRAME_RATES));
    const rates = [...new Set([...FRAME_RATES, own])].sort((a, b) => a - b);
    const options = rates.map((each) => new Option(`${brief(each, 5)} a second`, String(each)));
    fill(rate, options).value = String(own);
    describe();
    dialog.showModal();
  });
}
