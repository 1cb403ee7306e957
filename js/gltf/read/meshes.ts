// A glTF mesh is primitives, each with vertices of its own. A scene's mesh is one set of vertices, drawn in parts. So
// the primitives that have the same topology and attributes are joined, and each such group becomes one mesh.
import { type Accessor, type Mesh, Primitive, type PrimitiveTarget } from "@gltf-transform/core";
import type { MeshDescription, MorphDescription, SkinDescription } from "rigreel";
import type { Budget } from "./budget.js";
import { invalid, quote } from "./errors.js";
import { encodeSrgb, numbersOf } from "./numbers.js";

const { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;
/** A scene keeps no more. */
const MOST_UV_SETS = 16;

type Topology = NonNullable<MeshDescription["topology"]>;

/** For each mode: how many corners `count` vertices make, and which of them corner `at` is. */
const MODES: Record<
  number,
  [Topology, corners: (count: number) => number, vertex: (at: number, count: number) => number]
> = {
  [POINTS]: ["points", (count) => count, (at) => at],
  [LINES]: ["lines", (count) => count - (count % 2), (at) => at],
  [LINE_LOOP]: ["lines", (count) => count * 2, (at, count) => ((at + 1) >> 1) % count],
  [LINE_STRIP]: ["lines", (count) => (count - 1) * 2, (at) => (at + 1) >> 1],
  [TRIANGLES]: ["triangles", (count) => count - (count % 3), (at) => at],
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
  primitives: Primitive[];
  mesh: MeshDescription;
  morphs: MorphDescription[];
  influences: SkinDescription["influences"] | undefined;
}

const vertexCountOf = (primitive: Primitive): number => primitive.getAttribute("POSITION")?.getCount() ?? 0;

class Joiner {
  readonly #name: string;
  readonly #primitives: Primitive[];
  readonly #budget: Budget;
  /** Those whose vertices are not an earlier one's, and where each primitive's vertices begin. */
  readonly #owners: Primitive[] = [];
  readonly #starts = new Map<Primitive, number>();
  #vertexCount = 0;

  constructor(name: string, primitives: Primitive[], budget: Budget) {
    this.#name = name;
    this.#primitives = primitives;
    this.#budget = budget;
    const ids = new Map<Accessor, number>();
    const idOf = (accessor: Accessor) => ids.get(accessor) ?? ids.set(accessor, ids.size).size - 1;
    const startsByAccessors = new Map<string, number>();
    for (const primitive of primitives) {
      const key = [primitive, ...primitive.listTargets()]
        .map((owner) =>
          owner.listSemantics().map((semantic) => semantic + idOf(owner.getAttribute(semantic) as Accessor)),
        )
        .join(" ");
      if (!startsByAccessors.has(key)) {
        startsByAccessors.set(key, this.#vertexCount);
        this.#owners.push(primitive);
        this.#vertexCount += vertexCountOf(primitive);
      }
      this.#starts.set(primitive, startsByAccessors.get(key) as number);
    }
    budget.spend("vertices", this.#vertexCount);
  }

  #floats(count: number): Float32Array {
    this.#budget.inflate(count * 4);
    return new Float32Array(count);
  }

  #numbers(
    owner: Primitive | PrimitiveTarget | undefined,
    semantic: string,
    count: number,
    widths: number[],
  ): ArrayLike<number> | undefined {
    const accessor = owner?.getAttribute(semantic);
    if (!accessor) return undefined;
    if (accessor.getCount() !== count || !widths.includes(accessor.getElementSize())) {
      throw invalid(
        `${semantic} of the mesh ${quote(this.#name)} must hold ${widths.join(" or ")} numbers for each of ${count} vertices`,
      );
    }
    return numbersOf(accessor, this.#budget);
  }

  #has(semantic: string): boolean {
    return this.#primitives[0].getAttribute(semantic) !== null;
  }

  /** Calls `use` with each owner's numbers, its first vertex and its number of vertices. */
  #each(
    semantic: string,
    widths: number[],
    use: (numbers: ArrayLike<number>, start: number, count: number) => void,
  ): void {
    for (const owner of this.#owners) {
      const count = vertexCountOf(owner);
      use(this.#numbers(owner, semantic, count, widths) ?? [], this.#starts.get(owner) as number, count);
    }
  }

  #attribute(semantic: string, width: number): ArrayLike<number> | undefined {
    if (!this.#has(semantic)) return undefined;
    if (this.#owners.length === 1) return this.#numbers(this.#owners[0], semantic, this.#vertexCount, [width]);
    const joined = this.#floats(this.#vertexCount * width);
    this.#each(semantic, [width], (numbers, start) => joined.set(numbers, start * width));
    return joined;
  }

  #colors(): Float32Array | undefined {
    if (!this.#has("COLOR_0")) return undefined;
    const colors = this.#floats(this.#vertexCount * 4);
    this.#each("COLOR_0", [3, 4], (numbers, start, count) => {
      const width = numbers.length / count;
      for (let vertex = 0; vertex < count; vertex++) {
        const at = (start + vertex) * 4;
        for (let channel = 0; channel < 3; channel++)
          colors[at + channel] = encodeSrgb(numbers[vertex * width + channel]);
        colors[at + 3] = width === 4 ? numbers[vertex * 4 + 3] : 1;
      }
    });
    return colors;
  }

  #faces(): Pick<MeshDescription, "indices" | "parts"> {
    let total = 0;
    const parts = this.#primitives.map((primitive, slot) => {
      const count = Math.max(
        0,
        MODES[primitive.getMode()][1](primitive.getIndices()?.getCount() ?? vertexCountOf(primitive)),
      );
      total += count;
      return { start: total - count, count, slot };
    });
    this.#budget.inflate(total * 4);
    const indices = new Uint32Array(total);
    for (const { start, count, slot } of parts) {
      const primitive = this.#primitives[slot];
      const given: ArrayLike<number> | null | undefined = primitive.getIndices()?.getArray();
      const [first, vertexCount, vertexAt] = [
        this.#starts.get(primitive) as number,
        vertexCountOf(primitive),
        MODES[primitive.getMode()][2],
      ];
      for (let corner = 0; corner < count; corner++) {
        const at = vertexAt(corner, given?.length ?? vertexCount);
        const vertex = given ? given[at] : at;
        if (!(vertex >= 0 && vertex < vertexCount))
          throw invalid(`the mesh ${quote(this.#name)} has the index ${vertex}, but only ${vertexCount} vertices`);
        indices[start + corner] = first + vertex;
      }
    }
    return { indices, parts };
  }

  #influences(): Group["influences"] {
    let sets = 0;
    while (this.#has(`JOINTS_${sets}`) && this.#has(`WEIGHTS_${sets}`)) sets++;
    if (sets === 0) return undefined;
    const [joints, weights] = [this.#floats(this.#vertexCount * sets * 4), this.#floats(this.#vertexCount * sets * 4)];
    for (let set = 0; set < sets; set++) {
      const ownJoints = this.#attribute(`JOINTS_${set}`, 4) ?? [];
      const ownWeights = this.#attribute(`WEIGHTS_${set}`, 4) ?? [];
      for (let at = 0; at < ownWeights.length; at++) {
        // Exporters leave any joint at all beside a weight of 0.
        if (ownWeights[at] === 0) continue;
        const to = ((at >> 2) * sets + set) * 4 + (at & 3);
        joints[to] = ownJoints[at];
        weights[to] = ownWeights[at];
      }
    }
    return { joints, weights };
  }

  /** Keeps only the vertices that move, as most targets move few. */
  #morph(targets: (PrimitiveTarget | undefined)[]): MorphDescription {
    const sources = this.#owners.map((owner, index) => {
      const count = vertexCountOf(owner);
      const [positions, normals] = ["POSITION", "NORMAL"].map((semantic) =>
        this.#numbers(targets[index], semantic, count, [3]),
      );
      return { start: this.#starts.get(owner) as number, count: positions || normals ? count : 0, positions, normals };
    });
    const isSet = (numbers: ArrayLike<number> | undefined, at: number) =>
      numbers !== undefined && (numbers[at] !== 0 || numbers[at + 1] !== 0 || numbers[at + 2] !== 0);
    const eachMoved = (use: (source: (typeof sources)[number], vertex: number) => void) => {
      for (const source of sources) {
        for (let vertex = 0; vertex < source.count; vertex++)
          if (isSet(source.positions, vertex * 3) || isSet(source.normals, vertex * 3)) use(source, vertex);
      }
    };
    // Many targets can share one accessor, so looking costs as copying does.
    this.#budget.spend(
      "inflatedBytes",
      sources.reduce((sum, { count }) => sum + count, 0),
    );
    let moved = 0;
    eachMoved(() => moved++);
    this.#budget.spend("vertices", moved);
    const [vertices, positionOffsets] = [new Uint32Array(this.#floats(moved).buffer), this.#floats(moved * 3)];
    const normalOffsets = sources.some(({ normals }) => normals) ? this.#floats(moved * 3) : undefined;
    let at = 0;
    eachMoved(({ start, positions, normals }, vertex) => {
      for (let axis = 0; axis < 3; axis++) {
        if (positions) positionOffsets[at * 3 + axis] = positions[vertex * 3 + axis];
        if (normals && normalOffsets) normalOffsets[at * 3 + axis] = normals[vertex * 3 + axis];
      }
      vertices[at++] = start + vertex;
    });
    return { name: targets.find(Boolean)?.getName(), shapes: [{ vertices, positionOffsets, normalOffsets }] };
  }

  join(morphCount: number): Group {
    const uvSetNames = Array.from({ length: MOST_UV_SETS }, (_, set) => `TEXCOORD_${set}`).filter((semantic) =>
      this.#has(semantic),
    );
    const targets = this.#owners.map((owner) => owner.listTargets());
    return {
      primitives: this.#primitives,
      mesh: {
        name: this.#name,
        topology: MODES[this.#primitives[0].getMode()][0],
        positions: this.#attribute("POSITION", 3) ?? [],
        normals: this.#attribute("NORMAL", 3),
        tangents: this.#attribute("TANGENT", 4),
        colors: this.#colors(),
        uvs: uvSetNames.map((semantic) => this.#attribute(semantic, 2) ?? []),
        uvSetNames,
        ...this.#faces(),
      },
      morphs: Array.from({ length: morphCount }, (_, morph) => this.#morph(targets.map((list) => list[morph]))),
      influences: this.#influences(),
    };
  }
}

export function morphCountOf(mesh: Mesh): number {
  return mesh.listPrimitives().reduce((most, primitive) => Math.max(most, primitive.listTargets().length), 0);
}

/** Usually one group. */
export function joinPrimitives(mesh: Mesh, budget: Budget): Group[] {
  const alike = new Map<string, Primitive[]>();
  for (const primitive of mesh.listPrimitives()) {
    const mode = MODES[primitive.getMode()];
    if (!Array.isArray(mode))
      throw invalid(`the mesh ${quote(mesh.getName())} has the unknown mode ${quote(primitive.getMode())}`);
    // glTF says that one with no positions is not drawn.
    if (vertexCountOf(primitive) === 0) continue;
    const key = [mode[0], ...primitive.listSemantics().sort()].join(" ");
    if (!alike.get(key)?.push(primitive)) alike.set(key, [primitive]);
  }
  const morphCount = morphCountOf(mesh);
  budget.describe(alike.size * morphCount + mesh.listPrimitives().length * (1 + morphCount / 10));
  return Array.from(alike.values(), (primitives) => new Joiner(mesh.getName(), primitives, budget).join(morphCount));
}
