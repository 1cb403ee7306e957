// Materials, images, relief and streams, as pixels.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Fbx, QUAD } from "../../js/support/fbx-writer.mjs";
import { painted, png, Set3d, tga } from "../../js/support/three-scenes.mjs";
import { BACKENDS, BLACK, BLUE, GREEN, RED, toLinear, useBrowser, WHITE } from "./support.mjs";

const { open, run, draw, at, thereAndBack, pages } = useBrowser();
const halves = (left, right) => painted((u) => (u < 0.5 ? left : right));
const GREY = [128, 128, 128];

test("an animated material stays apart from the nodes that share it", async () => {
  const set = new Set3d();
  const [unlit, lit] = [set.unlit([1, 0, 0]), set.lit([0, 0, 1])];
  set.change("Material", { Node: set.tile("colour", [-1.5, 1], unlit), Name: "Diffuse" }, "FFFF0000", "FF008040");
  set.change("Material", { Node: set.tile("fading", [-0.5, 1], unlit), Name: "Transparency" }, 0, 0.5);
  set.change("Material", { Node: set.tile("glowing", [0.5, 1], lit), Name: "Luminosity" }, 0, 1);
  const halved = set.square(1, {
    indices: [
      [0, 1, 2],
      [0, 2, 3],
    ],
  });
  const Node = set.tile("second slot", [1.5, 1], unlit, { Mesh: halved });
  set.change("Material", { Node, Name: "Diffuse", Index: 1 }, "FFFF0000", "FF00FF00");
  set.tile("still", [-1.5, -1], unlit);
  set.tile("dark", [0.5, -1], lit);
  await open("webgl", set);
  const [first, second] = await thereAndBack();
  first.expect(-1.5, 1, RED).expect(-0.5, 1, RED).expect(0.5, 1, BLACK).expect(1.2, 0.7, RED);
  second.expect(-1.5, 1, [0, 128, 64]).expect(-0.5, 1, [128, 0, 0]).expect(0.5, 1, BLUE);
  second.expect(1.2, 0.7, GREEN).expect(1.8, 1.3, RED).expect(-1.5, -1, RED).expect(0.5, -1, BLACK);
});

test("vertex colours and their alpha leave a shared material alone, and NaN does not spoil a mesh", async () => {
  const set = new Set3d({ AmbientLightColor: [1, 1, 1] });
  const white = set.unlit([1, 1, 1]);
  const all = (value) => Array(4).fill(value).flat();
  const [opaque, faint] = [
    [0.5, 0, 1, 1],
    [0, 1, 0, 0.5],
  ].map((color) => set.square(1, { colors: all(color) }));
  set.change("Mesh", { Node: set.tile("coloured", [-1, 1], white, { Mesh: opaque }) }, opaque, faint);
  set.tile("plain", [1, 1], white);
  const lit = set.lit([1, 0, 0], { Texture: set.texture(png([[WHITE]])) });
  set.tile("sound", [-1, -1], lit);
  set.tile("NaN", [1, -1], lit, { Mesh: set.square(1, { normals: all([NaN, 0, 0]), uvs: all([NaN, NaN]) }) });
  await open("webgl", set);
  const [first, second] = await thereAndBack();
  first.expect(-1, 1, [128, 0, 255]).expect(1, 1, WHITE).expect(1, -1, first.at(-1, -1));
  assert.ok(first.at(1, -1)[0] > 200);
  second.expect(-1, 1, [0, 128, 0]).expect(1, 1, WHITE);
});

