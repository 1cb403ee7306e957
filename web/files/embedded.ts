// Bytes inside the page, as base64 in inert script elements. No content can end such an element or escape from it.
import { breathe } from "../ui/dom.js";

/** A multiple of 3, so that each piece encodes alone, and far below the longest string that a browser allows. */
const PIECE_BYTES = 3 << 20;

/** The page as it arrived, before any script has changed it. */
const original = document.documentElement.cloneNode(true) as HTMLElement;

function piecesOf(key: string): NodeListOf<Element> {
  return original.querySelectorAll(`script[data-embedded="${key}"]`);
}

export function isEmbedded(key: string): boolean {
  return piecesOf(key).length > 0;
}

export async function readEmbedded(key: string): Promise<Blob> {
  const pieces: Blob[] = [];
  for (const { textContent } of piecesOf(key)) {
    if (pieces.length > 0) await breathe();
    const text = atob(textContent ?? "");
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    pieces.push(new Blob([bytes]));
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

/** This page with `contents` embedded. Of what it embeds now, only the keys in `keep` stay. */
export async function pageWith(contents: ReadonlyMap<string, Blob>, keep: readonly string[]): Promise<Blob> {
  const page = original.cloneNode(true) as HTMLElement;
  for (const piece of page.querySelectorAll<HTMLElement>("script[data-embedded]")) {
    if (!keep.includes(piece.dataset.embedded ?? "")) piece.remove();
  }
  const markup = page.outerHTML;
  const end = markup.lastIndexOf("</body>");
  const parts: BlobPart[] = ["<!doctype html>\n", markup.slice(0, end)];
  for (const [key, bytes] of contents) {
    for (let at = 0; at < bytes.size; at += PIECE_BYTES) {
      const text = await toBase64(bytes.slice(at, at + PIECE_BYTES));
      parts.push(new Blob([`<script type="text/plain" data-embedded="${key}">`, text, "</script>\n"]));
    }
  }
  return new Blob([...parts, markup.slice(end)], { type: "text/html" });
}
