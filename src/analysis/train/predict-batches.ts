/** Predicts a stream of batches. Workers run the model on a long stream, while the calling thread parses and formats. */
import type { DataFrame } from '../../data/data-frame.ts';
import type { Ensemble } from '../../ensemble/index.ts';
import { CompiledEnsemble } from '../../ensemble/inference.ts';
import { serializeEnsemble } from '../../ensemble/serialization.ts';
import { getThreadLimit } from '../../runtime/settings.ts';
import type { WorkerService } from '../../runtime/worker-pool/service.ts';
import { runOnWorkerPool } from '../../runtime/worker-pool/worker-pool.ts';
import {
  type BatchPredictions,
  type BatchPredictor,
  createBatchPredictor,
  type PredictionOptions,
  type PredictionRequest,
} from './prediction-handler.ts';

/** Workers start once the stream has cost this much, which is about what their startup costs. */
const MIN_WORKER_FLOPS = 1e9;
/** The calling thread cannot supply more workers than this, and each holds a batch in memory. */
const MAX_WORKER_COUNT = 6;

interface Job extends PromiseWithResolvers<BatchPredictions> {
  frame: DataFrame;
}

interface PredictionPool {
  submitFrame(frame: DataFrame): Promise<BatchPredictions>;
  close(): void;
}

/** `predictLocally` is used if no worker can start. */
function startPool(
  ensemble: Ensemble,
  options: PredictionOptions,
  predictLocally: BatchPredictor,
  size: number,
): PredictionPool {
  const model = serializeEnsemble(ensemble, null);
  const service: WorkerService<PredictionRequest, BatchPredictions> = {
    loadSource: () => import('../../generated/prediction-worker.ts'),
    createHandler: () => (request) => predictLocally(request.frame),
    reproducible: ensemble.members[0].preprocessor.getTransform().reproducible,
  };
  let jobQueue: ReadableStreamDefaultController<Job> | undefined;
  const jobReader = new ReadableStream<Job>({
    start(controller): void {
      jobQueue = controller;
    },
  }).getReader();
  const drainJobs = async (predict: (frame: DataFrame) => Promise<BatchPredictions>): Promise<void> => {
    for (let job = (await jobReader.read()).value; job; job = (await jobReader.read()).value)
      await predict(job.frame).then(job.resolve, job.reject);
  };
  runOnWorkerPool(service, { size }, (sendRequest) =>
    drainJobs((frame) => sendRequest({ model, options, frame })),
  ).catch((error) => drainJobs(() => Promise.reject(error)));
  return {
    submitFrame(frame): Promise<BatchPredictions> {
      const job = { frame, ...Promise.withResolvers<BatchPredictions>() };
      // The consumer receives the first error, and never awaits the jobs after it.
      job.promise.catch(() => {});
      jobQueue?.enqueue(job);
      return job.promise;
    },
    close: () => void jobReader.cancel(),
  };
}

/** Yields each of `batches` with its predictions, in order. It reads ahead, so a batch must not reuse earlier buffers. */
export async function* predictBatches<Batch extends { frame: DataFrame }>(
  ensemble: Ensemble,
  batches: AsyncIterable<Batch>,
  options: PredictionOptions,
): AsyncGenerator<[Batch, BatchPredictions]> {
  const predictLocally = createBatchPredictor(ensemble, options);
  const { flopsPerRow } = new CompiledEnsemble(ensemble);
  const workerCount = Math.min(MAX_WORKER_COUNT, getThreadLimit());
  const pendingResults: [Batch, Promise<BatchPredictions>][] = [];
  let pool: PredictionPool | undefined;
  let totalFlops = 0;
  try {
    for await (const batch of batches) {
      if (workerCount > 1 && totalFlops >= MIN_WORKER_FLOPS)
        pool ??= startPool(ensemble, options, predictLocally, workerCount);
      totalFlops += batch.frame.rowCount * flopsPerRow;
      pendingResults.push([batch, pool?.submitFrame(batch.frame) ?? Promise.resolve(predictLocally(batch.frame))]);
      // A spare batch keeps the workers busy while the oldest one is formatted.
      const readyResults = pendingResults.splice(0, pendingResults.length - (pool ? workerCount + 1 : 0));
      for (const [readyBatch, predictions] of readyResults) yield [readyBatch, await predictions];
    }
    for (const [batch, predictions] of pendingResults) yield [batch, await predictions];
  } finally {
    pool?.close();
  }
}
