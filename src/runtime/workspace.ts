import { createOutOfMemoryError, getMemoryLimit } from './address-space.ts';
import { createError } from './errors.ts';
import { instantiateKernels, type Kernels, type ParallelFor } from './wasm/instantiate.ts';
import { type Build, getModule } from './wasm/modules.ts';

/** A byte address in a workspace. */
export type Pointer = number;

const PAGE_BYTES = 65_536;
/** Just under 2 GiB, so that addresses returned as i32 are never negative. Must match asconfig.json. */
const MAX_PAGES = 32_767;
export const MAX_MEMORY_BYTES = MAX_PAGES * PAGE_BYTES;
/** A memory larger than this is released once no call has needed this many bytes for IDLE_TIMEOUT_MS. */
export const LARGE_MEMORY_BYTES = 64 * 2 ** 20;
const CACHE_LINE_BYTES = 64;
/**
 * Allocations start on odd cache lines. A large typed array starts 16 bytes into an OS page, and on Zen 3 a copy is
 * four times slower if the page offset of the target is 16 bytes greater than that of the source.
 */
const ALLOCATION_ALIGNMENT = 2 * CACHE_LINE_BYTES;
const SYSTEM_PAGE_ENTRIES = 512;
const MAX_PINNED_BYTES = 64 * 2 ** 20;

/** The thread count and task dispatcher of a multithreaded workspace. */
export interface ThreadingOptions {
  threadCount: number;
  parallelFor: ParallelFor;
}

function createMemory(shared: boolean): WebAssembly.Memory {
  const maximum = Math.min(MAX_PAGES, Math.ceil(getMemoryLimit() / PAGE_BYTES));
  try {
    return new WebAssembly.Memory({ initial: 1, maximum, shared });
  } catch (cause) {
    throw createOutOfMemoryError(cause);
  }
}

/**
 * Writes to each OS page of the zero-filled `array`. First-write page faults can cost as much as computing the
 * contents.
 */
function prefaultPages(array: Float64Array): Float64Array {
  for (let index = 0; index < array.length; index += SYSTEM_PAGE_ENTRIES) array[index] = 0;
  return array;
}

/**
 * A WebAssembly memory and one build's kernels instantiated on it. In address order, the memory contains one page of
 * static data, each thread's scratch, the pinned arrays, and the allocation stack.
 */
export class Workspace {
  readonly kernels: Kernels;
  readonly memory: WebAssembly.Memory;
  /** One per thread. Index 0 belongs to the calling thread. */
  readonly scratchPointers: Pointer[];
  /** The current size of `memory`. */
  byteLength = PAGE_BYTES;
  private buffer: ArrayBuffer;
  private heapF64: Float64Array;
  private pinnedPointers = new WeakMap<Float64Array, Pointer>();
  private readonly pinnedStart: Pointer;
  private pinnedEnd: Pointer;
  private stackTop = PAGE_BYTES + CACHE_LINE_BYTES;
  private peakBytes = 0;
  private overlappedTask?: () => void;

  constructor(build: Build, threading?: ThreadingOptions) {
    const isShared = threading !== undefined;
    this.memory = createMemory(isShared);
    this.buffer = this.memory.buffer;
    this.heapF64 = new Float64Array(this.buffer);
    this.kernels = instantiateKernels(getModule(build, isShared), this.memory, threading?.parallelFor ?? (() => {}));
    this.scratchPointers = Array.from({ length: threading?.threadCount ?? 1 }, () =>
      this.alloc(this.kernels.getScratchByteLength() / 8),
    );
    this.kernels.initializeThread(this.scratchPointers[0], this.scratchPointers.length);
    this.pinnedStart = this.pinnedEnd = this.stackTop;
  }

  /** Runs `callback`, and frees its allocations when it returns or throws. */
  withScope<Result>(callback: (workspace: Workspace) => Result): Result {
    const savedStackTop = this.stackTop;
    try {
      return callback(this);
    } finally {
      this.stackTop = Math.max(savedStackTop, this.pinnedEnd);
    }
  }

  /** Allocates `count` uninitialized float64 entries. May grow the memory, which invalidates existing views. */
  alloc(count: number): Pointer {
    const start = this.stackTop;
    const end = start + Math.ceil((count * 8) / ALLOCATION_ALIGNMENT) * ALLOCATION_ALIGNMENT;
    // SIMD loads may read a few entries past the end of an array.
    const requiredBytes = end + CACHE_LINE_BYTES;
    if (requiredBytes > this.byteLength) this.grow(requiredBytes);
    if (requiredBytes > this.peakBytes) this.peakBytes = requiredBytes;
    this.stackTop = end;
    return start;
  }

