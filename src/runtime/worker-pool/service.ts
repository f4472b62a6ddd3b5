/** Types for request handlers that run in a worker, or on the calling thread if workers are unavailable. */

export interface RequestOptions {
  /** Buffers of the request that are moved to the worker instead of copied. */
  transfer?: ArrayBuffer[];
  /** Receives the fractions that the handler passes to the same field of its own options. */
  onProgress?: (fraction: number) => void;
}

/** Handles one request at a time. Requests and replies must be structured-cloneable. */
export type RequestHandler<Request, Reply> = (request: Request, options?: RequestOptions) => Reply | Promise<Reply>;

/** Sends a request to a local or remote handler. Replies resolve in request order. */
export type RequestRunner<Request, Reply> = (request: Request, options?: RequestOptions) => Promise<Reply>;

export interface WorkerService<Request, Reply> {
  /** Imports the source of a bundled worker entry point that calls `serveRequests`. */
  loadSource(): Promise<{ default: string }>;
  /**
   * Creates the handler for the calling thread. It should yield to the event loop often, and stop when `signal` aborts.
   */
  createHandler(signal: AbortSignal): RequestHandler<Request, Reply>;
  reproducible?: boolean;
}

/** Wraps `handler` so that each request starts only after the previous one has settled. */
export function createSequentialRunner<Request, Reply>(
  handler: RequestHandler<Request, Reply>,
): RequestRunner<Request, Reply> {
  let previousReply: Promise<unknown> = Promise.resolve();
  return (request, options) => {
    const reply = previousReply.then(() => handler(request, options));
    previousReply = reply.catch(() => {});
    return reply;
  };
}

/** Runs the handler of `service` on the calling thread. Requests reject once `signal` aborts. */
export function createLocalRunner<Request, Reply>(
  service: WorkerService<Request, Reply>,
  signal: AbortSignal,
): RequestRunner<Request, Reply> {
  const handler = service.createHandler(signal);
  return createSequentialRunner((request, options) => {
    signal.throwIfAborted();
    return handler(request, options);
  });
}
