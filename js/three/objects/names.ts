// Names by which an AnimationMixer finds objects and morph targets. Unlike a uuid, a name survives cloning.
import type { Mesh } from "rigreel";

export class UniqueNames {
  readonly #taken: Set<string>;
  readonly #lastSuffix = new Map<string, number>();

  constructor(taken: Iterable<string>) {
    this.#taken = new Set(taken);
  }

  /** The first of name_1, name_2 and so on that is free, as GLTFLoader numbers namesakes. */
  after(name: string): string {
    let suffix = this.#lastSuffix.get(name) ?? 0;
    do suffix++;
    while (this.#taken.has(`${name}_${suffix}`));
    this.#lastSuffix.set(name, suffix);
    this.#taken.add(`${name}_${suffix}`);
    return `${name}_${suffix}`;
  }
}

export interface MorphTarget {
  readonly name: string;
  readonly shape: Mesh["morphs"][number]["shapes"][number];
  /** Its position in pose.shapeWeights(). */
  readonly column: number;
}

/** Each morph's last shape goes by the morph's name. In-betweens come after all of those, so they shift no index. */
export function morphTargetsOf({ morphs }: Mesh): MorphTarget[] {
  if (morphs.length === 0) return [];
  const [full, between]: MorphTarget[][] = [[], []];
  let column = 0;
  for (const { name, shapes } of morphs) {
    // In a track's name, this would end the brackets.
    const safe = name.replace(/\]\.|[\n\r\u2028\u2029]/g, "_") || "morph";
    for (const shape of shapes) {
      if (shape === shapes.at(-1)) full.push({ name: safe, shape, column: column++ });
      else between.push({ name: `${safe}_${Math.round(shape.fullWeight * 100)}`, shape, column: column++ });
    }
  }
  const targets = [...full, ...between];
  const unique = new UniqueNames(targets.map(({ name }) => name));
  const seen = new Set<string>();
  return targets.map((target) => {
    if (seen.has(target.name)) return { ...target, name: unique.after(target.name) };
    seen.add(target.name);
    return target;
  });
}
