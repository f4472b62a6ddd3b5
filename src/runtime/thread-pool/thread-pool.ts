import source from '../../generated/thread-pool-worker.ts';
import { createError } from '../errors.ts';
import { startThread, type Thread } from '../thread.ts';
import { type Build, getModule } from '../wasm/modules.ts';
import { Workspace } from '../workspace.ts';
import {
  CONTROL_WORD_COUNT,
  claimTask,
  FAILURE_FLAG,
  JOB_ADDRESS,
  MEMORY_BYTES,
  TAIL_INDEX,
  TASK_FUNCTION,
  type ThreadPoolWorkerData,
  UNCLAIMED_COUNT,
  UNFINISHED_COUNT,
  waitWithSpin,
} from './control.ts';

const CALLER_SPIN_MS = 0.2;
/**
 * A worker is presumed dead after this many timeouts without progress. Elapsed time would also count process
 * suspension.
 */
const MAX_WAIT_TIMEOUTS = 100;
const WAIT_TIMEOUT_MS = 100;
/** After a delay caused by a descheduled worker, the caller runs single-threaded for this multiple of the delay. */
const BACKOFF_FACTOR = 8;

/** Browsers provide shared memory only on cross-origin isolated pages, and some do not provide it at all. */
export const canShareMemory: boolean = globalThis.crossOriginIsolated !== false && !!globalThis.SharedArrayBuffer;
/** A browser's main thread cannot call `Atomics.wait`, so it spins instead. */
const canBlock: boolean = !globalThis.document;

/**
 * A workspace in shared memory, and workers that run its kernels' tasks. The caller also runs tasks and waits only for
 * those already claimed, so a worker that is still starting or is descheduled adds almost no latency.
 */
export class ThreadPool {
  readonly workspace: Workspace;
  private readonly control = new Int32Array(new SharedArrayBuffer(4 * CONTROL_WORD_COUNT));
  private readonly workers: Thread[] = [];
  private backoffEndMs = 0;
  readonly threadCount: number;

  constructor(build: Build, threadCount: number) {
    this.threadCount = threadCount;
    this.workspace = new Workspace(build, {
      threadCount,
      parallelFor: (task, job, taskCount) => this.parallelFor(task, job, taskCount),
    });
    const workerData = { control: this.control, module: getModule(build, true), memory: this.workspace.memory };
    try {
      for (const scratch of this.workspace.scratchPointers.slice(1)) {
        // No exit listener is needed: a failure during a task is detected through the control block.
        const worker = startThread(source);
        this.workers.push(worker);
        worker.postMessage({ ...workerData, scratch } satisfies ThreadPoolWorkerData);
      }
    } catch {
      // A CSP or Node's permission model may block workers. The caller then runs every task.
    }
  }

  get hasFailed(): boolean {
    return Atomics.load(this.control, FAILURE_FLAG) !== 0;
  }

  /** Terminates the workers. The workspace must not be reused, because a terminating worker may still write to it. */
  terminate(): void {
    Atomics.store(this.control, FAILURE_FLAG, 1);
    for (const worker of this.workers) worker.terminate();
  }

  private parallelFor(task: number, job: number, taskCount: number): void {
    const { control, workspace } = this;
    const startMs = performance.now();
    if (startMs < this.backoffEndMs) {
      for (let index = 0; index < taskCount; index++) workspace.kernels.runTask(task, job, index);
      return;
    }

    control[TASK_FUNCTION] = task;
    control[JOB_ADDRESS] = job;
    control[MEMORY_BYTES] = workspace.byteLength;
    control[TAIL_INDEX] = control[UNFINISHED_COUNT] = taskCount;
    Atomics.store(control, UNCLAIMED_COUNT, taskCount);
    Atomics.notify(control, UNCLAIMED_COUNT, taskCount - 1);
    // A worker that wakes on the caller's core preempts the caller, so the dispatch time counts as overhead.
    const dispatchMs = performance.now() - startMs;
    let callerTaskCount = 0;
    try {
      workspace.runOverlappedTask();
      const workStartMs = performance.now();
      while (claimTask(control)) workspace.kernels.runTask(task, job, callerTaskCount++);
      const workMs = performance.now() - workStartMs;
      if (Atomics.sub(control, UNFINISHED_COUNT, callerTaskCount) > callerTaskCount) this.waitForWorkers();
      const overheadMs =
        dispatchMs +
        (callerTaskCount > 0 ? performance.now() - workStartMs - (workMs * taskCount) / callerTaskCount : 0);
      if (overheadMs > CALLER_SPIN_MS) this.backoffEndMs = performance.now() + BACKOFF_FACTOR * overheadMs;
    } catch (error) {
      this.terminate();
      throw error;
    }
  }

  private waitForWorkers(): void {
    const { control } = this;
    let timeoutCount = 0;
    for (
      let remainingCount = Atomics.load(control, UNFINISHED_COUNT);
      remainingCount > 0;
      remainingCount = Atomics.load(control, UNFINISHED_COUNT)
    ) {
      if (this.hasFailed || timeoutCount === MAX_WAIT_TIMEOUTS) throw createError('workerStopped', {});
      waitWithSpin(control, UNFINISHED_COUNT, remainingCount, canBlock ? CALLER_SPIN_MS : WAIT_TIMEOUT_MS);
      if (canBlock) Atomics.wait(control, UNFINISHED_COUNT, remainingCount, WAIT_TIMEOUT_MS);
      timeoutCount = Atomics.load(control, UNFINISHED_COUNT) === remainingCount ? timeoutCount + 1 : 0;
    }
  }
}
