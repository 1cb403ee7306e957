// The server of `rigreel view`.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, symlinkSync } from "node:fs";
import { request } from "node:http";
import { test } from "node:test";
import { workspace } from "../support/cli.mjs";

async function serve({ start }, ...args) {
  const [printed] = await once(start("view", ...args).stdout, "data");
  const url = new URL(/http:\S+/.exec(printed)[0]);
  /** The body, or the status when it is not 200. The path is sent as it is written. */
  const get = async (path, options) => {
    const [response] = await once(request({ host: url.hostname, port: url.port, path, ...options }).end(), "response");
    const body = String(Buffer.concat(await response.toArray()));
    return response.statusCode === 200 ? body : response.statusCode;
  };
  return { url, get, find: (path) => get(`/files/?find=${encodeURIComponent(path)}`) };
}

test("with no file it serves the viewer alone, on a free port when its own is in use", async (t) => {
  const space = workspace(t, { "a.png": "image" });
  const [first, second] = [await serve(space), await serve(space)];
  assert.notEqual(first.url.port, second.url.port);
  assert.equal(second.url.href, `http://127.0.0.1:${second.url.port}/`);
  assert.ok((await second.get("/")) === readFileSync(new URL("../../../dist/viewer.html", import.meta.url), "utf8"));
  assert.deepEqual([await second.get("/files/a.png"), await second.find("a.png")], [404, 404]);
  const { status, stderr } = space.run("view", "--port", second.url.port);
  assert.equal(status, 1);
  assert.match(stderr, /it is in use/);
});

test("a file is served with its images, by path and then by name", async (t) => {
  const space = workspace(t, {
    "scene/my #1 100%.fbx": "scene",
    "scene/Wood.png": "top",
    "scene/maps/wood.png": "maps",
    "scene/deep/er/Steel.JPG": "steel",
  });
  const { url, get, find } = await serve(space, "scene/my #1 100%.fbx", "--port", "0");
  assert.equal(url.searchParams.get("open"), "my #1 100%.fbx");
  assert.equal(await get(`/files/${encodeURIComponent("my #1 100%.fbx")}`), "scene");
  assert.equal(await find(".\\MAPS\\Wood.png"), "maps");
  assert.equal(await find("C:\\art\\maps\\wood.png"), "maps");
  assert.equal(await find("..\\elsewhere\\wood.png"), "top");
  assert.equal(await find("/home/artist/steel.jpg"), "steel");
  assert.equal(await find("absent.png"), 404);
});

test("nothing else is served, and to no other host name", async (t) => {
  const files = ["scene/a.fbx", "scene/other.fbx", "scene/notes.txt", "scene/.private/b.png", "outside/c.png"];
  const space = workspace(t, Object.fromEntries(files.map((file) => [file, "content"])));
  symlinkSync(space.path("outside/c.png"), space.path("scene/link.png"));
  symlinkSync(space.path("outside"), space.path("scene/linked"));
  symlinkSync(space.path("scene/notes.txt"), space.path("scene/notes.png"));
  const { url, get, find } = await serve(space, "scene/a.fbx", "--port", "0");
  const refused = ["other.fbx", "notes.txt", "notes.png", ".private/b.png", "link.png", "linked/c.png", "", "\0.png"];
  for (const path of [...refused, "../outside/c.png", space.path("outside/c.png")]) {
    assert.deepEqual([await find(path), await get(`/files/${encodeURIComponent(path)}`)], [404, 404], path);
  }
  assert.equal(await get("/files/../outside/c.png"), 404);
  assert.equal(await get("/files/%zz"), 400);
  assert.equal(await get("/files/a.fbx", { method: "POST" }), 405);
  assert.equal(await get("/files/a.fbx", { headers: { host: `localhost.example:${url.port}` } }), 403);
  assert.equal(await get("/files/a.fbx", { headers: { host: `localhost:${url.port}` } }), "content");
});

test("a Demo3D folder is served with its own files", async (t) => {
  const space = workspace(t, { "p.demo3dx/Model.demo3dx": "model", "p.demo3dx/meshes/v0.dat": "mesh", "x.dat": "x" });
  const { url, get, find } = await serve(space, "p.demo3dx", "--port", "0");
  assert.equal(await get(`/files/${url.searchParams.get("open")}`), "model");
  assert.deepEqual([await find("Meshes\\V0.dat"), await find("..\\x.dat")], ["mesh", 404]);
});

test("what cannot be opened is refused before the server starts", (t) => {
  const { run } = workspace(t);
  assert.match(run("view", "absent.fbx").stderr, /absent\.fbx: no such file/);
  assert.match(run("view", ".").stderr, /no Model\.demo3dx/);
});

test("an image that was copied beside the model is found after a reload", async (t) => {
  const space = workspace(t, { "a.fbx": "scene" });
  const { get, find } = await serve(space, "a.fbx", "--port", "0");
  assert.equal(await find("wall.tga"), 404);
  space.write("maps/wall.png", "image");
  await get("/files/a.fbx");
  assert.equal(await find("wall.tga"), "image");
});

test("a .gltf is served with its buffers", async (t) => {
  const space = workspace(t, { "a.gltf": "{}", "a.fbx": "scene", "a data.bin": "buffer", "notes.txt": "private" });
  const [gltf, fbx] = [await serve(space, "a.gltf", "--port=0"), await serve(space, "a.fbx", "--port=0")];
  assert.deepEqual([await gltf.find("a data.bin"), await gltf.find("notes.txt")], ["buffer", 404]);
  assert.equal(await fbx.find("a data.bin"), 404);
});
