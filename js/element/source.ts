// A file at an address, with its images beside it.
import { candidateUrls } from "../images/names.js";
import { download, downloadIfThere } from "../viewer/files/download.js";
import { type Input, modelName } from "../viewer/files/input.js";

function nameIn({ protocol, pathname }: URL): string {
  if (protocol === "blob:" || protocol === "data:") return "the file";
  try {
    return modelName(decodeURIComponent(pathname)) || "the file";
  } catch {
    return modelName(pathname);
  }
}

export function inputAt(address: string): Input {
  if (!URL.canParse(address, document.baseURI)) throw new Error(`"${address}" is not an address`);
  const url = new URL(address, document.baseURI);
  return {
    name: nameIn(url),
    read: (signal, onProgress) => download(url, signal, onProgress),
    async find(path, signal) {
      // A blob: or data: address has no folder.
      if (!url.pathname.startsWith("/")) return undefined;
      for (const candidate of candidateUrls(path)) {
        const found = await downloadIfThere(new URL(candidate, url), signal);
        if (found) return found;
      }
      return undefined;
    },
  };
}
