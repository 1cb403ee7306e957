#!/usr/bin/env node
// Writes a RAW3D recording of an automated warehouse, for benchmarks and demos.
//
//   node make-warehouse.mjs out.raw3d [--scale 1] [--duration 600]
//
// The warehouse is a grid of aisles, 50 at scale 1, each with about 400 nodes, 60 meshes of its own and, in ten
// minutes, 30,000 keys. In an aisle, cartons appear on a feed belt, a robot lifts them onto a conveyor, a shuttle
// carries them into the racks, and later they are deleted. The output is deterministic.
// The bundled warehouse.raw3d is --scale 0.02 --duration 90.

import { buildAisle } from "./warehouse/aisle.mjs";
import { addEntry, saveArchive } from "./warehouse/archive.mjs";
import { add, node, SECTIONS, sections, totals, track } from "./warehouse/model.mjs";
import { range } from "./warehouse/numbers.mjs";
import { DURATION, OUTPUT, SCALE } from "./warehouse/options.mjs";
import { AISLE_LENGTH, AISLE_WIDTH, M } from "./warehouse/parts.mjs";

const { min, max, floor } = Math;
const AISLES = max(1, Math.round(50 * SCALE));

const columns = min(AISLES, Math.ceil(Math.sqrt((AISLES * AISLE_LENGTH) / AISLE_WIDTH) + 1));
const root = node("Warehouse");
for (const i of range(AISLES)) buildAisle(root, i, [(i % columns) * AISLE_WIDTH, 0, floor(i / columns) * AISLE_LENGTH]);

const sun = node("Sun", root, [0, 30, 0], { Rotation: [0.95, 0.6, 0] });
add("Lights", "Light", {
  Index: 0,
  Node: sun,
  Material: M.white,
  Enabled: true,
  Type: "Directional",
  AttenuationConstant: 1,
});
add("Buttons", "UIButton", { Index: 0, Name: "Running" });
track("UpdateUIChecked", { UIButton: 0 }, [
  [0, "True"],
  [DURATION, "False"],
]);
const width = columns * AISLE_WIDTH;
add("Views", "View", { Name: "Default View", Position: [-10, 8, -11], Target: [4, 1, 10] });
add("Views", "View", {
  Name: "Overview",
  Position: [width / 2, max(25, width / 2), -max(25, width / 2)],
  Target: [width / 2, 0, 30],
});

/** @param {string} string */
const text = (string) => Buffer.from(`${string}\r\n`);
addEntry(
  "Model.xml",
  Buffer.concat([
    text('<?xml version="1.0" encoding="utf-8"?>'),
    text(
      '<Scene xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:xsd="http://www.w3.org/2001/XMLSchema" Origin="make-warehouse">',
    ),
    text('  <SceneProperties ShowDefaultFloor="false" AmbientLightColor="0.45 0.47 0.5" />'),
    ...SECTIONS.flatMap((name) => [text(`  <${name}>`), Buffer.concat(sections[name]), text(`  </${name}>`)]),
    text("</Scene>"),
  ]),
);
const { entries, written, inflated } = saveArchive(OUTPUT);

/** @param {number} bytes */
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
console.log(
  `${OUTPUT}: ${sections.Nodes.length} nodes (${totals.moving.size} moving), ${sections.Meshes.length} meshes, ${totals.vertices} vertices, ` +
    `${sections.Updates.length} tracks, ${totals.keys} keys, ${DURATION} s, ${entries} entries, ${megabytes(written)} (${megabytes(inflated)} inflated)`,
);
