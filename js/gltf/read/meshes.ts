// A glTF mesh is primitives, each with vertices of its own. A scene's mesh is one set of vertices, drawn in parts. So
// the primitives that have the same topology and attributes are joined, and each such group becomes one mesh.
import type { GLTF } from "@gltf-transform/core";
import type { MeshDescription, MorphDescription, SkinDescription } from "rigreel";
import type { Accessors, Numbers } from "./accessors.js";
import type { Budget } from "./budget.js";
import { encodeSrgb } from "./color.js";
import { invalid, quote } from "./errors.js";
import { type GltfFile, nameOf } from "./file.js";

const [POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN] = [0, 1, 2, 3, 4, 5, 6];
/** A scene keeps no more. */
const MOST_UV_SETS = 16;
const UV_SETS = Array.from({ length: MOST_UV_SETS }, (_, set) => `TEXCOORD_${set}`);

type Primitive = GLTF.IMeshPrimitive;
type Attributes = Primitive["attributes"];
type Topology = NonNullable<MeshDescription["topology"]>;

/** For each mode: how many corners `count` vertices make, and which of them corner `at` is, unless they are a list. */
const MODES: Record<
  number,
  [Topology, corners: (count: number) => number, vertex?: (at: number, count: number) => number]
> = {
  [POINTS]: ["points", (count) => count],
  [LINES]: ["lines", (count) => count - (count % 2)],
  [LINE_LOOP]: ["lines", (count) => count * 2, (at, count) => ((at + 1) >> 1) % count],
  [LINE_STRIP]: ["lines", (count) => (count - 1) * 2, (at) => (at + 1) >> 1],
  [TRIANGLES]: ["triangles", (count) => count - (count % 3)],
  [TRIANGLE_STRIP]: ["triangles", (count) => (count - 2) * 3, stripVertex],
  [TRIANGLE_FAN]: [
    "triangles",
    (count) => (count - 2) * 3,
    (at) => (at % 3 === 2 ? 0 : Math.floor(at / 3) + 1 + (at % 3)),
  ],
};

/** Every other triangle is turned, so that all face one way. */
function stripVertex(at: number): number {
  const [triangle, corner] = [Math.floor(at / 3), at % 3];
  return triangle + (triangle % 2 === 1 && corner > 0 ? 3 - corner : corner);
}

/** One mesh of the scene, but for what depends on the node that draws it. */
export interface Group {
  /** One for each slot. */
  materials: number[];
  mesh: MeshDescription;
  morphs: MorphDescription[];
  influences: SkinDescription["influences"] | undefined;
}

/** A primitive's vertices, and where they begin in the joined mesh. */
interface Run {
  primitive: Primitive;
  start: number;
  count: number;
}

const modeOf = ({ mode }: Primitive) => MODES[mode ?? TRIANGLES];

/** Adds those of a run's vertices that have an offset to `moved`, from `at` on. Gives the end. */
function findMoved(moved: Uint32Array, at: number, { start, count }: Run, first: Numbers, second = first): number {
  for (let vertex = 0, k = 0; vertex < count; vertex++, k += 3) {
    const stays = first[k] === 0 && first[k + 1] === 0 && first[k + 2] === 0;
    if (!stays || second[k] !== 0 || second[k + 1] !== 0 || second[k + 2] !== 0) moved[at++] = start + vertex;
  }
  return at;
}

class Joiner {
  readonly #name: string;
  readonly #primitives: Primitive[];
  readonly #accessors: Accessors;
  readonly #budget: Budget;
  /** For each primitive. Those with the same accessors have the same one. */
  readonly #runs: Run[];
  readonly #distinctRuns: Run[];
  #vertexCount = 0;

  constructor({ accessors, budget }: GltfFile, name: string, primitives: Primitive[]) {
    this.#name = name;
    this.#primitives = primitives;
    this.#accessors = accessors;
    this.#budget = budget;
    const known = new Map<string, Run>();
    this.#runs = primitives.map((primitive) => {
      const key = primitives.length > 1 ? JSON.stringify([primitive.attributes, primitive.targets]) : "";
      if (!known.has(key)) {
        const count = accessors.count(primitive.attributes.POSITION);
        known.set(key, { primitive, start: this.#vertexCount, count });
        this.#vertexCount += count;
      }
      return known.get(key) as Run;
    });
    this.#distinctRuns = [...known.values()];
    budget.spend("vertices", this.#vertexCount);
  }

  #take<Made>(Type: new (length: number) => Made, length: number): Made {
    this.#budget.inflate(length * 4);
    return new Type(length);
  }

