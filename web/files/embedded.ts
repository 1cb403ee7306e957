// What this page carries, and copies of the page that carry something else.
import { breathe } from "../../js/viewer/ui/dom.js";
import { piecesOf } from "./pieces.js";

/** A multiple of 3, so that each piece encodes alone, and far below the longest string that a browser allows. */
const PIECE_BYTES = 3 << 20;

/** The page as it arrived, before any script has changed it. */
const original = document.documentElement.cloneNode(true) as HTMLElement;

export function isEmbedded(key: string): boolean {
  return original.querySelector(`script[data-embedded="${key}"]`) !== null;
}

export async function readEmbedded(key: string): Promise<Blob> {
  const pieces: Blob[] = [];
  try {
    for (const piece of piecesOf(original, key)) {
      pieces.push(piece);
      if (piece.size === PIECE_BYTES) await breathe();
    }
  } catch (cause) {
    throw new Error("this page was damaged after it was saved. Get a new copy of it", { cause });
  }
  return new Blob(pieces);
}

function toBase64(bytes: Blob): Promise<string> {
  return new Promise((done, fail) => {
    const reader = new FileReader();
    reader.onload = () => done(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => fail(reader.error);
    reader.readAsDataURL(bytes);
  });
}

/** This page with `contents` embedded. Of what it embeds now, only the program stays. */
export async function pageWith(contents: ReadonlyMap<string, Blob>): Promise<Blob> {
  const page = original.cloneNode(true) as HTMLElement;
  for (const piece of page.querySelectorAll<HTMLElement>("script[data-embedded]")) {
    if (piece.dataset.embedded !== "program") piece.remove();
  }
  const markup = page.outerHTML;
  // The mark stays last, so that a copy that is cut short lacks it.
  const end = markup.lastIndexOf('<template id="end">');
  const parts: BlobPart[] = ["<!doctype html>\n", markup.slice(0, end)];
  for (const [key, bytes] of contents) {
    for (let at = 0; at < bytes.size; at += PIECE_BYTES) {
      const text = await toBase64(bytes.slice(at, at + PIECE_BYTES));
      parts.push(new Blob([`<script type="text/plain" data-embedded="${key}">`, text, "</script>\n"]));
    }
  }
  return new Blob([...parts, markup.slice(end)], { type: "text/html" });
}
