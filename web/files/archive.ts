// Opens a ZIP as the folder that it holds. Packs of a character and its motions are downloaded that way.
import { listEntries, readEntry } from "rigreel";
import type { Progress } from "../../js/viewer/files/read.js";
import { breathe } from "../../js/viewer/ui/dom.js";
import type { LocalFile } from "./dropped.js";
import { isModelName } from "./local.js";

/** Each entry is read by passing the whole archive again, and all are held in memory. */
const MOST_ENTRIES = 500;
const MOST_BYTES = 2e9;
const TOO_LARGE = "it holds too much to open here. Unpack it, and drop the folder";

/** Gives nothing for an archive that load() reads or refuses itself, such as one FBX with its images. */
export async function unpackArchive(
  { path: name, file }: LocalFile,
  { signal, report }: Progress,
): Promise<LocalFile[] | undefined> {
  const bytes = await file.arrayBuffer();
  const paths = (await listEntries(bytes).catch(() => [])).filter((path) => !/[\\/]$/.test(path));
  const models = paths.filter(isModelName);
  if (models.length === 0 || (models.length === 1 && /\.fbx$/i.test(models[0]))) return undefined;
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
