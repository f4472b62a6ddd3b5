import { getMaxThreadCount, isAddressSpaceLimited, wrapAllocationError } from './address-space.ts';
import { createError } from './errors.ts';
import { canShareMemory, ThreadPool } from './thread-pool/thread-pool.ts';
import { IDLE_TIMEOUT_MS, scheduleBackgroundTimer, type Timer } from './timer.ts';
import { type Build, selectBuild } from './wasm/modules.ts';
import { LARGE_MEMORY_BYTES, Workspace } from './workspace.ts';

export interface ComputeOptions {
  /** The estimated number of floating-point operations, which determines whether the call uses threads. */
  flops: number;
  /** Overrides the `reproducible` setting for this call. */
  reproducible?: boolean;
}

/** Smaller calls finish before a sleeping worker wakes. They use unshared memory, where copies are faster. */
const MIN_PARALLEL_FLOPS = 4e6;
/** The thread pool starts once the cumulative flop count of large calls matches its approximate startup cost. */
const POOL_STARTUP_FLOPS = 5e8;

const singleThreadWorkspaces = new Map<Build, Workspace>();
const threadPools = new Map<Build, ThreadPool>();
let cumulativeParallelFlops = 0;
let hasSharedMemoryFailed = false;
let releaseTimer: Timer | undefined;

/**
 * The entry point of the engine: runs `callback` in a workspace, then frees its allocations. Pointers are valid only
 * inside `callback`, and only in that workspace.
 */
export function compute<Result>(options: ComputeOptions, callback: (workspace: Workspace) => Result): Result {
  const build = selectBuild(options.reproducible);
  const workspace = getThreadPool(build, options.flops)?.workspace ?? getSingleThreadWorkspace(build);
  workspace.evictPinnedArrays();
  try {
    return workspace.withScope(callback);
  } catch (cause) {
    if (!(cause instanceof WebAssembly.RuntimeError)) throw wrapAllocationError(cause);
    // A trap leaves the instance's globals in an undefined state, so the next call needs a new instance.
    discardWorkspaces((candidate) => candidate === workspace);
    throw createError('kernelTrapped', { detail: cause.message }, cause);
  } finally {
    if (workspace.resetPeakBytes() > LARGE_MEMORY_BYTES) {
      clearTimeout(releaseTimer);
      releaseTimer = scheduleBackgroundTimer(IDLE_TIMEOUT_MS, releaseLargeMemories);
    }
  }
}

/** Returns the number of threads that a large call uses. */
export function getThreadCount(): number {
  return canShareMemory && !hasSharedMemoryFailed ? getMaxThreadCount() : 1;
}

function getSingleThreadWorkspace(build: Build): Workspace {
  let workspace = singleThreadWorkspaces.get(build);
  if (!workspace) {
    if (isAddressSpaceLimited()) singleThreadWorkspaces.clear();
    workspace = new Workspace(build);
    singleThreadWorkspaces.set(build, workspace);
  }
  return workspace;
}

function getThreadPool(build: Build, flops: number): ThreadPool | undefined {
  if (flops < MIN_PARALLEL_FLOPS) return undefined;
  const threadCount = getThreadCount();
  const threadPool = threadPools.get(build);
  if (threadPool?.threadCount === threadCount && !threadPool.hasFailed) return threadPool;
  discardWorkspaces((workspace) => workspace === threadPool?.workspace);
  cumulativeParallelFlops += flops;
  if (threadCount === 1 || cumulativeParallelFlops < POOL_STARTUP_FLOPS) return undefined;
  try {
    return threadPools.set(build, new ThreadPool(build, threadCount)).get(build);
  } catch {
    // Allocating a shared memory of this size can fail, for example on iOS.
    hasSharedMemoryFailed = true;
  }
}

/** Discards the workspaces that satisfy `predicate`, and returns the total byte length of their memories. */
function discardWorkspaces(predicate: (workspace: Workspace) => boolean): number {
  let byteLength = 0;
  for (const [build, workspace] of singleThreadWorkspaces)
    if (predicate(workspace) && singleThreadWorkspaces.delete(build)) byteLength += workspace.byteLength;
  for (const [build, threadPool] of threadPools) {
    if (!predicate(threadPool.workspace)) continue;
    threadPool.terminate();
    threadPools.delete(build);
    byteLength += threadPool.workspace.byteLength;
  }
  return byteLength;
}

/** A memory cannot shrink, and only the garbage collector can free one. */
function releaseLargeMemories(): void {
  const byteLength = discardWorkspaces((workspace) => workspace.byteLength > LARGE_MEMORY_BYTES);
  try {
    // An idle process may never run the garbage collector. This allocation triggers it without committing any pages.
    new ArrayBuffer(byteLength);
  } catch {
    // V8 runs the garbage collector before it reports an allocation failure.
  }
}
