// The functions of src/wasm. Addresses are numbers, 0 is NULL, and a C bool comes back as 0 or 1.
import { allocating } from "./errors.js";

type Call<Result = void> = (...values: (number | boolean)[]) => Result;

type Commands =
  | "_initialize"
  | `import${"Seed" | "Close" | "LowerLimit" | "AnswerResource" | "AnswerString"}`
  | `pose${"Reset" | "Update" | "Forget" | "Sample" | "Blend" | "Palette" | "ShapeWeights"}`
  | `deformable${"Init" | "SetShape"}`
  | "deform"
  | `motion${"Init" | "Bind" | "Hold" | "Crowd" | "Bake"}`
  | "bakeSetChannel";

type Queries =
  | `import${"Open" | "Reserve" | "Allocate" | "Step" | "ListEntries" | "ReadEntry" | "AnswerStrings"}`
  | `import${"Output" | "OutputCount" | "ErrorCode" | "ErrorMessage"}`
  | "limitName"
  | "heapStart"
  | `pose${"BaseMaterial" | "Euler" | "Placement" | "RigidBounds"}`
  | "boundPoints"
  | "deformableSize"
  | "deformScratchSize"
  | `motion${"Size" | "LinkSize" | "Play"}`
  | "bakeChannelSize"
  | `clip${"DrivenCount" | "Driven" | "Track"}`;

export type Exports = Record<Commands, Call> & Record<Queries, Call<number>>;

export interface Instance {
  readonly wasm: Exports;
  readonly memory: WebAssembly.Memory;
}

export const PAGE_BYTES = 65536;

/** With no `mostBytes` the memory is fixed, so its views never detach. */
export function instantiate(module: WebAssembly.Module, byteCount: number, mostBytes = byteCount): Instance {
  const memory = allocating(
    () =>
      new WebAssembly.Memory({
        initial: Math.ceil(byteCount / PAGE_BYTES),
        maximum: Math.ceil(mostBytes / PAGE_BYTES),
      }),
  );
  const wasm = { ...new WebAssembly.Instance(module, { env: { memory } }).exports } as unknown as Exports;
  wasm._initialize();
  return { wasm, memory };
}
