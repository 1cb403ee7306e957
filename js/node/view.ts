// `rigreel view`: serves the viewer, and one scene with its resources, to this machine alone.
import { once } from "node:events";
import { accessSync, constants, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, dirname, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { optionalNumber, parseArguments } from "./arguments.js";
import { isProjectModel, Resources, sceneFile } from "./resources.js";
import { describeError, printable, UsageError, writeOutput } from "./terminal.js";

const HOST = "127.0.0.1";
const DEFAULT_PORT = 7334;
/** Any port, so that a forwarded one works. Another name means a foreign site that has pointed itself at this machine. */
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;
// esbuild puts code that is loaded on demand at the top of dist/.
const VIEWER = new URL("viewer.html", import.meta.url);

interface Served {
  file: string;
  /** Its path under files/. */
  name: string;
  resources: Resources;
}

function prepare(path: string): Served {
  try {
    const file = resolve(sceneFile(path));
    accessSync(file, constants.R_OK);
    if (!statSync(file).isFile()) throw new Error("is a pipe or a device, not a file");
    // Every Demo3D folder's model has the same name, so the folder's goes with it.
    const name = isProjectModel(file) ? `${basename(dirname(file))}/${basename(file)}` : basename(file);
    return { file, name, resources: Resources.beside(file) };
  } catch (error) {
    throw new Error(`${path}: ${describeError(error)}`);
  }
}

function locate(url: URL, served: Served | undefined): string | URL | undefined {
  if (url.pathname === "/") return VIEWER;
  if (!served || !url.pathname.startsWith("/files/")) return undefined;
  const path = decodeURIComponent(url.pathname.slice("/files/".length));
  if (path !== served.name) return served.resources.find(path || (url.searchParams.get("find") ?? ""));
  // Each load of the scene sees the folder afresh, with the images that have been copied there since.
  served.resources = Resources.beside(served.file);
  return served.file;
}

async function respond(request: IncomingMessage, response: ServerResponse, served: Served | undefined): Promise<void> {
  const refuse = (status: number, reason: string): void => {
    response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(`${reason}\n`);
  };
  response.setHeader("cache-control", "no-store");
  response.setHeader("x-content-type-options", "nosniff");
  response.setHeader("cross-origin-resource-policy", "same-origin");
  if (!OWN_HOST.test(request.headers.host ?? "")) return refuse(403, `Use the host name ${HOST} or localhost.`);
  if (request.method !== "GET" && request.method !== "HEAD") {
    response.setHeader("allow", "GET, HEAD");
    return refuse(405, "Only GET and HEAD are served.");
  }
  let path: string | URL | undefined;
  try {
    path = locate(new URL(request.url ?? "/", `http://${HOST}`), served);
  } catch {
    return refuse(400, "The address is malformed.");
  }
  const file = path && (await open(path).catch(() => undefined));
  if (!file) return refuse(404, path === VIEWER ? 'viewer.html is missing. Run "npm run build".' : "Not found.");
  try {
    response.writeHead(200, {
      "content-type": path === VIEWER ? "text/html; charset=utf-8" : "application/octet-stream",
      "content-length": (await file.stat()).size,
    });
    if (request.method === "HEAD") response.end();
    else await pipeline(file.createReadStream(), response);
  } finally {
    await file.close();
  }
}

async function listen(server: Server, port: number): Promise<void> {
  try {
    await once(server.listen(port, HOST), "listening");
  } catch (error) {
    const inUse = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
    throw new Error(`cannot listen on port ${port}: ${inUse ? "it is in use" : describeError(error)}`);
  }
}

export async function run(args: string[]): Promise<void> {
  const { values, paths } = parseArguments(args, { port: { type: "string", short: "p" } });
  if (paths.length > 1) throw new UsageError(`view opens one file, and got ${paths.length}`);
  const isPort = (port: number): boolean => Number.isInteger(port) && port >= 0 && port <= 65535;
  const port = optionalNumber("--port", values.port, "0 to 65535", isPort);
  const served = paths.length > 0 ? prepare(paths[0]) : undefined;

  const server = createServer((request, response) =>
    respond(request, response, served).catch(() => response.destroy()),
  );
  if (port === undefined) await listen(server, DEFAULT_PORT).catch(() => listen(server, 0));
  else await listen(server, port);

  const query = served ? `?open=${encodeURIComponent(served.name)}` : "";
  const address = `http://${HOST}:${(server.address() as AddressInfo).port}/${query}`;
  await writeOutput(`${served ? printable(paths[0]) : "The viewer"} is at ${address}\nPress Ctrl+C to stop.\n`);
}
