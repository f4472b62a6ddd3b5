import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { JobContext } from '../compute/job-context.ts';

export type Job<Result> = (jobContext: JobContext<Result>) => Promise<Result>;

export interface TaskHost extends ReactiveControllerHost {
  dispatchLabEvent(type: 'error', detail: { error: Error }): void;
}

/** Runs one asynchronous job at a time. Starting another job, or disconnecting the host, aborts the current one. */
export class BackgroundTask<Result> implements ReactiveController {
  /** The latest result. It is retained while the next job runs. */
  result?: Result;
  error?: Error;
  progress = 0;
  private dependencies?: readonly unknown[];
  private abortController?: AbortController;
  private previousJob: Promise<void> = Promise.resolve();
  private readonly host: TaskHost;
  private readonly onDone?: (result: Result) => void;

  constructor(host: TaskHost, onDone?: (result: Result) => void) {
    this.host = host;
    this.onDone = onDone;
    host.addController(this);
  }

  get isRunning(): boolean {
    return this.abortController !== undefined;
  }

  /** Returns whether the most recent job was started with `dependencies`, compared by identity. */
  hasDependencies(dependencies: readonly unknown[]): boolean {
    return (
      this.dependencies !== undefined && dependencies.every((dependency, i) => dependency === this.dependencies?.[i])
    );
  }

  /** Starts `job` unless the most recent job was started with the same `dependencies`. */
  startIfChanged(dependencies: readonly unknown[], job: Job<Result>): void {
    if (!this.hasDependencies(dependencies)) this.start(job, dependencies);
  }

  start(job: Job<Result>, dependencies?: readonly unknown[]): void {
    this.stop();
    this.abortController = new AbortController();
    this.dependencies = dependencies;
    this.error = undefined;
    this.progress = 0;
    const { signal } = this.abortController;
    // Waits for the previous job, so that dragging a slider cannot queue many requests in a worker.
    this.previousJob = this.previousJob.then(() => this.runJob(job, signal));
  }

  stop(): void {
    this.abortController?.abort();
    this.abortController = undefined;
    this.host.requestUpdate();
  }

  /** Aborts the job and resets `result`, `error` and `dependencies`. */
  clear(): void {
    if (!this.isRunning && this.result === undefined && !this.error && !this.dependencies) return;
    this.stop();
    this.result = this.error = this.dependencies = undefined;
  }

  /** Aborts a running job and resets `dependencies`, so that `startIfChanged` restarts it. */
  suspend(): void {
    if (!this.isRunning) return;
    this.stop();
    this.dependencies = undefined;
  }

  hostDisconnected(): void {
    this.suspend();
  }

  private async runJob(job: Job<Result>, signal: AbortSignal): Promise<void> {
    const reportProgress = (progress: number, partial = this.result): void => {
      if (signal.aborted) return;
      this.progress = progress;
      this.result = partial;
      this.host.requestUpdate();
    };
    try {
      signal.throwIfAborted();
      const result = await job({ signal, reportProgress });
      signal.throwIfAborted();
      this.result = result;
      this.stop();
      this.onDone?.(result);
    } catch (error) {
      if (signal.aborted) return;
      this.stop();
      this.result = undefined;
      this.error = error as Error;
      this.host.dispatchLabEvent('error', { error: this.error });
    }
  }
}
