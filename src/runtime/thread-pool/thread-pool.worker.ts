import { getParentPort } from '../node.ts';
import type { Kernels } from '../wasm/instantiate.ts';
import {
  claimTask,
  FAILURE_FLAG,
  JOB_ADDRESS,
  MEMORY_BYTES,
  TAIL_INDEX,
  TASK_FUNCTION,
  type ThreadPoolWorkerData,
  UNCLAIMED_COUNT,
  UNFINISHED_COUNT,
  WORKER_SPIN_MS,
  waitWithSpin,
} from './control.ts';

getParentPort().onmessage = ({
  data: { control, module, memory, scratch },
}: MessageEvent<ThreadPoolWorkerData>): never => {
  const { exports } = new WebAssembly.Instance(module, { env: { memory }, threads: { parallelFor: () => {} } });
  const { initializeThread, runTask } = exports as unknown as Kernels;
  initializeThread(scratch, 1);

  let memoryBytes = 0;
  try {
    for (;;) {
      while (claimTask(control)) {
        if (memoryBytes !== control[MEMORY_BYTES]) {
          memoryBytes = control[MEMORY_BYTES];
          memory.grow(0);
        }
        runTask(control[TASK_FUNCTION], control[JOB_ADDRESS], Atomics.sub(control, TAIL_INDEX, 1) - 1);
        if (Atomics.sub(control, UNFINISHED_COUNT, 1) === 1) Atomics.notify(control, UNFINISHED_COUNT);
      }
      waitWithSpin(control, UNCLAIMED_COUNT, 0, WORKER_SPIN_MS);
      Atomics.wait(control, UNCLAIMED_COUNT, 0);
    }
  } finally {
    // An error event would not reach a caller that is blocked, waiting for this task.
    Atomics.store(control, FAILURE_FLAG, 1);
    Atomics.notify(control, UNFINISHED_COUNT);
  }
};