for (const backend of BACKENDS) {
  test(`${backend}: textures switch, clear and slide, each node on its own`, async () => {
    const set = new Set3d();
    const Texture = set.texture(halves(RED, BLUE));
    const later = set.texture(painted((_, v) => (v < 0.5 ? GREEN : GREY)));
    const material = set.unlit([1, 1, 1], { Texture });
    const change = (x, Name, before, after) =>
      set.change("Material", { Node: set.tile(Name, [x, 1], material), Name }, before, after);
    change(-1.5, "Texture", Texture, later);
    change(-0.5, "Texture", Texture, -1);
    change(0.5, "U", 0, 0.5);
    change(1.5, "ScaleU", 1, 0.4);
    set.tile("still", [0.5, -1], material);
    set.tile(
      "holes",
      [-1.5, -1],
      set.unlit([1, 1, 1], { Texture: set.texture(halves([255, 0, 0, 0], [0, 255, 0, 255])) }),
    );
    await open(backend, set);
    const [first, second] = await thereAndBack();
    for (const x of [-1.5, -0.5, 0.5, 1.5]) first.expect(x - 0.25, 1, RED).expect(x + 0.25, 1, BLUE);
    second.expect(-1.5, 1.25, GREEN).expect(-1.5, 0.75, GREY).expect(-0.75, 1, WHITE);
    second.expect(0.25, 1, BLUE).expect(0.75, 1, RED).expect(1.75, 1, RED).expect(0.25, -1, RED);
    second.expect(-1.75, -1, BLACK).expect(-1.25, -1, GREEN);
  });

  test(`${backend}: one image serves as colour and as a normal map`, async () => {
    const set = new Set3d();
    const image = set.texture(png([[[128, 128, 255]]]));
    set.tile("colour", [-1, 1], set.unlit([1, 1, 1], { Texture: image }));
    const grey = set.lit([0.7, 0.7, 0.7]);
    set.tile("flat", [-1, -1], grey);
    const towardsLight = set.texture(png([[[218, 128, 218]]]));
    set.change("Material", { Node: set.tile("mapped", [1, -1], grey), Name: "NormalMap" }, image, towardsLight);
    set.add("lights", { Node: set.add("nodes", { Rotation: [0, -Math.PI / 4, 0] }) });
    await open(backend, set);
    const [first, second] = await thereAndBack();
    // Read as sRGB, 128 would tilt the normal by 30 degrees.
    first.expect(-1, 1, [128, 128, 255]).expect(1, -1, first.at(-1, -1));
    const gain = toLinear(second.at(1, -1)[0]) / toLinear(first.at(1, -1)[0]);
    assert.ok(Math.abs(gain - Math.SQRT2) < 0.06, `facing the light gains ${gain}`);
  });

  for (const channel of backend === "webgl" ? ["a", "r", "g", "b"] : ["a"]) {
    test(`${backend}: relief from channel ${channel} shifts the picture by depth times the view's slope`, async () => {
      const set = new Set3d({ AmbientLightColor: [1, 1, 1] });
      const texel = [128, 128, 255, 255].with("rgba".indexOf(channel), 51);
      const maps = {
        Texture: set.texture(painted((u) => (u < 0.5 ? RED : GREEN), 64)),
        NormalTexture: set.texture(png([[texel]])),
      };
      const Node = set.tile("relief", [0, 0], set.lit([1, 1, 1], maps), { Mesh: set.square(4) });
      set.change("Material", { Node, Name: "NormalDepth" }, 0, 0.25);
      await open(backend, set, channel === "a" ? {} : { parallaxHeightChannel: channel });
      await run(() => view.lookFrom([7, 0, 7]));
      const edge = (picture) => {
        const xs = Array.from({ length: 24 }, (_, i) => -0.5 + (i + 0.5) / 16);
        return xs.find((x) => picture.at(x, 0)[1] > picture.at(x, 0)[0]) - 1 / 32;
      };
      const [first, second] = await thereAndBack();
      assert.equal(edge(first), 0);
      // A depth of 0.8 at 45 degrees moves u by 0.8 * 0.25, on a square 4 wide that is seen at 45 degrees.
      assert.ok(Math.abs(edge(second) - 0.8 * 0.25 * 4 * Math.SQRT1_2) < 1 / 16, `the edge is at ${edge(second)}`);
    });
  }

  test(`${backend}: the normal map shares the relief's offset`, async () => {
    const set = new Set3d();
    const NormalTexture = set.texture(painted((_, v) => (v < 0.5 ? [128, 128, 255, 0] : [255, 128, 128, 0]), 64));
    const Node = set.tile("relief", [0, 0], set.lit([1, 1, 1], { NormalTexture }), { Mesh: set.square(4) });
    set.change("Material", { Node, Name: "NormalDepth" }, 0, 0.25).add("lights", { Node: set.add("nodes") });
    await open(backend, set);
    await run(() => view.lookFrom([0, 7, 7]));
    const [first, second] = await thereAndBack();
    // Seen from above, the edge between lit and unlit rises by 0.25 * 4 * cos 45 degrees, or 0.71.
    const lit = (picture) => [-0.15, 0.15, 0.55, 0.85].map((y) => picture.at(0, y)[0] > 150);
    assert.deepEqual(lit(first), [false, true, true, true]);
    assert.deepEqual(lit(second), [false, false, false, true]);
  });

  test(`${backend}: a stream shows the host's texture upright, then its still image again`, async () => {
    const set = new Set3d();
    set.add("streams", { Index: 7, Path: set.entry(png([[BLUE]])) });
    set.tile("screen", [0, 0], set.unlit([1, 1, 1], { StreamableTexture: 7 }), { Mesh: set.square(4) });
    await open(backend, set);
    await run(async () => {
      const { THREE, scene, three, world } = view;
      const context = new OffscreenCanvas(8, 8).getContext("2d");
      for (const [row, fillStyle] of ["red", "lime"].entries())
        Object.assign(context, { fillStyle }).fillRect(0, row * 4, 8, 4);
      const texture = new THREE.CanvasTexture(context.canvas);
      view.playback.dispose();
      view.playback = await view.createPlayback(scene, {
        three,
        resolveStreamTexture: ({ time }) => (time > 0 ? texture : undefined),
      });
      world.add(view.playback.group);
    });
    const first = (await draw()).expect(0, 1, BLUE);
    assert.equal(await run(() => view.playback.seekAsync(1)), true);
    (await draw()).expect(0, 1, RED).expect(0, -1, GREEN);
    (await at(0)).expect(0, 1, RED);
    await run(() => view.playback.seekAsync(0));
    assert.equal(first.count(await draw()), 0);
  });
}

