// Something that can be opened, wherever it comes from: a drop, the server, or the page itself.
export interface Input {
  readonly name: string;
  read(signal: AbortSignal, onProgress: (fraction: number) => void): Promise<Blob>;
  /** The file that a model refers to by that path. */
  find(path: string, signal: AbortSignal): Promise<Blob | undefined>;
}

/** A Demo3D folder's model document. */
export const PROJECT_DOCUMENT = /(^|\/)model\.demo3dx$/i;

/** What to call the model at a path with forward slashes. A Demo3D folder goes by the folder's name. */
export function modelName(path: string): string {
  const parts = path.split("/");
  return (PROJECT_DOCUMENT.test(path) && parts.at(-2)) || parts[parts.length - 1];
}

/** A file's name without its extension, and without a ".gz" after that. */
export function stemOf(name: string): string {
  return name.replace(/(?<=.)(\.\w+)?\.gz$|(?<=.)\.\w+$/i, "");
}
