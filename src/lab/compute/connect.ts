/** The client of handler.ts. Page code imports individual library modules, so that bundlers omit those that only workers use. */
import { startDedicatedWorker } from '../../runtime/worker-pool/dedicated-worker.ts';
import type { RequestHandler } from '../../runtime/worker-pool/service.ts';
import type * as tableJobs from '../sections/data/jobs.ts';
import { createJobHandler, type JobRegistry, type JobRequest, type JobUpdate } from './handler.ts';
import type { JobContext } from './job-context.ts';
import type { LabJobs } from './jobs.ts';

/** Runs one job. Calls must not overlap. */
export type JobRunner<Jobs extends JobRegistry = LabJobs> = <Name extends keyof Jobs & string>(
  name: Name,
  argument: Parameters<Jobs[Name]>[0],
  onProgress?: JobContext<Awaited<ReturnType<Jobs[Name]>>>['reportProgress'],
) => Promise<Awaited<ReturnType<Jobs[Name]>>>;

/** `loadJobs` is the fallback where workers are forbidden. It is a dynamic import, so other pages do not load that copy. */
function createJobRunner<Jobs extends JobRegistry>(
  loadSource: () => Promise<{ default: string }>,
  loadJobs: () => Promise<Jobs>,
  signal: AbortSignal,
  reproducible = true,
): JobRunner<Jobs> {
  function createHandler(signal: AbortSignal): RequestHandler<JobRequest, JobUpdate> {
    const handler = loadJobs().then((jobs) => createJobHandler(jobs, signal));
    return async (request) => (await handler)(request);
  }
  const runner = startDedicatedWorker({ loadSource, createHandler, reproducible }, signal);
  return async (name, argument, onProgress) => {
    const sendRequest = await runner;
    let update = await sendRequest({ name, argument });
    for (; !('result' in update); update = await sendRequest('next'))
      onProgress?.(update.progress, update.partial as never);
    return update.result as never;
  };
}

/** Starts the worker of the lesson's sections. It runs until `signal` aborts. */
export function startLabWorker(signal: AbortSignal, reproducible?: boolean): JobRunner {
  return createJobRunner(
    () => import('../../generated/lab-worker.ts'),
    async () => (await import('./jobs.ts')).createJobs(),
    signal,
    reproducible,
  );
}

/** Starts the worker for a user's table. Under a bundler, the file readers and the search load on this call. */
export function startTableWorker(signal: AbortSignal): JobRunner<typeof tableJobs> {
  return createJobRunner(
    () => import('../../generated/table-worker.ts'),
    () => import('../sections/data/jobs.ts'),
    signal,
  );
}
