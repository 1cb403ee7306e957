// Gathers the files of a drop or a file dialog, with their paths.
export interface LocalFile {
  /** With forward slashes, from the top of what was dropped. */
  readonly path: string;
  readonly file: Blob;
}

export function chosenFiles(files: Iterable<File>): LocalFile[] {
  return Array.from(files, (file) => ({ path: file.webkitRelativePath || file.name, file }));
}

async function walk(entry: FileSystemEntry, found: LocalFile[]): Promise<void> {
  if (entry.isFile) {
    // One unreadable file, such as a broken link, must not spoil its folder.
    const file = await new Promise<File | undefined>((done) =>
      (entry as FileSystemFileEntry).file(done, () => done(undefined)),
    );
    if (file) found.push({ path: entry.fullPath.replace(/^\//, ""), file });
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // A reader gives its entries in batches, and an empty one at the end.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
    if (batch.length === 0) return;
    await Promise.all(batch.filter(({ name }) => !name.startsWith(".")).map((child) => walk(child, found)));
  }
}

/** Call it during the drop event, after which the browser empties the transfer. */
export async function droppedFiles(transfer: DataTransfer): Promise<LocalFile[]> {
  const found: LocalFile[] = [];
  const walks: Promise<void>[] = [];
  for (const item of transfer.items) {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    if (entry?.isDirectory) walks.push(walk(entry, found));
    else if (file) found.push(...chosenFiles([file]));
  }
  await Promise.all(walks);
  return found;
}
