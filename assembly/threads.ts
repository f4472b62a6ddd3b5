// Per-thread scratch memory and task dispatch.
//
// A kernel splits its work into tasks with disjoint outputs. Every summation order must depend only on the input shape,
// so that results do not depend on which thread runs which task.

import { MIN_TASK_DISPATCH_FLOPS } from './constants';

/** Host import: calls `runTask` for indices 0 to taskCount − 1 on the thread pool, and blocks until all finish. */
declare function parallelFor(task: u32, job: usize, taskCount: i32): void;

const JOB_BYTES: usize = 256;
const MAX_JOB_DEPTH: usize = 8;
const PANEL_BYTES: usize = 1 << 20;

// Globals are per instance, and therefore thread-local.
let scratch: usize = 0;
let threadCount: i32 = 1;
let taskDepth: i32 = 0;

export function getScratchByteLength(): usize {
  return JOB_BYTES * MAX_JOB_DEPTH + PANEL_BYTES;
}

/** Sets this instance's scratch address and thread count. `threadScratch` must have `getScratchByteLength()` bytes. */
export function initializeThread(threadScratch: usize, availableThreadCount: i32): void {
  scratch = threadScratch;
  threadCount = availableThreadCount;
}

/** Returns this thread's 1 MiB of scratch for packed panels and temporary sums. Every `gemm` call overwrites it. */
export function getPanelScratch(): usize {
  return scratch + JOB_BYTES * MAX_JOB_DEPTH;
}

/**
 * Returns storage for the arguments of the next `forEachTask`. `Job` must be an unmanaged class of at most 256 bytes.
 */
export function allocateJob<Job>(): Job {
  return changetype<Job>(scratch + JOB_BYTES * <usize>taskDepth);
}

/** Returns the thread count for a job of `flops` operations. Nested jobs are single-threaded. */
export function getThreadCount(flops: f64): i32 {
  return taskDepth === 0 && flops >= MIN_TASK_DISPATCH_FLOPS ? threadCount : 1;
}

/** Calls `task(job, index)` for each index below `taskCount`, in any order. `flops` estimates the whole job. */
export function forEachTask<Job>(task: (job: Job, index: i32) => void, job: Job, taskCount: i32, flops: f64): void {
  dispatchTasks(task.index, changetype<usize>(job), taskCount, flops);
}

function dispatchTasks(task: u32, job: usize, taskCount: i32, flops: f64): void {
  if (taskCount > 1 && getThreadCount(flops) > 1) parallelFor(task, job, taskCount);
  else for (let index = 0; index < taskCount; index++) runTask(task, job, index);
}

export function runTask(task: u32, job: usize, index: i32): void {
  taskDepth++;
  call_indirect<void>(task, job, index);
  taskDepth--;
}
