import { RigreelError, type Warning } from "rigreel";

export function invalid(problem: string, cause?: unknown): RigreelError {
  return new RigreelError("GLTF_INVALID", `the glTF file is invalid: ${problem}`, cause === undefined ? {} : { cause });
}

/** Text from the file, cut so that it cannot crowd out the rest of a message. */
export function quote(text: unknown): string {
  return JSON.stringify(String(text).slice(0, 100));
}

const MOST_NAMED = 5;

/** Gathers what is left out, into one warning for each kind. */
export class Omissions {
  readonly #names = new Map<string, Set<string>>();

  add(what: string, name: string): void {
    this.#names.set(what, (this.#names.get(what) ?? new Set<string>()).add(name));
  }

  warnings(code: Warning["code"]): Warning[] {
    return Array.from(this.#names, ([what, names]) => {
      const more = names.size > MOST_NAMED ? ` and ${names.size - MOST_NAMED} more` : "";
      return { code, message: `${what}: ${[...names].slice(0, MOST_NAMED).map(quote).join(", ")}${more}` };
    });
  }
}
