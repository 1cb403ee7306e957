// `npm run test:c [-- CTEST_ARGUMENTS]`: builds and runs tests/c under ASan and UBSan.
import { availableParallelism } from "node:os";
import { compile, configureNative } from "./support/cmake.mjs";
import { NATIVE_PACKAGES, requirePackages } from "./support/packages.mjs";
import { main, run } from "./support/system.mjs";

await main(async () => {
  requirePackages(NATIVE_PACKAGES);
  const folder = await configureNative();
  compile(folder);
  run(process.execPath, ["tests/fuzz/write-seeds.mjs"]);
  const options = ["--output-on-failure", "--no-tests=error", "--timeout", "300", "-j", `${availableParallelism()}`];
  run("ctest", ["--test-dir", folder, ...options, ...process.argv.slice(2)]);
});
