// Fetches files, and says in plain words why it could not.
async function counted(response: Response, onProgress: (fraction: number) => void): Promise<Blob> {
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

function whyUnreachable({ protocol, origin }: URL): string {
  if (protocol === "file:") return "a page opened from disk may not read other files. Put both on a web server";
  const foreign = protocol.startsWith("http") && origin !== location.origin;
  return `the server could not be reached${foreign ? ", or does not let this site read the file (CORS)" : ""}`;
}

export async function download(url: URL, signal: AbortSignal, onProgress: (fraction: number) => void): Promise<Blob> {
  const fail = (message: string) => (cause: unknown) => {
    signal.throwIfAborted();
    throw new Error(message, { cause });
  };
  const response = await fetch(url, { signal }).catch(fail(whyUnreachable(url)));
  if (response.status === 404) throw new Error("the server has no such file (404)");
  if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
  return counted(response, onProgress).catch(fail("the connection broke before the whole file had arrived"));
}

/** For a file that a model can do without. */
export async function downloadIfThere(url: URL, signal: AbortSignal): Promise<Blob | undefined> {
  try {
    const response = await fetch(url, { signal });
    // A static host may answer with a listing of the folder, or with its application's page.
    const found = response.ok && !response.headers.get("content-type")?.startsWith("text/html");
    return found ? await response.blob() : undefined;
  } catch {
    signal.throwIfAborted();
    return undefined;
  }
}
