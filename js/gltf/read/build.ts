// The first and last steps of reading a file or a document.
import { createScene, type LoadOptions, RigreelError, type Scene, type SceneDescription } from "rigreel";
import { Budget } from "./budget.js";
import { invalid } from "./errors.js";

/** The share of the time before createScene() begins. */
const READING_SHARE = 0.3;

/** What is wrong in a file shows as any kind of error in the walk over its JSON. */
export async function blamingFile<Result>(
  work: () => Result | Promise<Result>,
  findCause?: () => void,
): Promise<Result> {
  try {
    return await work();
  } catch (cause) {
    if (cause instanceof RigreelError) throw cause;
    if (cause instanceof RangeError && /allocation failed/i.test(cause.message)) {
      throw new RigreelError("OUT_OF_MEMORY", "there is not enough memory", { cause });
    }
    findCause?.();
    throw invalid(cause instanceof Error ? cause.message : String(cause), cause);
  }
}

/** By the core's own rules, so that a wrong option is never blamed on the file. */
async function checkOptions(options: LoadOptions): Promise<void> {
  const reports = typeof options?.onProgress === "function";
  try {
    (await createScene({}, reports ? { ...options, onProgress: () => {} } : options)).dispose();
  } catch (error) {
    // A limit can be too low for an empty description, and is then reported of the file.
    if (!(error instanceof RigreelError && error.code === "LIMIT_EXCEEDED")) throw error;
  }
}

export async function startLoad(options: LoadOptions): Promise<Budget> {
  // The check makes an empty scene, which takes as long as a small file does.
  if (typeof options !== "object" || options === null || Object.keys(options).length > 0) await checkOptions(options);
  options.onProgress?.(0);
  return new Budget(options.limits);
}

export async function buildScene(description: SceneDescription, budget: Budget, options: LoadOptions): Promise<Scene> {
  const onProgress = (fraction: number) => options.onProgress?.(READING_SHARE + (1 - READING_SHARE) * fraction);
  try {
    return await createScene(description, { ...options, onProgress, limits: budget.left() });
  } catch (error) {
    if (error instanceof RigreelError && error.message.includes('"memoryBytes"')) throw budget.exceeded("memoryBytes");
    const [, problem] = (error instanceof Error && /^description\.(.*)/s.exec(error.message)) || [];
    throw problem && !(error instanceof RigreelError) ? invalid(`as a scene, its ${problem}`, error) : error;
  }
}
