import { instantiateSync } from '@assemblyscript/loader';
import type { Kernels } from '../../generated/kernels.ts';

export type { Kernels };

/** Runs the `taskCount` tasks of a kernel's `job` on all threads of the pool. See assembly/threads.ts. */
export type ParallelFor = (taskFunctionIndex: number, job: number, taskCount: number) => void;

export function instantiateKernels(
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
  parallelFor: ParallelFor,
): Kernels {
  const { instance } = instantiateSync(module, { env: { memory }, threads: { parallelFor } });
  // Use the raw exports, because the loader's wrappers add argument counting to every call.
  return instance.exports as unknown as Kernels;
}
