/**
 * Distributes independent requests over the process-wide workers. Needs neither shared memory nor cross-origin
 * isolation.
 */
import { yieldToEventLoop } from '../../utils/event-loop.ts';
import { getCompiledBuild } from '../wasm/modules.ts';
import { acquireWorker, hasOtherWaitingClients, type PoolClient, type PoolWorker, releaseWorker } from './scheduler.ts';
import {
  createLocalRunner,
  createSequentialRunner,
  type RequestOptions,
  type RequestRunner,
  type WorkerService,
} from './service.ts';

/** The minimum time for which a call keeps a worker while other calls are waiting. */
const TIME_SLICE_MS = 250;
/** A time slice also lasts at least this multiple of its first request, to amortize data transfer and cache warm-up. */
const TIME_SLICE_FIRST_REQUEST_FACTOR = 4;

/** A worker lease for one sequence of requests. It is released when idle, so that nested calls cannot deadlock. */
class WorkerLease {
  private readonly client: PoolClient;
  private worker?: PoolWorker;
  private isAcquired = false;
  private timeSliceEndMs?: number;
  private requestCount = 0;

  constructor(client: PoolClient) {
    this.client = client;
  }

  /** Acquires a worker unless one is already leased. Returns false if no worker can start, as under a strict CSP. */
  async acquire(signal: AbortSignal): Promise<boolean> {
    this.requestCount++;
    if (performance.now() > (this.timeSliceEndMs ?? Infinity) && hasOtherWaitingClients(this.client)) this.release();
    if (this.isAcquired) return true;
    this.worker = await acquireWorker(this.client, signal, this.worker);
    this.isAcquired = true;
    try {
      await this.worker.initialize(this.client);
    } catch {
      this.release();
    }
    return this.isAcquired;
  }

  async sendRequest(request: object, options?: RequestOptions): Promise<unknown> {
    const startMs = performance.now();
    try {
      return await this.worker?.sendRequest(request, options);
    } finally {
      this.timeSliceEndMs ??=
        startMs + Math.max(TIME_SLICE_MS, TIME_SLICE_FIRST_REQUEST_FACTOR * (performance.now() - startMs));
      this.releaseIfIdle();
    }
  }

  releaseIfIdle(): void {
    const { requestCount } = this;
    void yieldToEventLoop().then(() => requestCount === this.requestCount && this.release());
  }

  release(): void {
    if (this.worker && this.isAcquired) releaseWorker(this.worker);
    this.isAcquired = false;
    this.timeSliceEndMs = undefined;
  }
}

/**
 * Runs up to `size` concurrent calls of `drain` as workers become available; each sends requests until none remain. If
 * `size` is 0 or no worker can start, requests run on the calling thread. An error or an abort ends only this call.
 *
 * Workers are time-sliced between calls, so each request must be self-contained. A field identical (`Object.is`) to
 * that of the worker's previous request is not resent and reaches the handler as the same object, so handlers can cache
 * by identity.
 */
export async function runOnWorkerPool<Request extends object, Reply>(
  service: WorkerService<Request, Reply>,
  { size, signal: callerSignal }: { size: number; signal?: AbortSignal },
  drain: (run: RequestRunner<Request, Reply>) => Promise<void>,
): Promise<void> {
  const callController = new AbortController();
  const signal = AbortSignal.any([callController.signal, callerSignal ?? callController.signal]);
  const drainController = new AbortController();
  let startedLeaseCount = 0;

  async function drainOnWorker(client: PoolClient): Promise<void> {
    const lease = new WorkerLease(client);
    // Once one `drain` call has returned, no requests remain, so the other leases stop waiting for a worker.
    if (!(await lease.acquire(AbortSignal.any([signal, drainController.signal])).catch(() => false))) return;
    lease.releaseIfIdle();
    signal.throwIfAborted();
    startedLeaseCount++;
    let localRunner: RequestRunner<Request, Reply> | undefined;
    await drain(
      createSequentialRunner(async (request, options) => {
        if (!localRunner && (await lease.acquire(signal))) return lease.sendRequest(request, options) as Promise<Reply>;
        localRunner ??= createLocalRunner(service, signal);
        return localRunner(request, options);
      }),
    );
    lease.release();
    drainController.abort();
  }

  try {
    if (size > 0) {
      const client = {
        source: (await service.loadSource()).default,
        build: getCompiledBuild(service.reproducible),
        signal,
      };
      await Promise.all(Array.from({ length: size }, () => drainOnWorker(client)));
    }
    signal.throwIfAborted();
    if (startedLeaseCount === 0) await drain(createLocalRunner(service, signal));
    signal.throwIfAborted();
  } finally {
    callController.abort();
  }
}
