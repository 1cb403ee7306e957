// `rigreel info`: what a file holds.
import type { Format, Scene } from "rigreel";
import { parseArguments } from "./arguments.js";
import { findInputs } from "./inputs.js";
import { describeWarning, openScene } from "./open.js";
import { LOAD_FLAGS, parseLoadFlags } from "./scene-flags.js";
import { counted, describeError, printable, report, toJson, writeOutput } from "./terminal.js";

const MOST_LISTED = 40;
const MOST_INDENTED = 12;
const MIXED_CASE_NAMES: Partial<Record<Format, string>> = { demo3d: "Demo3D", gltf: "glTF" };
const UNITS = new Map([
  [1000, "kilometres"],
  [1, "metres"],
  [0.1, "decimetres"],
  [0.01, "centimetres"],
  [0.001, "millimetres"],
  [0.0254, "inches"],
  [0.3048, "feet"],
  [0.9144, "yards"],
]);

function gatherFacts(path: string, scene: Scene) {
  const { nodes, meshes } = scene;
  return {
    file: path,
    format: scene.format,
    ...scene.file,
    frameRate: scene.file.frameRate ?? null,
    nodes: nodes.names.map((name, i) => ({
      name,
      kind: nodes.kinds[i],
      parent: nodes.parents[i],
      mesh: nodes.meshes[i],
    })),
    meshes: meshes.map((mesh) => ({
      name: mesh.name,
      topology: mesh.topology,
      vertices: mesh.positions.length / 3,
      triangles: mesh.topology === "triangles" ? mesh.indices.length / 3 : 0,
      morphs: mesh.morphs.map(({ name }) => name),
    })),
    skins: meshes.flatMap(({ skin }, mesh) =>
      skin ? [{ mesh, joints: skin.joints.length, maxInfluences: skin.maxInfluences }] : [],
    ),
    materials: scene.materials.map(({ name }) => ({ name })),
    textures: scene.textures.map(({ name, path, bytes }) => ({ name, path, found: bytes !== undefined })),
    clips: scene.clips.map(({ name, start, duration, keyRange }) => ({ name, start, duration, keyRange })),
    defaultClip: scene.defaultClip ? scene.clips.indexOf(scene.defaultClip) : -1,
    warnings: scene.warnings.map(({ code, message }) => ({ code, message })),
  };
}

type Facts = ReturnType<typeof gatherFacts>;

const rounded = (value: number): number => Number(value.toPrecision(6));

/** The first nodes, depth first, as an indented tree. */
function treeLines(nodes: Facts["nodes"]): string[] {
  const children = new Map<number, number[]>();
  nodes.forEach(({ parent }, node) => {
    if (!children.get(parent)?.push(node)) children.set(parent, [node]);
  });
  const lines: string[] = [];
  const visit = (parent: number, depth: number): void => {
    for (const node of children.get(parent) ?? []) {
      if (lines.length === MOST_LISTED) return;
      const { name, kind } = nodes[node];
      lines.push(`${"  ".repeat(Math.min(depth, MOST_INDENTED))}${name}${kind === "empty" ? "" : ` (${kind})`}`);
      visit(node, depth + 1);
    }
  };
  visit(-1, 0);
  return lines;
}

/** With the span of its keys where that is not the clip's own. */
function describeClip({ name, duration, keyRange }: Facts["clips"][number]): string {
  const [first, last] = keyRange.map((time) => Number(time.toFixed(3)));
  const agrees = first === 0 && last === Number(duration.toFixed(3));
  const keys = first === last ? "no motion" : `keys from ${first} to ${last} s`;
  return `${name || "(no name)"}: ${rounded(duration)} s${agrees ? "" : `, ${keys}`}`;
}

function describe(facts: Facts): string {
  const { meshes, axes, metersPerUnit } = facts;
  const lines = [facts.file];
  const fact = (label: string, value: string | number): void => void lines.push(`  ${label.padEnd(12)}${value}`);
  const list = (label: string, items: string[], count = items.length, most = MOST_LISTED): void => {
    fact(label, count);
    for (const item of items.slice(0, most)) lines.push(`    ${item}`);
    if (count > most) lines.push(`    and ${count - most} more, which --json lists`);
  };
  const meshName = (mesh: number): string => meshes[mesh].name || `mesh ${mesh}`;

  fact("Format", `${MIXED_CASE_NAMES[facts.format] ?? facts.format.toUpperCase()} ${facts.version}`.trim());
  if (facts.exporter) fact("Exporter", facts.exporter);
  fact("Units", `${rounded(metersPerUnit)} m (${UNITS.get(rounded(metersPerUnit)) ?? "custom"})`);
  fact("Axes", `right ${axes.right}, up ${axes.up}, front ${axes.front}`);
  if (facts.frameRate !== null) fact("Frame rate", `${rounded(facts.frameRate)} fps`);
  list("Nodes", treeLines(facts.nodes), facts.nodes.length);
  list(
    "Meshes",
    meshes.map(({ topology, vertices, triangles, morphs }, mesh) => {
      const faces = topology === "triangles" ? counted(triangles, "triangle") : topology;
      const shapes = morphs.length > 0 ? `, ${counted(morphs.length, "morph")}` : "";
      return `${meshName(mesh)}: ${counted(vertices, "vertex", "vertices")}, ${faces}${shapes}`;
    }),
  );
  list(
    "Skins",
    facts.skins.map(({ mesh, joints, maxInfluences }) => {
      return `${meshName(mesh)}: ${counted(joints, "joint")}, up to ${counted(maxInfluences, "influence")} a vertex`;
    }),
  );
  fact("Materials", facts.materials.length);
  fact("Textures", facts.textures.length);
  const clips = facts.clips.map(
    (clip, i) => describeClip(clip) + (i === facts.defaultClip && facts.clips.length > 1 ? " (default)" : ""),
  );
  list("Clips", clips, clips.length, Infinity);
  list("Warnings", facts.warnings.map(describeWarning));
  return `${lines.map(printable).join("\n")}\n`;
}

export async function run(args: string[]): Promise<void> {
  const { values, paths } = parseArguments(args, { ...LOAD_FLAGS, json: { type: "boolean" } });
  const options = parseLoadFlags(values);
  let gap = "";
  for (const { path } of findInputs(paths).inputs) {
    let scene: Scene | undefined;
    try {
      scene = await openScene(path, { ...options, imageFolders: [] });
      const facts = gatherFacts(path, scene);
      await writeOutput(values.json ? `${toJson(facts)}\n` : gap + describe(facts));
      gap = "\n";
    } catch (error) {
      report("error", `${path}: ${describeError(error)}`);
    } finally {
      scene?.dispose();
    }
  }
}
