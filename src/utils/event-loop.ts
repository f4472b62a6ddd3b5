/** Short enough that a page keeps its frame rate. */
const TIME_SLICE_MS = 8;

/** Resolves in a new task. It avoids timers, which browsers throttle when nested or in a hidden tab. */
export function yieldToEventLoop(): Promise<void> {
  return new Promise((resolve) => {
    if (globalThis.setImmediate as unknown) return void setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = (): void => resolve(port1.close());
    port2.postMessage(0);
  });
}

/** Returns a function for long loops to await. It yields once per `TIME_SLICE_MS`, and throws if `signal` has aborted. */
export function createYieldThrottle(signal?: AbortSignal): () => Promise<void> {
  let lastYieldTime = performance.now();
  return async () => {
    if (performance.now() - lastYieldTime >= TIME_SLICE_MS) {
      await yieldToEventLoop();
      lastYieldTime = performance.now();
    }
    signal?.throwIfAborted();
  };
}
