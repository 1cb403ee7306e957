// The names under which an image may be found. People convert textures, and the model still asks for the old name.

/** Best first: those that keep alpha and that every host decodes, and last those that none does. */
const IMAGE_EXTENSIONS = "png jpg jpeg webp tga avif gif bmp tif tiff dds psd exr hdr ktx2".split(" ");

function extensionOf(path: string): string {
  return /\.([^./\\]+)$/.exec(path)?.[1].toLowerCase() ?? "";
}

export function isImageName(path: string): boolean {
  return IMAGE_EXTENSIONS.includes(extensionOf(path));
}

/** The same path with each other image extension, best first. Empty for a path that is not an image's. */
export function otherImageNames(path: string, extensions: readonly string[] = IMAGE_EXTENSIONS): string[] {
  if (!isImageName(path)) return [];
  const own = extensionOf(path);
  return extensions.filter((other) => other !== own).map((other) => path.slice(0, -own.length) + other);
}
