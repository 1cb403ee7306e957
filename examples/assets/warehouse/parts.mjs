// The materials, layers and meshes that aisles are made of.
import { addEntry, png } from "./archive.mjs";
import { add, sections } from "./model.mjs";
import { between, random, sign } from "./numbers.mjs";
import { shape } from "./shape.mjs";

const { PI, sin, cos, floor } = Math;

/** @param {(x: number, y: number) => number} shade */
const texture = (shade) =>
  add("Textures", "Texture", { Path: addEntry(`t${sections.Textures.length}.png`, png(shade)) });
/** @param {number} rgb @param {import("./model.mjs").Attributes} [attributes] */
const material = (rgb, attributes) =>
  add("Materials", "Material", {
    ...attributes,
    R: (rgb >> 16) / 255,
    G: ((rgb >> 8) & 255) / 255,
    B: (rgb & 255) / 255,
  });
const taped = texture((x, y) =>
  Math.abs(y - 32) < 4 ? 200 : x > 42 && x < 58 && y > 44 && y < 56 ? 255 : 228 + floor(random() * 8),
);
export const M = {
  concrete: material(0xc9ccd1, {
    Texture: texture((x, y) => (x === 0 || y === 0 ? 190 : 235 + floor(random() * 12))),
    SU: 10,
    SV: 2,
  }),
  belt: material(0x3b4048, { Texture: texture((x, y) => ((x + Math.abs(y - 32)) % 64 < 10 ? 255 : 150)) }),
  cartons: [0xd2a56d, 0xc4935a, 0xe0bd8a].map((rgb) => material(rgb, { Texture: taped })),
  totes: [0x2f7fd1, 0x35a06b, 0x8d97a3].map((rgb) => material(rgb, { Reflectivity: 0.2 })),
  steel: material(0xb4bcc6, { Reflectivity: 0.6 }),
  dark: material(0x2a2e35),
  blue: material(0x1f4e9c, { Reflectivity: 0.3 }),
  orange: material(0xf07818, { Reflectivity: 0.3 }),
  yellow: material(0xf5c518, { Reflectivity: 0.3 }),
  white: material(0xf2f4f7, { Reflectivity: 0.2 }),
  wood: material(0xa9814f),
  glass: material(0xa8d4ee, { A: 0.3, Reflectivity: 0.8 }),
  lamp: material(0x20d060, { Luminosity: 0.2 }),
};
add("Layers", "Layer", { Name: "Equipment", Material: M.steel });
export const LOADS = add("Layers", "Layer", { Name: "Loads", Material: M.cartons[0] });

export const [BAYS, LEVELS, BAY, LEVEL, RACK_Z, DECK] = [8, 5, 2.7, 1.1, 13, 0.8];
export const [SHOULDER, LINK, TOOL, CARTON] = [0.9, 1.1, 0.25, 0.4];
export const [AISLE_WIDTH, AISLE_LENGTH] = [9, 44];

/** @param {number} radius */
const arm = (radius) =>
  shape()
    .cylinder([0, LINK / 2, 0], 1, radius, LINK, 32)
    .slot()
    .cylinder([0, 0, 0], 0, radius * 1.45, radius * 2.9, 48)
    .each(12, (s, i) =>
      s.cylinder([0, radius * cos((i * PI) / 6), radius * sin((i * PI) / 6)], 0, 0.012, radius * 3.1, 6),
    )
    .mesh();
