// Decides which heap holds what, and gives memory back.
import { outOfMemory } from "./errors.js";
import { align, Heap } from "./heap.js";

const MEGABYTE = 2 ** 20;
// Room for dozens of characters with their poses, so that most pages have one heap.
const SMALLEST_HEAP_BYTES = 16 * MEGABYTE;
// Below 2 GiB every address is positive as a signed 32-bit number.
const LARGEST_HEAP_BYTES = 2047 * MEGABYTE;
// Chromium refuses more than about 124 memories.
const MOST_OWN_HEAPS = 32;

let heaps: Heap[] = [];

/** Read-only data that holds no addresses. It is copied into each heap that needs it, for as long as it is needed. */
export class Block {
  readonly module: WebAssembly.Module;
  readonly size: number;
  readonly homes = new Map<Heap, { address: number; users: number }>();
  /** Makes the first copy. */
  write: ((memory: Uint8Array, address: number) => void) | undefined;

  constructor(module: WebAssembly.Module, size: number, write: Block["write"]) {
    this.module = module;
    this.size = align(Math.max(size, 1));
    this.write = write;
  }

  enter(heap: Heap, address: number): void {
    const [from] = this.homes;
    if (from) heap.bytes.set(from[0].bytes.subarray(from[1].address, from[1].address + this.size), address);
    else this.write?.(heap.bytes, address);
    this.homes.set(heap, { address, users: 0 });
  }
}

/** Bytes of one's own in a heap that also holds the given blocks. */
export interface Lease {
  readonly heap: Heap;
  readonly address: number;
  readonly size: number;
  readonly blocks: readonly Block[];
}

export function addressOf(block: Block, { heap }: Lease): number {
  return block.homes.get(heap)?.address ?? 0;
}

function leaseIn(heap: Heap, blocks: readonly Block[], size: number): Lease | undefined {
  const missing = blocks.filter((block) => !block.homes.has(heap));
  const total = missing.reduce((sum, block) => sum + block.size, size);
  let address = heap.allocate(total);
  if (address === 0) return undefined;
  for (const block of missing) {
    block.enter(heap, address);
    address += block.size;
  }
  for (const block of blocks) (block.homes.get(heap) as { users: number }).users++;
  return { heap, address, size, blocks };
}

// Heaps get larger as they get more, which keeps them few. Pages that are never touched cost nothing.
function addHeap(module: WebAssembly.Module, needed: number, shared: boolean): Heap {
  if (needed + MEGABYTE > LARGEST_HEAP_BYTES) throw outOfMemory();
  const used = heaps.reduce((sum, heap) => sum + heap.usedBytes, 0);
  const roomy = Math.min(
    LARGEST_HEAP_BYTES,
    Math.max(SMALLEST_HEAP_BYTES, needed * 2, Math.min(used / 2, 1024 * MEGABYTE)),
  );
  let heap: Heap;
  try {
    heap = new Heap(module, roomy, shared);
  } catch {
    heap = new Heap(module, needed + MEGABYTE, shared);
  }
  heaps.push(heap);
  return heap;
}

function lease(wanted: readonly Block[], byteCount: number): Lease {
  const blocks = [...new Set(wanted)];
  const size = align(Math.max(byteCount, 1));
  const { module, homes } = blocks[0];
  const needed = blocks.reduce((sum, block) => sum + block.size, size);
  const shares = needed <= SMALLEST_HEAP_BYTES / 2 || heaps.length >= MOST_OWN_HEAPS;
  const others = shares ? heaps.filter((heap) => heap.shared && heap.module === module) : [];
  for (const heap of [...homes.keys(), ...others]) {
    const found = leaseIn(heap, blocks, size);
    if (found) return found;
  }
  return leaseIn(addHeap(module, needed, shares), blocks, size) as Lease;
}

function release({ heap, address, size, blocks }: Lease): void {
  heap.release(address, size);
  for (const block of blocks) {
    const home = block.homes.get(heap);
    if (!home || --home.users > 0) continue;
    heap.release(home.address, block.size);
    block.homes.delete(heap);
  }
  if (heap.usedBytes > 0) return;
  // One small heap stays, so that loading and disposing in turn makes no new memory each time.
  const stays = heap.shared && heap.buffer.byteLength <= SMALLEST_HEAP_BYTES;
  heaps = heaps.filter((other) => (other === heap ? stays : other.usedBytes > 0 || !stays));
}

// Cloudflare Workers may lack it, and there only dispose() gives memory back.
const registry =
  typeof FinalizationRegistry === "function" ? new FinalizationRegistry<Owner>((owner) => owner.dispose()) : undefined;

/** The leases of one object. They end when it or its parent is disposed, or once the object is unreachable. */
export class Owner {
  alive = true;
  readonly #leases = new Set<Lease>();
  readonly #children = new Set<Owner>();
  readonly #parent: Owner | undefined;

  constructor(holder: object, parent?: Owner) {
    this.#parent = parent;
    if (parent) parent.#children.add(this);
    registry?.register(holder, this, this);
  }

  lease(blocks: readonly Block[], byteCount: number): Lease {
    const made = lease(blocks, byteCount);
    this.#leases.add(made);
    return made;
  }

  /** In the heap of `other`, with its blocks; or undefined if there is no room there. */
  leaseBeside(other: Lease, byteCount: number): Lease | undefined {
    const made = leaseIn(other.heap, other.blocks, align(Math.max(byteCount, 1)));
    if (made) this.#leases.add(made);
    return made;
  }

  release(ended: Lease): void {
    if (this.#leases.delete(ended)) release(ended);
  }

  dispose(): void {
    this.alive = false;
    registry?.unregister(this);
    if (this.#parent) this.#parent.#children.delete(this);
    for (const child of this.#children) child.dispose();
    for (const ended of this.#leases) this.release(ended);
  }
}

const holders = new WeakMap<object, object>();

/** Keeps `holder`, and so its memory, alive for as long as the view is. */
export function heldBy<View extends object>(holder: object, view: View): View {
  holders.set(view, holder);
  return view;
}

/** Lays parts out one after another, each aligned for vectors. */
export class Layout {
  size = 0;

  add(byteCount: number): number {
    const offset = this.size;
    this.size += align(byteCount);
    return offset;
  }
}

// Node 20.3 and some browsers lack it, and transpilers fall back on this same symbol.
export const DISPOSE: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for("Symbol.dispose");
