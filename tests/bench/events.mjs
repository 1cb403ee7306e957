// Listing the events of the warehouse at scale 1, beside loading it.
import { readFileSync } from "node:fs";
import { load } from "rigreel";
import { bestOf, costRatio } from "./measure.mjs";

export default async function measure({ warehouse }) {
  const bytes = readFileSync(warehouse);
  const scene = await load(bytes);
  const [listing, loading] = await bestOf(
    5,
    () => void scene.events(0),
    async () => (await load(bytes)).dispose,
  );
  scene.dispose();
  return [costRatio("warehouse: events()", "its load()", listing, loading, "ms", 1)];
}
