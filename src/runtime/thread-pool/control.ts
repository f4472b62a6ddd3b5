/** The thread pool's control block: shared 32-bit words through which the caller distributes the tasks of one job. */

/** The number of unclaimed tasks. Workers wait on this word. */
export const UNCLAIMED_COUNT = 0;
/**
 * The number of unfinished tasks. The caller waits on this word. It is on a separate cache line to avoid false sharing.
 */
export const UNFINISHED_COUNT = 16;
/**
 * Workers claim tasks in descending order and the caller in ascending order, which improves cache locality across jobs.
 */
export const TAIL_INDEX = 1;
export const TASK_FUNCTION = 2;
export const JOB_ADDRESS = 3;
/** The byte length of the memory, so that a worker can detect growth and refresh its view. */
export const MEMORY_BYTES = 4;
export const FAILURE_FLAG = 5;
export const CONTROL_WORD_COUNT = 32;

/** How long a worker spins before it sleeps: long enough to cover the serial sections between the jobs of one call. */
export const WORKER_SPIN_MS = 0.25;

export interface ThreadPoolWorkerData {
  control: Int32Array;
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  scratch: number;
}

/**
 * Claims one task, or returns false if none remain. The job cannot finish before that task, so its words stay valid.
 */
export function claimTask(control: Int32Array): boolean {
  for (
    let remainingCount = Atomics.load(control, UNCLAIMED_COUNT);
    remainingCount > 0;
    remainingCount = Atomics.load(control, UNCLAIMED_COUNT)
  ) {
    if (Atomics.compareExchange(control, UNCLAIMED_COUNT, remainingCount, remainingCount - 1) === remainingCount)
      return true;
  }
  return false;
}

/**
 * Spins for up to `timeoutMs` while control[wordIndex] equals `value`. Wake-up latency exceeds the duration of many
 * tasks.
 */
export function waitWithSpin(control: Int32Array, wordIndex: number, value: number, timeoutMs: number): void {
  const deadlineMs = performance.now() + timeoutMs;
  do {
    for (let pollIndex = 0; pollIndex < 100; pollIndex++) {
      if (Atomics.load(control, wordIndex) !== value) return;
      Atomics.pause();
    }
  } while (performance.now() < deadlineMs);
}
