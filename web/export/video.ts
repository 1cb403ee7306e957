// A video of what plays. Each frame is drawn at its own time, so none is dropped however slow the machine.
import {
  BufferTarget,
  CanvasSource,
  canEncodeVideo,
  Mp4OutputFormat,
  Output,
  QUALITY_HIGH,
  WebMOutputFormat,
} from "mediabunny";
import type { Player } from "../../js/viewer/state/player.js";
import { element } from "../../js/viewer/ui/dom.js";
import type { Viewer } from "../../js/viewer/viewer.js";

/** In the order of how many programs play them. */
const KINDS = [
  { codec: "avc", Format: Mp4OutputFormat },
  { codec: "vp9", Format: WebMOutputFormat },
  { codec: "vp8", Format: WebMOutputFormat },
] as const;

export interface VideoOptions {
  /** In pixels. The width follows from the shape of the picture. */
  height: number;
  frameRate: number;
  signal: AbortSignal;
  onProgress(fraction: number): void;
}

/** The last time has no frame of its own, so that a looping video does not show it twice. */
export function countFrames({ span: [from, to], speed }: Player, frameRate: number): number {
  return Math.max(1, Math.round(((to - from) / speed) * frameRate));
}

async function chooseKind(width: number, height: number): Promise<(typeof KINDS)[number]> {
  if (typeof VideoEncoder !== "function") {
    throw new Error("this browser cannot encode video here: it needs WebCodecs, and a page from disk or over HTTPS");
  }
  for (const kind of KINDS) if (await canEncodeVideo(kind.codec, { width, height })) return kind;
  throw new Error(`this browser cannot encode a video of ${width} by ${height} pixels`);
}

/** Renders the range, or else the clip, at the player's speed, and leaves the player as it was. */
export async function renderVideo(
  { player, viewport }: Viewer,
  { height, frameRate, signal, onProgress }: VideoOptions,
): Promise<{ file: Blob; extension: string }> {
  const { clip, time, playing, speed, span } = player;
  const frames = countFrames(player, frameRate);
  // Encoders keep one colour for each square of four pixels.
  const even = (pixels: number) => Math.max(2, 2 * Math.round(pixels / 2));
  const width = even((height * viewport.size.width) / viewport.size.height);
  const canvas = Object.assign(element("canvas"), { width, height: even(height) });
  const { codec, Format } = await chooseKind(canvas.width, canvas.height);
  const output = new Output({ format: new Format(), target: new BufferTarget() });
  const source = new CanvasSource(canvas, { codec, bitrate: QUALITY_HIGH });
  output.addVideoTrack(source, { frameRate });
  try {
    await output.start();
    for (let frame = 0; frame < frames; frame++) {
      signal.throwIfAborted();
      if (player.clip !== clip) throw new Error("another file was opened meanwhile");
      player.pauseAt(span[0] + (frame / frameRate) * speed);
      await viewport.capture(canvas);
      await source.add(frame / frameRate, 1 / frameRate);
      onProgress((frame + 1) / frames);
    }
    await output.finalize();
  } catch (error) {
    await output.cancel();
    throw error;
  } finally {
    if (player.clip === clip) {
      player.seek(time);
      player.setPlaying(playing);
    }
  }
  const { mimeType, fileExtension } = output.format;
  return { file: new Blob([output.target.buffer as ArrayBuffer], { type: mimeType }), extension: fileExtension };
}
