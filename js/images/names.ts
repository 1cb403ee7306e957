// The names under which an image may be found. People convert textures, and the model still asks for the old name.

/** Best first: those that keep alpha and that every host decodes, and last those that none does. */
const IMAGE_EXTENSIONS = "png jpg jpeg webp tga avif gif bmp tif tiff dds psd exr hdr ktx2".split(" ");

function extensionOf(path: string): string {
  return /\.([^./\\]+)$/.exec(path)?.[1].toLowerCase() ?? "";
}

/** Each guess at an address costs a request, so only the formats that images are commonly converted to are tried. */
const COMMON_EXTENSIONS = IMAGE_EXTENSIONS.slice(0, 5);

export function isImageName(path: string): boolean {
  return IMAGE_EXTENSIONS.includes(extensionOf(path));
}

/** The same path with each other image extension, best first. Empty for a path that is not an image's. */
export function otherImageNames(path: string, extensions: readonly string[] = IMAGE_EXTENSIONS): string[] {
  if (!isImageName(path)) return [];
  const own = extensionOf(path);
  return extensions.filter((other) => other !== own).map((other) => path.slice(0, -own.length) + other);
}

/**
 * The relative URLs at which to look for a file that another one names, in order: by its path, by its name alone, and
 * then as another kind of image. None leaves the folder, whatever the name says.
 */
export function candidateUrls(path: string): string[] {
  const segments = path.split(/[\\/]/).filter((segment) => segment !== ".");
  const isPlain = (segment: string) => segment !== "" && segment !== ".." && !segment.includes(":");
  const paths = [segments, segments.slice(-1)].filter((each) => each.length > 0 && each.every(isPlain));
  const urls = [...new Set(paths.map((each) => each.map(encodeURIComponent).join("/")))];
  return [...urls, ...urls.flatMap((url) => otherImageNames(url, COMMON_EXTENSIONS))];
}
