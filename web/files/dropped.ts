// Gathers the files of a drop or a file dialog, with their paths.
export interface LocalFile {
  /** With forward slashes, from the top of what was dropped. */
  readonly path: string;
  readonly file: Blob;
}

export function chosenFiles(files: Iterable<File>): LocalFile[] {
  return Array.from(files, (file) => ({ path: file.webkitRelativePath || file.name, file }));
}

/** A folder's child, through either of the two interfaces that browsers have for it. */
type Child = { name: string } & ({ read(): Promise<File> } | { list(): AsyncIterable<Child> });

function fromHandle(handle: FileSystemHandle): Child {
  const { name } = handle;
  if (handle.kind === "file") return { name, read: () => (handle as FileSystemFileHandle).getFile() };
  return {
    name,
    async *list() {
      for await (const child of (handle as FileSystemDirectoryHandle).values()) yield fromHandle(child);
    },
  };
}

function fromEntry(entry: FileSystemEntry): Child {
  const { name } = entry;
  if (entry.isFile) return { name, read: () => new Promise((...ends) => (entry as FileSystemFileEntry).file(...ends)) };
  return {
    name,
    async *list() {
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      const nextBatch = () => new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
      for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) yield* batch.map(fromEntry);
    },
  };
}

async function walk(child: Child, path: string): Promise<LocalFile[]> {
  if ("read" in child) return [{ path, file: await child.read() }];
  const walks: Promise<LocalFile[]>[] = [];
  for await (const inner of child.list()) {
    // One unreadable child, such as a broken link, must not spoil its folder.
    if (!inner.name.startsWith(".")) walks.push(walk(inner, `${path}/${inner.name}`).catch(() => []));
  }
  return (await Promise.all(walks)).flat();
}

type Item = DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemHandle | null> };

async function filesOf(item: Item): Promise<LocalFile[]> {
  const entry = item.webkitGetAsEntry();
  const file = item.getAsFile();
  if (!entry?.isDirectory) return chosenFiles(file ? [file] : []);
  // Chromium cannot list an entry for a page opened from disk, but it can list a handle.
  const handle = location.protocol === "file:" ? await item.getAsFileSystemHandle?.() : undefined;
  return walk(handle ? fromHandle(handle) : fromEntry(entry), entry.name);
}

/** Call it during the drop event, after which the browser empties the transfer. */
export async function droppedFiles(transfer: DataTransfer): Promise<LocalFile[]> {
  return (await Promise.all(Array.from(transfer.items, filesOf))).flat();
}
