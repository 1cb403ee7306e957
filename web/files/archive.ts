// Opens a ZIP as the folder that it holds. Packs of motions, and a model's images, are downloaded that way.
import { listEntries, readEntry } from "rigreel";
import { isImageName } from "../../js/images/names.js";
import type { Progress } from "../../js/viewer/files/read.js";
import { breathe } from "../../js/viewer/ui/dom.js";
import type { LocalFile } from "./dropped.js";
import { DROPPED_ARCHIVE, isModelName } from "./local.js";

/** Each entry is read by passing the whole archive again, and all are held in memory. */
const MOST_ENTRIES = 500;
const MOST_BYTES = 2e9;
const TOO_LARGE = "it holds too much to open here. Unpack it, and drop the folder";

/** What makes a ZIP a RAW3D recording, whatever its name. */
const RECORDING_DOCUMENT = /(^|[\\/])model\.xml$/i;

/** False where load() reads the archive itself, as it does one FBX with its images, or says best why it cannot. */
function isFolder(paths: readonly string[]): boolean {
  const models = paths.filter(isModelName);
  if (models.length > 0) return models.length > 1 || !/\.fbx$/i.test(models[0]);
  return paths.some(isImageName) && !paths.some((path) => RECORDING_DOCUMENT.test(path));
}

async function unpack(archive: LocalFile, { signal, report }: Progress): Promise<LocalFile[]> {
  const { path: name, file } = archive;
  const bytes = await file.arrayBuffer();
  const paths = (await listEntries(bytes).catch(() => [])).filter((path) => !/[\\/]$/.test(path));
  if (!isFolder(paths)) return [archive];
  if (paths.length > MOST_ENTRIES) throw new Error(TOO_LARGE);
  const files: LocalFile[] = [];
  let total = 0;
  for (const path of paths) {
    report("Reading", name, files.length / paths.length);
    await breathe();
    signal.throwIfAborted();
    const entry = new Blob([((await readEntry(bytes, path)) ?? "") as BlobPart]);
    total += entry.size;
    if (total > MOST_BYTES) throw new Error(TOO_LARGE);
    files.push({ path: `${name}/${path.replaceAll("\\", "/")}`, file: entry });
  }
  return files;
}

/** The files, with what each ZIP holds in its place. */
export async function unpackArchives(files: readonly LocalFile[], progress: Progress): Promise<LocalFile[]> {
  const unpacked: LocalFile[] = [];
  for (const file of files) unpacked.push(...(DROPPED_ARCHIVE.test(file.path) ? await unpack(file, progress) : [file]));
  return unpacked;
}