  #numbers(attributes: Attributes | undefined, semantic: string, count: number, widths: number[]): Numbers | undefined {
    const accessors = this.#accessors;
    const index = attributes?.[semantic];
    if (index === undefined) return undefined;
    if (accessors.count(index) !== count || !widths.includes(accessors.width(index))) {
      throw invalid(
        `${semantic} of the mesh ${quote(this.#name)} must hold ${widths.join(" or ")} numbers for each of ${count} vertices`,
      );
    }
    return accessors.numbers(index);
  }

  #has(semantic: string): boolean {
    return this.#primitives[0].attributes[semantic] !== undefined;
  }

  #attribute(semantic: string, width: number): Numbers | undefined {
    if (!this.#has(semantic)) return undefined;
    const runs = this.#distinctRuns;
    const numbersOf = ({ primitive, count }: Run) => this.#numbers(primitive.attributes, semantic, count, [width]);
    if (runs.length === 1) return numbersOf(runs[0]);
    const joined = this.#take(Float32Array, this.#vertexCount * width);
    for (const run of runs) joined.set(numbersOf(run) ?? [], run.start * width);
    return joined;
  }

  #colors(): Float32Array | undefined {
    if (!this.#has("COLOR_0")) return undefined;
    const colors = this.#take(Float32Array, this.#vertexCount * 4);
    for (const { primitive, start, count } of this.#distinctRuns) {
      const numbers = this.#numbers(primitive.attributes, "COLOR_0", count, [3, 4]) as Numbers;
      const width = numbers.length / count;
      for (let from = 0, to = start * 4; from < numbers.length; from += width, to += 4) {
        for (let k = 0; k < 3; k++) {
          // A power is slow, and most colours are those of the vertex before.
          const repeats = from > 0 && numbers[from + k] === numbers[from + k - width];
          colors[to + k] = repeats ? colors[to + k - 4] : encodeSrgb(numbers[from + k]);
        }
        colors[to + 3] = width === 4 ? numbers[from + 3] : 1;
      }
    }
    return colors;
  }

  /** Fills `corners` with one primitive's. */
  #listCorners(corners: Uint32Array, primitive: Primitive, { start, count }: Run): void {
    const given = primitive.indices === undefined ? undefined : this.#accessors.numbers(primitive.indices);
    const [, , vertexAt] = modeOf(primitive);
    if (given && !vertexAt) corners.set(given.subarray(0, corners.length));
    else {
      for (let corner = 0; corner < corners.length; corner++) {
        const at = vertexAt ? vertexAt(corner, given?.length ?? count) : corner;
        corners[corner] = given ? given[at] : at;
      }
    }
    for (let corner = 0; corner < corners.length; corner++) {
      if (corners[corner] >= count)
        throw invalid(`the mesh ${quote(this.#name)} has the index ${corners[corner]}, but only ${count} vertices`);
      corners[corner] += start;
    }
  }

  #faces(): Pick<MeshDescription, "indices" | "parts"> {
    let total = 0;
    const parts = this.#primitives.map((primitive, slot) => {
      const [, cornersOf] = modeOf(primitive);
      const count = Math.max(0, cornersOf(this.#accessors.count(primitive.indices ?? primitive.attributes.POSITION)));
      total += count;
      return { start: total - count, count, slot };
    });
    const indices = this.#take(Uint32Array, total);
    for (const { start, count, slot } of parts)
      this.#listCorners(indices.subarray(start, start + count), this.#primitives[slot], this.#runs[slot]);
    return { indices, parts };
  }

  /** Without the weights of 0, beside which exporters leave any joint at all. */
  #influences(): Group["influences"] {
    const sets: { joints: Numbers; weights: Numbers }[] = [];
    for (let set = 0; ; set++) {
      const [joints, weights] = [this.#attribute(`JOINTS_${set}`, 4), this.#attribute(`WEIGHTS_${set}`, 4)];
      if (!joints || !weights) break;
      sets.push({ joints, weights });
    }
    if (sets.length === 0) return undefined;
    const vertexCount = this.#vertexCount;
    const offsets = this.#take(Uint32Array, vertexCount + 1);
    const joints = this.#take(Uint32Array, vertexCount * sets.length * 4);
    const weights = this.#take(Float32Array, joints.length);
    let count = 0;
    for (let vertex = 0; vertex < vertexCount; vertex++) {
      for (let set = 0; set < sets.length; set++) {
        const own = sets[set];
        for (let at = vertex * 4; at < vertex * 4 + 4; at++) {
          if (own.weights[at] === 0) continue;
          joints[count] = own.joints[at];
          weights[count++] = own.weights[at];
        }
      }
      offsets[vertex + 1] = count;
    }
    return { offsets, joints: joints.subarray(0, count), weights: weights.subarray(0, count) };
  }

  /** Keeps only the vertices that move, as most targets move few. `moved` has room for every vertex. */
  #shape(morph: number, moved: Uint32Array): MorphDescription["shapes"][number] {
    let total = 0;
    const sources = this.#distinctRuns.map((run) => {
      const [positions, normals] = ["POSITION", "NORMAL"].map((semantic) =>
        this.#numbers(run.primitive.targets?.[morph], semantic, run.count, [3]),
      );
      const [first, offsets] = [total, positions ?? normals];
      // Many targets can share one accessor, so looking costs as copying does.
      this.#budget.spend("inflatedBytes", offsets ? run.count : 0);
      if (offsets) total = findMoved(moved, first, run, offsets, normals);
      return { start: run.start, first, end: total, positions, normals };
    });
    this.#budget.spend("vertices", total);
    this.#budget.inflate(total * 4);
    const gather = (kind: "positions" | "normals") => {
      const gathered = this.#take(Float32Array, total * 3);
      for (const { start, first, end, [kind]: offsets } of sources) {
        for (let at = first; offsets && at < end; at++) {
          for (let axis = 0; axis < 3; axis++) gathered[at * 3 + axis] = offsets[(moved[at] - start) * 3 + axis];
        }
      }
      return gathered;
    };
    const normalOffsets = sources.some(({ normals }) => normals) ? gather("normals") : undefined;
    return { vertices: moved.slice(0, total), positionOffsets: gather("positions"), normalOffsets };
  }

  join(morphNames: string[]): Group {
    const uvSetNames = UV_SETS.filter((semantic) => this.#has(semantic));
    const moved = this.#take(Uint32Array, morphNames.length > 0 ? this.#vertexCount : 0);
    return {
      materials: this.#primitives.map(({ material = -1 }) => material),
      mesh: {
        name: this.#name,
        topology: modeOf(this.#primitives[0])[0],
        positions: this.#attribute("POSITION", 3) ?? [],
        normals: this.#attribute("NORMAL", 3),
        tangents: this.#attribute("TANGENT", 4),
        colors: this.#colors(),
        uvs: uvSetNames.map((semantic) => this.#attribute(semantic, 2) ?? []),
        uvSetNames,
        ...this.#faces(),
      },
      morphs: morphNames.map((name, morph) => ({ name, shapes: [this.#shape(morph, moved)] })),
      influences: this.#influences(),
    };
  }
}

/** Usually one group. */
export function joinPrimitives(file: GltfFile, mesh: GLTF.IMesh): Group[] {
  const { primitives = [] } = mesh;
  const alike = new Map<string, Primitive[]>();
  for (const primitive of primitives) {
    const mode = modeOf(primitive);
    if (!Array.isArray(mode))
      throw invalid(`the mesh ${quote(nameOf(mesh))} has the unknown mode ${quote(primitive.mode)}`);
    // glTF says that one with no positions is not drawn.
    if (file.accessors.count(primitive.attributes?.POSITION) === 0) continue;
    const key = [mode[0], ...Object.keys(primitive.attributes).sort()].join(" ");
    if (!alike.get(key)?.push(primitive)) alike.set(key, [primitive]);
  }
  const morphCount = primitives.reduce((most, { targets }) => Math.max(most, targets?.length ?? 0), 0);
  file.budget.describe(alike.size * morphCount + primitives.length * (1 + morphCount / 10));
  // Unity's VRM exporters keep the names on each primitive.
  const names = (mesh.extras?.targetNames ?? primitives[0]?.extras?.targetNames ?? []) as unknown[];
  const morphNames = Array.from({ length: morphCount }, (_, morph) => String(names[morph] || morph));
  return Array.from(alike.values(), (group) => new Joiner(file, nameOf(mesh), group).join(morphNames));
}