  allocZeros(count: number): Pointer {
    const start = this.alloc(count);
    this.heapF64.fill(0, start / 8, start / 8 + count);
    return start;
  }

  /** Allocates a copy of `values`. */
  copyIn(values: ArrayLike<number>): Pointer {
    const start = this.alloc(values.length);
    this.write(start, values);
    return start;
  }

  /** Allocates a copy of `indices`, as 32-bit integers. */
  copyInIndices(indices: ArrayLike<number>): Pointer {
    const start = this.alloc(indices.length / 2);
    this.getInt32View(start, indices.length).set(indices);
    return start;
  }

  /** Allocates a copy of the `count` entries at `source`. */
  clone(source: Pointer, count: number): Pointer {
    const start = this.alloc(count);
    this.kernels.copy(start, source, count);
    return start;
  }

  /**
   * Like `copyIn`, but caches the copy for later calls, so neither `values` nor the copy may be modified. The copy is
   * cached only while the stack is empty, that is, before a call's first `alloc`.
   */
  pin(values: Float64Array): Pointer {
    let start = this.pinnedPointers.get(values);
    if (start !== undefined) return start;
    const canPin = this.stackTop === this.pinnedEnd;
    start = this.copyIn(values);
    if (canPin) {
      this.pinnedPointers.set(values, start);
      this.pinnedEnd = this.stackTop;
    }
    return start;
  }

  /** Evicts all pinned arrays if they exceed MAX_PINNED_BYTES. Has no effect unless the stack is empty. */
  evictPinnedArrays(): void {
    if (this.stackTop !== this.pinnedEnd || this.pinnedEnd - this.pinnedStart <= MAX_PINNED_BYTES) return;
    this.pinnedPointers = new WeakMap();
    this.stackTop = this.pinnedEnd = this.pinnedStart;
  }

  /** Returns the peak allocation in bytes since the previous reset, and resets it to 0. */
  resetPeakBytes(): number {
    const { peakBytes } = this;
    this.peakBytes = 0;
    return peakBytes;
  }

  write(start: Pointer, values: ArrayLike<number>): void {
    this.heapF64.set(values, start / 8);
  }

  /** Returns a new array with the `count` entries at `start`. */
  copyOut(start: Pointer, count: number): Float64Array {
    // Unlike `slice`, the constructor does not zero-fill the new array first.
    return new Float64Array(this.getView(start, count));
  }

  /** Runs `callback`, then `copyOut(start, count)`. If workers are used, the result is allocated while they compute. */
  runAndCopyOut(callback: () => void, start: Pointer, count: number): Float64Array {
    let result: Float64Array | undefined;
    this.runWithOverlap(() => {
      result = prefaultPages(new Float64Array(count));
    }, callback);
    result?.set(this.getView(start, count));
    return result ?? this.copyOut(start, count);
  }

  /** Runs `callback`, and prefaults the pages of `target`, which must be newly allocated and zero-filled. */
  runWithPrefault(target: Float64Array, callback: () => void): void {
    // This also helps on one thread: a bulk copy is 20% slower if it causes the page faults.
    if (!this.runWithOverlap(() => prefaultPages(target), callback)) prefaultPages(target);
  }

  /** Called by the thread pool after it dispatches a kernel's tasks. */
  runOverlappedTask(): void {
    const { overlappedTask } = this;
    this.overlappedTask = undefined;
    overlappedTask?.();
  }

  /** Returns a view of the `count` entries at `start`, valid until the next allocation. */
  getView(start: Pointer, count: number): Float64Array {
    return new Float64Array(this.buffer, start, count);
  }

  /** Like `getView`, for 32-bit integers. */
  getInt32View(start: Pointer, count: number): Int32Array {
    return new Int32Array(this.buffer, start, count);
  }

  /**
   * Runs `callback`, and runs `overlappedTask` when it first dispatches to workers. Returns whether `overlappedTask`
   * ran.
   */
  private runWithOverlap(overlappedTask: () => void, callback: () => void): boolean {
    this.overlappedTask = overlappedTask;
    try {
      callback();
      return !this.overlappedTask;
    } finally {
      this.overlappedTask = undefined;
    }
  }

  private grow(bytes: number): void {
    if (bytes > MAX_MEMORY_BYTES) throw createError('callTooLarge', { bytes, limit: MAX_MEMORY_BYTES });
    try {
      this.memory.grow(Math.ceil((bytes - this.byteLength) / PAGE_BYTES));
    } catch (cause) {
      throw createOutOfMemoryError(cause, bytes);
    }
    this.buffer = this.memory.buffer;
    this.heapF64 = new Float64Array(this.buffer);
    this.byteLength = this.buffer.byteLength;
  }
}
