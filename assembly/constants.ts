/** Below this flop count, the overhead of dispatching a kernel's tasks exceeds the gain from threads. */
export const MIN_TASK_DISPATCH_FLOPS: f64 = 2e5;