/** A square from (0, 0) to (1, 1) that glows with `maps.EmissiveColor`. */
function glowingFbx(makeMaps) {
  const fbx = new Fbx({ unit: 100 });
  const properties = { DiffuseColor: [0, 0, 0], EmissiveColor: [1, 1, 1] };
  fbx.mesh("square", { ...QUAD, materials: [fbx.material("glow", properties, { maps: makeMaps(fbx) })] });
  return fbx;
}

for (const space of ["gltf", "source"]) {
  test(`a TGA in an FBX is upright in the ${space} space`, async () => {
    const data = [...Array(8).fill([255, 0, 0]), ...Array(8).fill([0, 0, 255])].flat();
    const bytes = tga({ width: 1, height: 16, data });
    await open(
      "webgl",
      glowingFbx((fbx) => ({ EmissiveColor: fbx.texture("a.tga", { bytes }) })),
      { space, defaultLight: false },
    );
    (await draw()).expect(0.5, 0.75, RED).expect(0.5, 0.25, BLUE);
  });
}

for (const [name, tangents, space] of [
  ["without tangents"],
  ["with tangents", true],
  ["in the source space", false, "source"],
]) {
  test(`green in an FBX normal map tilts the surface up, ${name}`, async () => {
    const fbx = new Fbx({ unit: 100 });
    const maps = { NormalMap: fbx.texture("n.png", { bytes: halves([128, 218, 218], [128, 37, 218]) }) };
    const corners = (vector) => Array(4).fill(vector).flat();
    const frame = tangents && { tangents: corners([1, 0, 0]), binormals: corners([0, 1, 0]) };
    const materials = [fbx.material("bumpy", { DiffuseColor: [0.7, 0.7, 0.7] }, { maps })];
    fbx.mesh("square", { ...QUAD, normals: corners([0, 0, 1]), ...frame, materials });
    // The default light comes from above.
    await open("webgl", fbx, { space });
    const picture = await draw();
    assert.ok(picture.at(0.25, 0.5)[0] > picture.at(0.75, 0.5)[0] + 30);
  });
}

