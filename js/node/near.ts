import { quoteList } from "./terminal.js";

const COMPARED_LENGTH = 64;

/** The fewest insertions, deletions, changes and swaps of neighbours that turn one into the other. */
function editDistance(a: string, b: string): number {
  let older: number[] = [];
  let last = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) row[j] = Math.min(row[j], older[j - 2] + 1);
    }
    [older, last] = [last, row];
  }
  return last[b.length];
}

const simplify = (name: string): string =>
  name
    .toLowerCase()
    .replace(/^-+|[*?]/g, "")
    .slice(-COMPARED_LENGTH);

/** A sentence that lists the names close to `wanted`, or the first few when none is. */
export function nearMatches(wanted: string, names: Iterable<string>): string {
  const all = [...new Set(names)];
  if (all.length === 0) return "There are none.";
  const target = simplify(wanted);
  const reach = Math.max(1, Math.floor(target.length / 3));
  const distanceTo = (name: string): number =>
    Math.abs(name.length - target.length) > reach ? Infinity : editDistance(target, name);
  const near = all
    .map((name) => {
      const simple = simplify(name);
      // People leave out prefixes such as "mixamorig:" and "Armature|".
      const bare = simple.replace(/^.*[:|]/s, "");
      const overlaps = target !== "" && (simple.includes(target) || (bare.length > 2 && target.includes(bare)));
      return { name, distance: Math.min(distanceTo(simple), distanceTo(bare), overlaps ? reach + 0.5 : Infinity) };
    })
    .filter(({ distance }) => distance < reach + 1)
    .sort((a, b) => a.distance - b.distance)
    .map(({ name }) => name);
  return near.length > 0 ? `Near matches: ${quoteList(near)}.` : `Choose from ${quoteList(all)}.`;
}
