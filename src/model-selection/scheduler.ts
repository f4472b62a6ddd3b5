/** Schedules training jobs on workers so as to minimize repeated preprocessor fits. */

import { getThreadLimit } from '../runtime/settings.ts';
import type { WorkerService } from '../runtime/worker-pool/service.ts';
import { runOnWorkerPool } from '../runtime/worker-pool/worker-pool.ts';
import { yieldToEventLoop } from '../utils/event-loop.ts';
import { createFitHandler, type FitRequest } from './fit/fit-and-score.ts';
import type { FitResult } from './fit/types.ts';

export interface FitJob {
  request: FitRequest;
  onComplete(result: FitResult): void;
}

/** `bytesPerWorker` is the size of the preprocessed input that each worker holds. */
interface Workload {
  runCount: number;
  flopsPerRun: number;
  bytesPerWorker: number;
}

/** The worker count is reduced, to a minimum of 2, to keep the workers' preprocessed inputs below this total. */
const MAX_TOTAL_INPUT_BYTES = 2 ** 30;
/** The approximate cost of starting a worker. */
const WORKER_STARTUP_FLOPS = 5e8;

/** Returns 0 if the total work costs less than starting a worker. */
function chooseWorkerCount({ runCount, flopsPerRun, bytesPerWorker }: Workload): number {
  if (runCount * flopsPerRun < WORKER_STARTUP_FLOPS) return 0;
  return Math.min(getThreadLimit(), runCount, Math.max(2, Math.floor(MAX_TOTAL_INPUT_BYTES / bytesPerWorker)));
}

const service: WorkerService<FitRequest, FitResult> = {
  loadSource: () => import('../generated/experiment-worker.ts'),
  // On the calling thread, yield to the event loop before each fit and each training call.
  createHandler(signal) {
    const handleRequest = createFitHandler((network, x, y, options) =>
      yieldToEventLoop().then(() => network.trainAsync(x, y, { ...options, signal })),
    );
    return (request) => yieldToEventLoop().then(() => handleRequest(request));
  },
};

/** The jobs of one group share a preprocessed input. `jobGroups` must yield at least one group, and no empty group. */
export async function runJobs(
  jobGroups: Iterator<FitJob[], void> | AsyncIterator<FitJob[], void>,
  options: { estimateWorkload: (firstRequest: FitRequest) => Workload; reproducible?: boolean; signal?: AbortSignal },
): Promise<void> {
  const { estimateWorkload, reproducible, signal } = options;
  // Reading the first group validates the data before any worker starts.
  const pendingGroups = [(await jobGroups.next()).value as FitJob[]];
  const workerCount = chooseWorkerCount(estimateWorkload(pendingGroups[0][0].request));
  const activeGroups = new Set<FitJob[]>();

  /** A worker joins another worker's group, and repeats its fit, only if it would otherwise be idle. */
  const getNextGroup = async (): Promise<FitJob[] | undefined> =>
    pendingGroups.pop() ?? (await jobGroups.next()).value ?? [...activeGroups].sort((a, b) => b.length - a.length)[0];

  await runOnWorkerPool({ ...service, reproducible }, { size: workerCount, signal }, async (sendRequest) => {
    for (let group = await getNextGroup(); group; group = await getNextGroup()) {
      activeGroups.add(group);
      for (let job = group.shift(); job; job = group.shift()) {
        if (group.length === 0) activeGroups.delete(group);
        job.onComplete(await sendRequest(job.request));
      }
      activeGroups.delete(group);
    }
  });
}