test("TGA in each layout, packing and orientation", async () => {
  // Each is red and green above blue and white, unless it is grey.
  const [r, g, b, w] = [BLUE, GREEN, RED, WHITE];
  const size = { width: 2, height: 2 };
  const files = [
    tga({ ...size, data: [b, w, r, g].flat() }),
    tga({ ...size, descriptor: 32, bits: 32, data: [r, g, b, w].flatMap((color) => [...color, 255]) }),
    tga({ ...size, descriptor: 16, data: [w, b, g, r].flat() }),
    tga({ ...size, descriptor: 48, bits: 16, data: [0xe0, 0x03, 0x00, 0x7c, 0xff, 0x7f, 0x1f, 0x00] }),
    tga({ ...size, type: 10, data: [128, ...b, 2, ...w, ...r, ...g] }),
    tga({ ...size, type: 9, bits: 8, palette: [r, g, b, w], data: [3, 2, 3, 0, 1] }),
    tga({ ...size, type: 11, bits: 8, data: [131, 128] }),
  ];
  const set = new Set3d();
  for (const bytes of files) set.tile("tile", [0, 0], set.unlit([1, 1, 1], { Texture: set.texture(bytes) }));
  await open("webgl", set);
  const images = await run(() =>
    view.playback.group.getObjectsByProperty("name", "tile").map(({ material }) => {
      const context = new OffscreenCanvas(2, 2).getContext("2d");
      context.drawImage(material.map.image, 0, 0);
      return [...context.getImageData(0, 0, 2, 2).data].filter((_, at) => at % 4 < 3);
    }),
  );
  assert.deepEqual(images, [...Array(6).fill([RED, GREEN, BLUE, WHITE].flat()), Array(12).fill(128)]);
});

test("an opacity image counts by its alpha, or by its brightness when it has none", async () => {
  for (const bytes of [halves([255, 255, 255, 0], [0, 0, 0, 255]), halves(BLACK, WHITE)]) {
    await open(
      "webgl",
      glowingFbx((fbx) => ({ TransparentColor: fbx.texture("a.png", { bytes }) })),
      { defaultLight: false },
    );
    (await draw()).expect(0.25, 0.5, BLACK).expect(0.75, 0.5, WHITE);
  }
});

test("an undecodable image gives a warning and the plain colour", async () => {
  const set = new Set3d();
  const broken = [Buffer.from("DDS no browser reads this"), tga({ width: 9, height: 9, data: [1] })];
  for (const [x, bytes] of broken.entries())
    set.tile("broken", [x, 0], set.unlit([0, 1, 0], { Texture: set.texture(bytes) }));
  await open("webgl", set);
  (await draw()).expect(0, 0, GREEN).expect(1, 0, GREEN);
  const warnings = await run(() => view.playback.warnings);
  assert.deepEqual(
    warnings.map(({ code }) => code),
    ["IMAGE_UNDECODABLE", "IMAGE_UNDECODABLE"],
  );
  assert.ok(warnings.some(({ message }) => /"e\d.dat".*cut short/.test(message)));
});

test("playbacks share images, which outlive the first of them", async () => {
  const set = new Set3d();
  set.tile("tile", [0, 0], set.unlit([1, 1, 1], { Texture: set.texture(png([[RED]])) }));
  await open("webgl", set);
  const shared = await run(async () => {
    const first = view.playback;
    view.playback = await view.createPlayback(view.scene, { three: view.three });
    const [a, b] = [first, view.playback].map(({ group }) => group.getObjectByName("tile").material.map);
    view.world.add(view.playback.group);
    first.dispose();
    return a === b;
  });
  assert.equal(shared, true);
  (await draw()).expect(0, 0, RED);
});

test("the loader fetches a file and the image beside it, whatever path the exporter wrote", async () => {
  const fbx = glowingFbx((fbx) => ({ EmissiveColor: fbx.texture("..\\..\\maps\\a#1.png") }));
  Object.assign(pages, { "/models/a.fbx": Buffer.from(fbx.binary()), "/models/a#1.png": png([[GREEN]]) });
  await open("webgl", new Set3d());
  const events = await run(async () => {
    const { RigreelLoader } = await import("rigreel/three");
    const events = [];
    const loader = new RigreelLoader(new view.THREE.LoadingManager(() => events.push("all loaded")));
    view.close();
    view.playback = await loader
      .setPath("/models/")
      .setOptions({ three: view.three, defaultLight: false })
      .loadAsync("a.fbx");
    view.world.add(view.playback.group);
    await new Promise(setTimeout);
    const aborted = loader.loadAsync("a.fbx");
    loader.abort();
    const failures = await Promise.allSettled([aborted, new RigreelLoader().loadAsync("/package.json")]);
    return [events[0], failures[0].reason.name, failures[1].reason.code];
  });
  assert.deepEqual(events, ["all loaded", "AbortError", "UNKNOWN_FORMAT"]);
  (await draw()).expect(0.5, 0.5, GREEN);
});
