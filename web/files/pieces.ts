// Bytes inside a page, as base64 in inert script elements. No content can end such an element or escape from it.

/** Decodes the pieces under a key, one at a time. */
export function* piecesOf(page: ParentNode, key: string): Generator<Blob> {
  for (const { textContent } of page.querySelectorAll(`script[data-embedded="${key}"]`)) {
    const text = atob(textContent ?? "");
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    yield new Blob([bytes]);
  }
}
