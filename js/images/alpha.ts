// What an image's alpha is for, judged from its values, since many files do not say.

/**
 * - "opaque": no pixel lets anything through.
 * - "cut-out": mostly 0 or 1, with some of each, as on cards of hair or leaves.
 * - "graded": anything else, which may be glass, or a mask for gloss that has nothing to do with opacity.
 */
export type AlphaKind = "opaque" | "cut-out" | "graded";

/** A byte this near to 0 or 255 counts as that, which allows for lossy compression. */
const MARGIN = 24;
/** Fine strands of hair are a third soft edge, while a gloss mask is grey nearly throughout. */
const MOST_SOFT_SHARE = 0.4;
/** An image with less than this share of solid pixels would all but vanish as a cut-out, so its alpha is unused. */
const LEAST_SOLID_SHARE = 0.005;

/** `rgba` has four bytes for each pixel. */
export function alphaKind(rgba: Uint8Array | Uint8ClampedArray): AlphaKind {
  let [clear, solid, least] = [0, 0, 255];
  for (let at = 3; at < rgba.length; at += 4) {
    const alpha = rgba[at];
    if (alpha <= MARGIN) clear++;
    else if (alpha >= 255 - MARGIN) solid++;
    if (alpha < least) least = alpha;
  }
  // Scaling an opaque image can round its alpha down by one.
  if (least >= 254) return "opaque";
  const count = rgba.length / 4;
  const isSharp = count - clear - solid <= count * MOST_SOFT_SHARE;
  return isSharp && clear > 0 && solid >= count * LEAST_SOLID_SHARE ? "cut-out" : "graded";
}
