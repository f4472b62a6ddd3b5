export type Timer = ReturnType<typeof setTimeout>;

/** Like `setTimeout`, but the timer does not keep the process alive. */
export function scheduleBackgroundTimer(delayMs: number, callback: () => void): Timer {
  const timer = setTimeout(callback, delayMs);
  timer.unref?.();
  return timer;
}

/** Idle workers and large memories are released after this time. Recreating them takes a small fraction of it. */
export const IDLE_TIMEOUT_MS = 1000;
