import { createYieldThrottle } from '../utils/event-loop.ts';

/** A generator that yields at its suspension points, so that `train` and `trainAsync` share one implementation. */
export type Coroutine<Result> = Generator<void, Result, void>;

export function runCoroutine<Result>(coroutine: Coroutine<Result>): Result {
  for (;;) {
    const { done, value } = coroutine.next();
    if (done) return value;
  }
}

export async function runCoroutineAsync<Result>(coroutine: Coroutine<Result>, signal?: AbortSignal): Promise<Result> {
  signal?.throwIfAborted();
  for (const yieldIfDue = createYieldThrottle(signal); ; await yieldIfDue()) {
    const { done, value } = coroutine.next();
    if (done) return value;
  }
}