export const SHARED = {
  floor: shape()
    .box([0, -0.05, 16], [AISLE_WIDTH, 0.1, AISLE_LENGTH])
    .slot()
    .each(2, (s, i) => s.box([sign(i) * 4.2, 0, 16], [0.1, 0.01, AISLE_LENGTH - 4]))
    .mesh(),
  upright: shape()
    .each(2, (s, i) =>
      s.box([sign(i) * 0.45, 3, 0], [0.08, 6, 0.09]).box([sign(i) * 0.45, 0.01, 0], [0.16, 0.02, 0.18]),
    )
    .each(8, (s, i) => s.box([0, 0.4 + i * 0.78, 0], [0.85, 0.04, 0.04]))
    .mesh(),
  shelf: shape()
    .each(2, (s, i) => s.box([sign(i) * 0.45, -0.06, 0], [0.05, 0.12, BAY - 0.09]))
    .slot()
    .each(9, (s, i) => s.box([0, -0.015, (i - 4) * 0.29], [0.86, 0.03, 0.16]))
    .mesh(),
  carton: shape()
    .box([0, CARTON / 2, 0], [0.5, CARTON, 0.5])
    .mesh(),
  bigCarton: shape().box([0, 0.32, 0], [0.7, 0.64, 0.66]).mesh(),
  tote: shape()
    .box([0, 0.02, 0], [0.76, 0.04, 0.6])
    .each(2, (s, i) =>
      s.box([sign(i) * 0.38, 0.2, 0], [0.03, 0.4, 0.6]).box([0, 0.2, sign(i) * 0.3], [0.76, 0.4, 0.03]),
    )
    .each(10, (s, i) => s.box([(floor(i / 2) - 2) * 0.15, 0.2, sign(i) * 0.32], [0.02, 0.38, 0.02]))
    .mesh(),
  leg: shape()
    .each(2, (s, i) =>
      s.box([sign(i) * 0.33, 0.35, 0], [0.05, 0.7, 0.05]).cylinder([sign(i) * 0.33, 0.01, 0], 1, 0.05, 0.02),
    )
    .box([0, 0.3, 0], [0.66, 0.04, 0.04])
    .mesh(),
  belt: shape()
    .box([0, DECK - 0.02, 0], [0.62, 0.04, 2.28], 4)
    .mesh(),
  lamp: shape().cylinder([0, 0, 0], 1, 0.07, 0.16, 24).mesh(),
  post: shape().cylinder([0, 0.9, 0], 1, 0.025, 1.8).cylinder([0, 0.01, 0], 1, 0.09, 0.02).mesh(),
  pedestal: shape()
    .cylinder([0, 0.25, 0], 1, 0.32, 0.5, 48)
    .each(16, (s, i) => s.cylinder([0.38 * cos((i * PI) / 8), 0.05, 0.38 * sin((i * PI) / 8)], 1, 0.02, 0.04, 6))
    .cylinder([0, 0.02, 0], 1, 0.44, 0.04, 48)
    .mesh(),
  turret: shape().cylinder([0, 0.68, 0], 1, 0.26, 0.36, 48).mesh(),
  upperArm: arm(0.12),
  forearm: arm(0.085),
  wrist: shape().cylinder([0, 0, 0], 0, 0.09, 0.24, 32).cylinder([0, 0.1, 0], 1, 0.06, 0.16, 32).mesh(),
  gripper: shape()
    .box([0, TOOL - 0.06, 0], [0.42, 0.03, 0.42])
    .each(9, (s, i) => s.cylinder([((i % 3) - 1) * 0.15, TOOL - 0.02, (floor(i / 3) - 1) * 0.15], 1, 0.04, 0.04))
    .mesh(),
  shuttle: shape()
    .box([0, 0.25, 0.4], [0.6, 0.26, 2])
    .box([0, 3.2, 0.62], [0.24, 5.8, 0.24])
    .slot()
    .each(2, (s, i) => s.cylinder([0, 0.16, 0.4 + sign(i) * 0.8], 0, 0.15, 0.66, 32))
    .mesh(),
  lift: shape().box([0, -0.1, 0], [0.9, 0.08, 0.8]).box([0, 0.15, 0.46], [0.5, 0.6, 0.1]).mesh(),
  fork: shape()
    .each(2, (s, i) => s.box([0, -0.03, sign(i) * 0.16], [0.95, 0.05, 0.1]))
    .mesh(),
  vehicle: shape()
    .box([0, 0.2, 0], [0.7, 0.24, 1.1])
    .slot()
    .each(4, (s, i) => s.cylinder([sign(i) * 0.33, 0.09, sign(i >> 1) * 0.36], 0, 0.09, 0.08, 24))
    .cylinder([0, 0.34, 0], 1, 0.3, 0.04, 32)
    .mesh(),
};

// Parts as a CAD import gives them: every one its own mesh, with its own dimensions.
export const CUSTOM = {
  /** @param {number} rollers */
  bed(rollers) {
    const radius = between(0.024, 0.032);
    return shape()
      .each(2, (s, i) => s.box([sign(i) * 0.35, DECK - 0.04, 0], [0.05, between(0.14, 0.16), 2.3]))
      .slot()
      .each(rollers, (s, i) =>
        s.cylinder([0, DECK - 0.05 - radius, ((i + 0.5) / rollers - 0.5) * 2.3], 0, radius, 0.65, 20),
      )
      .mesh();
  },
  motor() {
    const radius = between(0.08, 0.11);
    return shape()
      .cylinder([0, 0, 0], 2, radius, between(0.3, 0.4), 40)
      .each(floor(between(5, 12)), (s, i) => s.cylinder([0, 0, i * 0.024 - 0.14], 2, radius + 0.012, 0.008, 24))
      .box([0, 0, 0.22], [0.2, between(0.18, 0.24), 0.16])
      .mesh();
  },
  /** @param {number} length */
  fence(length) {
    const bars = floor(between(8, 22));
    return shape()
      .each(2, (s, i) =>
        s
          .box([0, 0.9, (sign(i) * length) / 2], [0.05, 1.8, 0.05])
          .box([0, 0.98 + sign(i) * 0.8, 0], [0.03, 0.03, length]),
      )
      .slot()
      .each(bars, (s, i) => s.box([0, 0.98, ((i + 0.5) / bars - 0.5) * length], [0.008, 1.6, 0.008]))
      .mesh();
  },
  cabinet() {
    const [width, height] = [between(0.6, 0.85), between(1.4, 1.9)];
    return shape()
      .box([0, height / 2, 0], [0.45, height, width])
      .slot()
      .box([0.23, height * 0.75, 0], [0.02, 0.22, 0.32])
      .each(floor(between(3, 8)), (s, i) => s.cylinder([0.235, height * 0.58, i * 0.06 - 0.2], 0, 0.018, 0.03))
      .mesh();
  },
  pallet() {
    const [layers, height] = [floor(between(2, 6)), between(0.2, 0.3)];
    return shape()
      .each(5, (s, i) => s.box([(i - 2) * 0.175, 0.13, 0], [0.1, 0.022, 1.2]))
      .each(3, (s, i) => s.box([0, 0.06, (i - 1) * 0.53], [0.8, 0.12, 0.14]))
      .slot()
      .each(layers * 6 - floor(between(0, 4)), (s, i) =>
        s.box(
          [
            sign(i) * between(0.195, 0.205),
            0.14 + (floor(i / 6) + 0.5) * height,
            ((floor(i / 2) % 3) - 1) * between(0.39, 0.4),
          ],
          [0.38, height - 0.004, 0.38],
        ),
      )
      .mesh();
  },
};
