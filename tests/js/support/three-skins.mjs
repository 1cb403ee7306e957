// Skinned scenes for the tests of the Three.js binding. They face a camera on +Z, within 2 of the origin.
import { Fbx, QUAD } from "./fbx-writer.mjs";

const ramp = (end) => ({ times: [0, 1], values: [0, end] });

/**
 * A strip of `rows` rows whose every vertex follows `influences` joints, which the clip "bend" fans out, with a morph
 * that widens it. Each row has weights of its own, so that many rows need a vertex table and few do not.
 */
export function strip({ influences = 2, rows = 5, type, shares, scale, moreMorphs = 0, mesh: extras } = {}) {
  const fbx = new Fbx({ unit: 100 });
  const steps = Array.from({ length: rows }, (_, row) => row);
  const points = steps.flatMap((row) => [-0.3, 0.3].flatMap((x) => [x, (1.6 * row) / (rows - 1), 0]));
  const polygons = steps.slice(1).map((row) => [row * 2 - 2, row * 2 - 1, row * 2 + 1, row * 2]);
  const normals = polygons.flatMap((corners) => corners.flatMap(() => [0, 0, 1]));
  const mesh = fbx.mesh("strip", { points, polygons, normals, ...extras?.(fbx, polygons.length * 4) });
  const clip = fbx.clip("bend");
  const root = fbx.joint("root", { translation: [0, -1, 0], scale });
  const all = steps.flatMap((row) => [row * 2, row * 2 + 1]);
  const clusters = Array.from({ length: influences }, (_, joint) => {
    const bone = fbx.joint(`joint ${joint}`, { parent: root });
    const part = joint / (influences - 1);
    // The first joints are the lightest, and also slide, so that dropping one moves the strip by several pixels.
    clip.animate(bone, "Lcl Rotation", { y: ramp(50 * part), z: ramp(100 * part) });
    clip.animate(bone, "Lcl Translation", { x: ramp(1.5 * (1 - part) ** 2) });
    const rise = (point) => (point >> 1) / (rows - 1);
    return {
      bone,
      points: all,
      weights: all.map((point) => (1 + rise(point) * part) / (influences * (1 + rise(point) / 2))),
    };
  });
  if (influences > 0) fbx.skin(mesh, clusters, { type, shares: shares && all.map(() => shares) });
  const [left, right] = all.slice(-2);
  const shapes = [
    { points: [left], offsets: [0, 0.3, 0], fullPercent: 50 },
    { points: [left, right], offsets: [-0.5, 0, 0, 0.5, 0, 0] },
  ];
  clip.animate(fbx.morph(mesh, "wide", shapes), "DeformPercent", ramp(80));
  for (let more = 0; more < moreMorphs; more++) {
    const shape = { points: [more % 2], offsets: [0, -1 / moreMorphs, 0], normals: [1 / moreMorphs, 0, 0] };
    clip.animate(fbx.morph(mesh, `more ${more}`, [shape]), "DeformPercent", ramp(100));
  }
  return Object.assign(fbx, { strip: mesh });
}

/**
 * A figure of three unit squares, side by side from x = 0 at rest: the skinned "body", whose left half follows "left"
 * and right half "right"; the rigid "shield", on "right"; and the mirrored "flag". The first two are "white" and the
 * last is "green". In a second, "rise" lifts "right" by 2, and "slide" moves everything 4 along x.
 */
export function figure() {
  const fbx = new Fbx({ unit: 100 });
  const white = fbx.material("white", { DiffuseColor: [1, 1, 1] });
  const green = fbx.material("green", { DiffuseColor: [0, 1, 0] });
  const square = { points: [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0], polygons: [[0, 1, 2, 3]], normals: QUAD.normals };
  const root = fbx.joint("root");
  const [left, right] = ["left", "right"].map((name) => fbx.joint(name, { parent: root }));
  fbx.skin(fbx.mesh("body", { ...square, materials: [white] }), [
    { bone: left, points: [0, 3] },
    { bone: right, points: [1, 2] },
  ]);
  fbx.mesh("shield", { ...square, parent: right, materials: [white], properties: { GeometricTranslation: [1, 0, 0] } });
  fbx.mesh("flag", { ...square, parent: root, materials: [green], translation: [3, 0, 0], scale: [-1, 1, 1] });
  fbx.clip("rise").animate(right, "Lcl Translation", { y: ramp(2) });
  fbx.clip("slide").animate(root, "Lcl Translation", { x: ramp(4) });
  return fbx;
}
