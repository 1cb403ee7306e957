// Skins and morphs on the GPU, as pixels beside those of what pose.deform() gives.
import assert from "node:assert/strict";
import { test } from "node:test";
import { painted } from "../../js/support/three-scenes.mjs";
import { strip } from "../../js/support/three-skins.mjs";
import { BACKENDS, useBrowser } from "./support.mjs";

const { open, run, draw, at } = useBrowser();

/** Draws what deform() gives in the playback's place, with the same material and a winding that suits its normals. */
function drawReference(mirrored) {
  const { THREE, playback, scene, world } = view;
  const node = scene.nodes.meshes.findIndex((mesh) => mesh >= 0);
  const { positions, normals } = playback.pose.deform(node);
  const { indices, parts } = scene.meshes[scene.nodes.meshes[node]];
  const geometry = new THREE.BufferGeometry().setIndex(mirrored ? [...indices].reverse() : [...indices]);
  geometry.setAttribute("position", new THREE.BufferAttribute(positions.slice(), 3));
  geometry.setAttribute("normal", new THREE.BufferAttribute(normals.slice(), 3));
  for (const [part, { start, count }] of parts.entries()) geometry.addGroup(start, count, part);
  const drawn = playback.group.children.find((object) => object.isMesh);
  world.add(Object.assign(new THREE.Mesh(geometry, drawn.material), { castShadow: true, receiveShadow: true }));
  playback.setNodeVisible(node, false);
}

/** How many vertex and index buffers the next frame makes or writes to, and how many bytes go to textures. */
async function uploadsAt(time) {
  const uploads = { vertexBuffers: 0, textureBytes: 0 };
  const gl = WebGL2RenderingContext.prototype;
  const countBuffer = (target) => (uploads.vertexBuffers += +(target !== gl.UNIFORM_BUFFER));
  const countTexture = (...args) => (uploads.textureBytes += args.find(ArrayBuffer.isView)?.byteLength ?? 0);
  const countGpuBuffer = ({ usage }) => (uploads.vertexBuffers += +((usage & GPUBufferUsage.VERTEX) !== 0));
  const spies = [
    [gl, "bufferData", countBuffer],
    [gl, "bufferSubData", countBuffer],
    [gl, "texSubImage2D", countTexture],
    [GPUDevice.prototype, "createBuffer", countGpuBuffer],
    [GPUQueue.prototype, "writeBuffer", countGpuBuffer],
    [GPUQueue.prototype, "writeTexture", countTexture],
  ].map(([owner, name, count]) => {
    const real = owner[name];
    owner[name] = function (...args) {
      count(...args);
      return real.apply(this, args);
    };
    return () => Object.assign(owner, { [name]: real });
  });
  view.playback.seek(time);
  await view.draw();
  for (const restore of spies) restore();
  return uploads;
}

async function assertAsDeformed(picture, mirrored = false) {
  assert.ok(picture.count() > 100);
  assert.deepEqual(await run(() => view.playback.warnings), []);
  await run(drawReference, mirrored);
  const differences = picture.count(await draw(), 3);
  assert.ok(differences <= 2, `${differences} pixels differ`);
}

const MANY = 200;
const DEFORMATIONS = {
  "4 influences and morphs": { influences: 4 },
  "a mirrored skin": { scale: [-1, 1, 1] },
  "morphs alone": { influences: 0 },
  "5 influences on few vertices": { influences: 5 },
  "8 influences on few vertices": { influences: 8 },
  "12 influences on few vertices": { influences: 12 },
  "5 influences on many vertices": { influences: 5, rows: MANY },
  "8 influences on many vertices": { influences: 8, rows: MANY },
  "12 influences on many vertices": { influences: 12, rows: MANY },
  "dual quaternions": { type: "DualQuaternion" },
  "dual quaternions with 12 influences, mirrored and stretched": {
    type: "DualQuaternion",
    influences: 12,
    scale: [-1.2, 1.2, 1.2],
  },
  "a blend of dual quaternions and matrices": { type: "Blend", shares: 0.4 },
  "200 morphs": { influences: 0, moreMorphs: 200 },
  "200 morphs and a skin": { moreMorphs: 200 },
};

