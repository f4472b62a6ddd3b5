/** The parent side of the worker RPC protocol. serve.ts is the worker side. */
import { SpheringError } from '../../utils/sphering-error.ts';
import { createError } from '../errors.ts';
import { startThread, type Thread } from '../thread.ts';
import type { CompiledBuild } from '../wasm/modules.ts';
import type { RequestOptions } from './service.ts';

export type WorkerMessage =
  /** Resets the worker: creates a new handler that uses `build` and `threadCount` threads. */
  | { build: CompiledBuild; threadCount: number }
  /**
   * `cachedFields` lists the fields that are omitted from `request` because they equal those of the previous request.
   */
  | { request: unknown; cachedFields?: string[] };

/** Structured cloning drops an error's custom properties, so errors are sent as plain objects. */
export type WorkerResponse =
  { reply: unknown } | { progress: number } | Pick<SpheringError, 'code' | 'message' | 'problem'>;

/** An RPC connection to one worker. It keeps a Node process alive only while a request is pending. */
export class WorkerConnection {
  private readonly thread?: Thread;
  private readonly pendingRequests: (PromiseWithResolvers<unknown> & Pick<RequestOptions, 'onProgress'>)[] = [];
  private closeState?: { reason: unknown };

  constructor(source: string) {
    const onExit = (cause: unknown): void =>
      this.close(createError('workerStopped', { detail: (cause as Error).message }, cause));
    try {
      this.thread = startThread(source, (response: WorkerResponse) => this.handleResponse(response), onExit);
    } catch (cause) {
      onExit(cause);
    }
  }

  get isClosed(): boolean {
    return this.closeState !== undefined;
  }

  async sendRequest(message: WorkerMessage, { transfer = [], onProgress }: RequestOptions = {}): Promise<unknown> {
    if (this.closeState) throw this.closeState.reason;
    this.thread?.postMessage(message, transfer);
    this.thread?.ref?.();
    const response = Promise.withResolvers();
    this.pendingRequests.push({ ...response, onProgress });
    return response.promise;
  }

  /** Terminates the worker. Pending and later requests reject with `reason`. */
  close(reason?: unknown): void {
    this.closeState ??= { reason };
    this.thread?.terminate();
    for (const { reject } of this.pendingRequests.splice(0)) reject(this.closeState.reason);
  }

  private handleResponse(response: WorkerResponse): void {
    if ('progress' in response) {
      this.pendingRequests[0]?.onProgress?.(response.progress);
      return;
    }
    const pendingRequest = this.pendingRequests.shift();
    if (this.pendingRequests.length === 0) this.thread?.unref?.();
    if ('reply' in response) pendingRequest?.resolve(response.reply);
    else pendingRequest?.reject(new SpheringError(response.code, response.message, { problem: response.problem }));
  }
}
