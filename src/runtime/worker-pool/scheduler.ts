/** The process-wide set of workers, and the queue of clients waiting to acquire one. */

import { getMaxThreadCount } from '../address-space.ts';
import { IDLE_TIMEOUT_MS, scheduleBackgroundTimer, type Timer } from '../timer.ts';
import type { CompiledBuild } from '../wasm/modules.ts';
import { WorkerConnection } from './connection.ts';
import type { RequestOptions } from './service.ts';

/** One call of `runOnWorkerPool`. */
export interface PoolClient {
  source: string;
  build: CompiledBuild;
  /** Aborts when the call completes, fails or is cancelled. */
  signal: AbortSignal;
}

/**
 * Requests cannot be preempted. If every worker has been on one request this long, another client may start 1 extra
 * worker.
 */
const STALL_TIMEOUT_MS = 1000;

export class PoolWorker {
  client: PoolClient;
  /** The time of the latest acquisition or request. */
  busySinceMs = 0;
  idleTimer?: Timer;
  readonly connection: WorkerConnection;
  /** The previous request, whose fields the worker has cached. Undefined until `initialize` is called. */
  private previousRequest?: Record<string, unknown>;

  constructor(client: PoolClient) {
    this.client = client;
    this.connection = new WorkerConnection(client.source);
  }

  /** Initializes the worker for `client`. Rejects if the worker cannot start. */
  async initialize(client: PoolClient): Promise<void> {
    if (client === this.client && this.previousRequest) return;
    this.client = client;
    this.previousRequest = {};
    // Each pool worker is single-threaded, because the other workers use the remaining cores.
    await this.connection.sendRequest({ build: client.build, threadCount: 1 });
  }

  /**
   * Sends the fields that differ from the previous request. Terminates the worker if the client aborts before the
   * reply.
   */
  async sendRequest(fullRequest: object, options?: RequestOptions): Promise<unknown> {
    const { signal } = this.client;
    signal.throwIfAborted();
    const request: Record<string, unknown> = { ...fullRequest };
    const cachedFields = Object.keys(request).filter((field) =>
      Object.is(request[field], this.previousRequest?.[field]),
    );
    this.previousRequest = { ...request };
    for (const field of cachedFields) delete request[field];

    const closeConnection = (): void => this.connection.close(signal.reason);
    signal.addEventListener('abort', closeConnection);
    this.busySinceMs = performance.now();
    try {
      return await this.connection.sendRequest({ request, cachedFields }, options);
    } finally {
      signal.removeEventListener('abort', closeConnection);
    }
  }
}

interface Waiter {
  client: PoolClient;
  preferredWorker?: PoolWorker;
  resolve(worker: PoolWorker): void;
}

const idleWorkers = new Set<PoolWorker>();
const busyWorkers = new Set<PoolWorker>();
const waitQueue = new Set<Waiter>();
let retryTimer: Timer | undefined;

/** Resolves to the next available worker: `preferredWorker`, if it is idle. Rejects if `signal` aborts first. */
export function acquireWorker(
  client: PoolClient,
  signal: AbortSignal,
  preferredWorker?: PoolWorker,
): Promise<PoolWorker> {
  signal.throwIfAborted();
  const { promise, resolve, reject } = Promise.withResolvers<PoolWorker>();
  const waiter = { client, preferredWorker, resolve };
  const cancelWait = (): unknown => waitQueue.delete(waiter) && reject(signal.reason);
  signal.addEventListener('abort', cancelWait);
  waitQueue.add(waiter);
  assignWorkers();
  return promise.finally(() => signal.removeEventListener('abort', cancelWait));
}

export function releaseWorker(worker: PoolWorker): void {
  busyWorkers.delete(worker);
  idleWorkers.add(worker);
  worker.idleTimer = scheduleBackgroundTimer(IDLE_TIMEOUT_MS, () => {
    idleWorkers.delete(worker);
    worker.connection.close();
  });
  assignWorkers();
}

export function hasOtherWaitingClients(client: PoolClient): boolean {
  return waitQueue.values().some((waiter) => waiter.client !== client);
}

function hasCapacity({ client }: Waiter): boolean {
  const maxWorkerCount = getMaxThreadCount();
  if (busyWorkers.size !== maxWorkerCount) return busyWorkers.size < maxWorkerCount;
  const stallCutoffMs = performance.now() - STALL_TIMEOUT_MS;
  return busyWorkers.values().every((worker) => worker.client !== client && worker.busySinceMs < stallCutoffMs);
}

function assignWorkers(): void {
  for (const waiter of waitQueue) {
    if (!hasCapacity(waiter)) continue;
    const { client, preferredWorker, resolve } = waiter;
    const compatibleWorkers = [...idleWorkers].filter(
      (worker) => !worker.connection.isClosed && worker.client.source === client.source,
    );
    const worker =
      compatibleWorkers.find((candidate) => candidate === preferredWorker) ??
      compatibleWorkers.at(-1) ??
      new PoolWorker(client);
    clearTimeout(worker.idleTimer);
    worker.busySinceMs = performance.now();
    idleWorkers.delete(worker);
    busyWorkers.add(worker);
    waitQueue.delete(waiter);
    resolve(worker);
  }
  clearTimeout(retryTimer);
  if (waitQueue.size > 0) retryTimer = scheduleBackgroundTimer(STALL_TIMEOUT_MS, assignWorkers);
}