for (const backend of BACKENDS) {
  for (const [name, options] of Object.entries(DEFORMATIONS)) {
    test(`${backend}: ${name} as deform() gives, with no vertex uploaded`, async () => {
      await open(backend, strip(options));
      const first = await run(uploadsAt, 0);
      assert.ok(first.vertexBuffers > 0, "the count misses uploads");
      const { vertexBuffers, textureBytes } = await run(uploadsAt, 1);
      assert.equal(vertexBuffers, 0);
      // The joints' matrices and the shapes' weights. A table of many rows alone is ten times that.
      assert.ok(textureBytes < 1200, `${textureBytes} bytes`);
      await assertAsDeformed(await draw(), "scale" in options);
    });
  }

  const TABLE = { type: "DualQuaternion", influences: 8 };
  const HOSTS = {
    "setMaterial()": () => void view.playback.setMaterial("strip", new view.THREE.MeshNormalMaterial()),
    "a clone of its material": () => {
      const mesh = view.playback.group.getObjectByName("strip");
      mesh.material = mesh.material.clone();
      mesh.material.color.set("red");
    },
    "an assigned material, with the host's own render hooks": () => {
      const mesh = view.playback.group.getObjectByName("strip");
      mesh.material = new view.THREE.MeshLambertMaterial();
      mesh.onBeforeRender = mesh.onAfterRender = () => {};
    },
    ...(backend === "webgl" && {
      "a material that expands Three.js's chunks": () => {
        const { MeshLambertMaterial, ShaderChunk } = view.THREE;
        const material = new MeshLambertMaterial();
        material.onBeforeCompile = (shader) => {
          for (const stage of ["vertexShader", "fragmentShader"]) {
            shader[stage] = shader[stage].replace(
              /#include <(skin\w+|color_pars_fragment)>/g,
              (_, name) => ShaderChunk[name],
            );
          }
        };
        view.playback.setMaterial("strip", material);
      },
    }),
    "an override material": () => {
      view.world.overrideMaterial = new view.THREE.MeshNormalMaterial();
    },
  };
  for (const [name, apply] of Object.entries(HOSTS)) {
    test(`${backend}: ${name} deforms as the binding's does`, async () => {
      await open(backend, strip(TABLE));
      const before = await at(1);
      await run(apply);
      const picture = await at(1);
      assert.ok(picture.count(before, 3) > 100, "the material has no effect");
      await assertAsDeformed(picture);
    });
  }

  test(`${backend}: one material draws two table meshes and an ordinary skin, each in its own pose`, async () => {
    await open(backend, strip(TABLE));
    await at(1);
    const pictures = [];
    for (const shared of [false, true]) {
      await run(async (shared) => {
        const { THREE, playback, scene, three, world } = view;
        const { load } = await import("rigreel");
        const fox = await load(await (await fetch("/examples/assets/character.fbx")).arrayBuffer());
        const others = await Promise.all([scene, fox].map((each) => view.createPlayback(each, { three })));
        const material = new THREE.MeshNormalMaterial();
        world.clear();
        for (const [position, each] of [playback, ...others].entries()) {
          const node = each.scene.nodes.meshes.findIndex((mesh) => mesh >= 0);
          each.seek(1 - position / 3).setMaterial(node, shared ? material : new THREE.MeshNormalMaterial());
          world.add(each.group.translateX(position));
        }
      }, shared);
      pictures.push(await draw());
    }
    assert.equal(pictures[0].count(pictures[1]), 0);
  });

  for (const light of ["DirectionalLight", "PointLight"]) {
    test(`${backend}: a table mesh's shadow from a ${light} is that of deform()`, async () => {
      await open(backend, strip(TABLE), { defaultLight: false });
      await run((light) => {
        const { THREE, world } = view;
        const wall = new THREE.Mesh(new THREE.PlaneGeometry(4, 4), new THREE.MeshLambertMaterial()).translateZ(-2);
        const lamp = new THREE[light](0xffffff, light === "PointLight" ? 150 : 3).translateZ(6).translateX(-3);
        lamp.shadow.camera.far = 20;
        lamp.shadow.bias = -0.01;
        world.add(Object.assign(wall, { receiveShadow: true }), Object.assign(lamp, { castShadow: true }));
      }, light);
      const picture = await at(1);
      assert.ok(64 * 64 - picture.count(undefined, 20) > 50, "there is no shadow");
      await assertAsDeformed(picture);
    });
  }

  test(`${backend}: a skin with tangents, colours and four UV sets stays within eight vertex buffers`, async () => {
    const mesh = (fbx, corners) => {
      const each = (...values) => Array(corners).fill(values).flat();
      const colors = {
        DiffuseColor: [255, 255, 0],
        NormalMap: [128, 128, 255],
        EmissiveColor: [0, 0, 0],
        TransparentColor: [255, 255, 255],
      };
      const maps = Object.entries(colors).map(([name, color]) => [
        name,
        fbx.texture(`${name}.png`, { bytes: painted(() => color), properties: { UVSet: name } }),
      ]);
      return {
        tangents: each(1, 0, 0),
        colors: each(1, 0, 1, 1),
        uvSets: maps.map(([name]) => ({ name, values: each(0.5, 0.5) })),
        materials: [fbx.material("paint", { DiffuseColor: [1, 1, 1] }, { maps: Object.fromEntries(maps) })],
      };
    };
    for (const type of ["Linear", "DualQuaternion"]) {
      await open(backend, strip({ type, mesh }));
      const names = await run(() => Object.keys(view.playback.group.getObjectByName("strip").geometry.attributes));
      assert.ok(
        ["tangent", "color", "uv3"].every((name) => names.includes(name)),
        `${names}`,
      );
      const [red, green, blue] = (await at(0)).at(0, 0);
      assert.ok(red > 200 && green < 60 && blue < 60, `${[red, green, blue]}`);
    }
  });

  test(`${backend}: the bundled character's GPU skin is deform()'s`, async () => {
    await open(backend, "/examples/assets/character.fbx");
    await run(() => Object.assign(view.camera, { top: 2, bottom: 0, left: -1, right: 1 }).updateProjectionMatrix());
    const picture = await at(0.3);
    assert.ok(picture.count() > 300);
    await run(drawReference, false);
    assert.ok(picture.count(await draw(), 8) <= 4);
  });
}
