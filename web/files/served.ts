// The file that `rigreel view FILE` serves: "?open=PATH" names it, and "files/" answers for it and its images.
import { type Input, modelName } from "./input.js";

async function download(response: Response, onProgress: (fraction: number) => void): Promise<Blob> {
  const total = Number(response.headers.get("content-length"));
  let received = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      received += chunk.length;
      if (total > 0) onProgress(Math.min(1, received / total));
      output.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter)).blob();
}

function addressOf(path: string): string {
  const parts = path.split("/");
  if (/^[a-z][a-z\d+.-]*:\/|\\/i.test(path) || parts.some((part) => /^\.{0,2}$/.test(part))) {
    throw new Error('The address can only name a path below "files/" on this server.');
  }
  return `files/${parts.map(encodeURIComponent).join("/")}`;
}

export function servedInput(path: string): Input {
  return {
    name: modelName(path) || path,
    async read(signal, onProgress) {
      const response = await fetch(addressOf(path), { signal, mode: "same-origin" });
      if (!response.ok) throw new Error(`The server answered ${response.status} ${response.statusText}`.trim());
      return download(response, onProgress);
    },
    async find(wanted, signal) {
      const address = `files/?${new URLSearchParams({ find: wanted })}`.replaceAll("+", "%20");
      const response = await fetch(address, { signal, mode: "same-origin" });
      // A static host may answer with a listing of the folder.
      const found = response.ok && !response.headers.get("content-type")?.startsWith("text/html");
      return found ? response.blob() : undefined;
    },
  };
}
