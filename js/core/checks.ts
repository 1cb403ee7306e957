// Argument checks. WebAssembly turns a wrong value into 0 or NaN without complaint, so each is checked before it crosses.

export function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  return typeof value === "object" && value !== null ? Object.prototype.toString.call(value) : String(value);
}

export function checkFinite(name: string, value: number): void {
  if (Number.isFinite(value)) return;
  throw new (typeof value === "number" ? RangeError : TypeError)(`${name} must be a finite number, got ${show(value)}`);
}

export function checkIndex(name: string, value: number, count: number): void {
  if (value >>> 0 === value && value < count) return;
  const wanted = count > 0 ? `an integer from 0 to ${count - 1}` : "in range, and the scene has none";
  throw new (typeof value === "number" ? RangeError : TypeError)(`${name} must be ${wanted}, got ${show(value)}`);
}

export function checkType(name: string, value: unknown, type: "function" | "boolean" | "string" | "object"): void {
  if (typeof value === type && value !== null) return;
  throw new TypeError(`${name} must be ${type === "object" ? "an" : "a"} ${type}, got ${show(value)}`);
}
