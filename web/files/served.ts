// The file that `rigreel view FILE` serves: "?open=PATH" names it, and "files/" answers for it and its images.
import { download, downloadIfThere } from "../../js/viewer/files/download.js";
import { type Input, modelName } from "../../js/viewer/files/input.js";

function addressOf(path: string): URL {
  const parts = path.split("/");
  if (/^[a-z][a-z\d+.-]*:\/|\\/i.test(path) || parts.some((part) => /^\.{0,2}$/.test(part))) {
    throw new Error('The address can only name a path below "files/" on this server.');
  }
  return new URL(`files/${parts.map(encodeURIComponent).join("/")}`, location.href);
}

export function servedInput(path: string): Input {
  return {
    name: modelName(path) || path,
    read: async (signal, onProgress) => download(addressOf(path), signal, onProgress),
    find(wanted, signal) {
      const query = String(new URLSearchParams({ find: wanted })).replaceAll("+", "%20");
      return downloadIfThere(new URL(`files/?${query}`, location.href), signal);
    },
  };
}
