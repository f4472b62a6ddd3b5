import { getThreadLimit } from '../settings.ts';
import { getCompiledBuild } from '../wasm/modules.ts';
import { WorkerConnection } from './connection.ts';
import { createLocalRunner, type RequestRunner, type WorkerService } from './service.ts';

/**
 * Starts a worker outside the pool, for a handler that keeps state between requests. Falls back to the calling thread
 * if no worker can start. Aborting `signal` terminates the worker.
 */
export async function startDedicatedWorker<Request, Reply>(
  service: WorkerService<Request, Reply>,
  signal: AbortSignal,
): Promise<RequestRunner<Request, Reply>> {
  const { default: source } = await service.loadSource();
  signal.throwIfAborted();
  const build = getCompiledBuild(service.reproducible);
  const connection = new WorkerConnection(source);
  signal.addEventListener('abort', () => connection.close(signal.reason));
  try {
    await connection.sendRequest({ build, threadCount: getThreadLimit() });
    return (request) => connection.sendRequest({ request }) as Promise<Reply>;
  } catch {
    signal.throwIfAborted();
    return createLocalRunner(service, signal);
  }
}
