// `npm run typecheck`: checks the types, among them those that are generated from the C sources.
import { generateBindings } from "./support/bindings.mjs";
import { ensureNodeModules } from "./support/packages.mjs";
import { main, runTool } from "./support/system.mjs";

await main(async () => {
  ensureNodeModules();
  await generateBindings();
  runTool("tsc", ["-p", "tsconfig.json"]);
});
