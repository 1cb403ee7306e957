// Unpacks the viewer's program and starts it. It comes first in the page, so it runs even if the rest is cut off.
import { piecesOf } from "./files/pieces.js";

function refuse(text: string): void {
  const message = Object.assign(document.createElement("p"), { className: "refusal", role: "alert" });
  message.textContent = text;
  document.body.replaceChildren(message);
}

async function start(): Promise<void> {
  if (!document.getElementById("end")) {
    return refuse("This page was cut short: it was not saved, copied or downloaded in full. Get a new copy of it.");
  }
  if (typeof DecompressionStream !== "function" || !CSS.supports("color: light-dark(red, red)")) {
    return refuse("This browser is too old for the viewer, which needs Chrome 123, Firefox 125 or Safari 17.5.");
  }
  try {
    const packed = new Blob([...piecesOf(document, "program")]);
    const script = Object.assign(document.createElement("script"), { type: "module" });
    script.text = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).text();
    // It still runs, and a page that is saved from this one does not get it twice.
    document.head.appendChild(script).remove();
  } catch {
    refuse("This page was damaged after it was saved. Get a new copy of it.");
  }
}

addEventListener("DOMContentLoaded", start);
