/** Worker side of the job protocol. connect.ts is the client side. */
import type { RequestHandler } from '../../runtime/worker-pool/service.ts';
import type { JobContext } from './job-context.ts';

export type JobRegistry = Record<string, (argument: never, jobContext: JobContext<unknown>) => unknown>;

/** Starts a job, or requests its next update. Each request receives one `JobUpdate`; the last one contains `result`. */
export type JobRequest = { name: string; argument: unknown } | 'next';
export type JobUpdate = { progress: number; partial?: unknown } | { result: unknown };

export function createJobHandler(
  jobs: JobRegistry,
  signal = new AbortController().signal,
): RequestHandler<JobRequest, JobUpdate> {
  let updateReader: ReadableStreamDefaultReader<JobUpdate>;
  return async (request) => {
    if (request !== 'next') {
      updateReader = new ReadableStream<JobUpdate>({
        async start(controller): Promise<void> {
          const reportProgress = (progress: number, partial: unknown): void =>
            controller.enqueue({ progress, partial });
          controller.enqueue({
            result: await jobs[request.name](request.argument as never, { signal, reportProgress }),
          });
        },
      }).getReader();
    }
    return (await updateReader.read()).value as JobUpdate;
  };
}
