import type { ErrorCode } from "./codes.js";

/** Every refusal of a file. `code` is stable, and `message` names the cause and the place. */
export class RigreelError extends Error {
  override readonly name = "RigreelError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

export function outOfMemory(cause?: unknown): RigreelError {
  return new RigreelError("OUT_OF_MEMORY", "there is not enough memory", { cause });
}

/** Runs what only takes memory. The engine refuses a buffer or a WebAssembly memory with a RangeError. */
export function allocating<T>(allocate: () => T): T {
  try {
    return allocate();
  } catch (error) {
    throw error instanceof RangeError ? outOfMemory(error) : error;
  }
}
