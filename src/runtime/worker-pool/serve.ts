/** The worker side of the worker RPC protocol. connection.ts is the parent side. */
import { SpheringError } from '../../utils/sphering-error.ts';
import { wrapAllocationError } from '../address-space.ts';
import { createError } from '../errors.ts';
import { getParentPort } from '../node.ts';
import { configure } from '../settings.ts';
import { setCompiledBuild } from '../wasm/modules.ts';
import type { WorkerMessage, WorkerResponse } from './connection.ts';
import { createSequentialRunner, type RequestHandler } from './service.ts';

function serializeError(error: unknown): WorkerResponse {
  const { code, message, problem } =
    error instanceof SpheringError ? error : createError('workerThrew', { detail: String(error) });
  return { code, message, problem };
}

/**
 * Call once in a worker entry point. `createHandler` is called again for each new client of the worker.
 * `getTransferables` returns the buffers of a reply that are moved instead of copied.
 */
export function serveRequests<Request, Reply>(
  createHandler: () => RequestHandler<Request, Reply>,
  getTransferables?: (reply: Reply) => ArrayBuffer[],
): void {
  const port = getParentPort();
  let handler: RequestHandler<Request, Reply>;
  let previousRequest: Record<string, unknown>;

  function handleMessage(message: WorkerMessage): unknown {
    if ('build' in message) {
      setCompiledBuild(message.build);
      configure({ threads: message.threadCount });
      handler = createHandler();
      previousRequest = {};
      return;
    }
    const { request, cachedFields } = message as { request: typeof previousRequest; cachedFields?: string[] };
    if (cachedFields) {
      for (const field of cachedFields) request[field] = previousRequest[field];
      previousRequest = request;
    }
    return handler(request as Request, {
      onProgress: (progress) => port.postMessage({ progress } satisfies WorkerResponse),
    });
  }

  port.onmessage = createSequentialRunner(async ({ data }: MessageEvent<WorkerMessage>): Promise<void> => {
    try {
      const reply = await handleMessage(data);
      port.postMessage({ reply } satisfies WorkerResponse, getTransferables?.(reply as Reply) ?? []);
    } catch (error) {
      port.postMessage(serializeError(wrapAllocationError(error)));
    }
  });
  port.onmessageerror = (): never => {
    throw new Error('a message could not be deserialized');
  };
}
