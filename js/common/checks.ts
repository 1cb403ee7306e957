// The argument checks that the core and its hosts both make, so that all word their errors alike.

export function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  return typeof value === "object" && value !== null ? Object.prototype.toString.call(value) : String(value);
}

export function checkFinite(name: string, value: number): void {
  if (Number.isFinite(value)) return;
  throw new (typeof value === "number" ? RangeError : TypeError)(`${name} must be a finite number, got ${show(value)}`);
}

export function checkType(name: string, value: unknown, type: "function" | "boolean" | "string" | "object"): void {
  if (typeof value === type && value !== null) return;
  throw new TypeError(`${name} must be ${type === "object" ? "an" : "a"} ${type}, got ${show(value)}`);
}
