import { isDataFrame } from '../../data/data-frame.ts';
import { wrapAllocationError } from '../../runtime/address-space.ts';
import { isReproducible } from '../../runtime/settings.ts';
import type { WorkerService } from '../../runtime/worker-pool/service.ts';
import { runOnWorkerPool } from '../../runtime/worker-pool/worker-pool.ts';
import { yieldToEventLoop } from '../../utils/event-loop.ts';
import { validateFitArguments } from '../fit.ts';
import { needsCovariance } from '../fitting/fit-pipeline.ts';
import { createFitSchema, type FitOptions } from '../fitting/options.ts';
import { InputRows, type PreprocessorInput, rowIndicesValidator } from '../input/input-rows.ts';
import type { Step } from '../methods/registry.ts';
import type { Transform } from '../pipeline/transform.ts';
import { Preprocessor } from '../preprocessor.ts';
import { Moments } from '../statistics/moments.ts';
import { estimateStepCosts, getTotalFlops } from './fit-cost.ts';
import { type FitRequest, handleFitRequest, type TrainingData } from './fit-handler.ts';
import { convertTable, copyMatrix, estimateInputSize, type SliceOptions } from './input-conversion.ts';
import { type AsyncOptions, asyncOptionSchema, runWithProgress } from './progress-meter.ts';

export interface FitAsyncOptions extends FitOptions, AsyncOptions {}

const CALLER = 'fitAsync';

const service: WorkerService<FitRequest, Transform> = {
  loadSource: () => import('../../generated/fit-worker.ts'),
  createHandler: (signal) => async (request, options) => {
    await yieldToEventLoop();
    signal.throwIfAborted();
    return handleFitRequest(request, {
      onProgress(fraction: number): void {
        options?.onProgress?.(fraction);
        signal.throwIfAborted();
      },
    });
  },
};

/** Removes proxies, which cannot be sent to a worker. */
function toPlainData<Data>(data: Data): Data {
  return JSON.parse(JSON.stringify(data));
}

/** Returns a copy of `train` for a worker, and the buffer that moves with it. */
async function copyTrainingInput(
  train: PreprocessorInput,
  { columns, text = [], rows }: FitOptions,
  { signal, onProgress }: SliceOptions,
): Promise<{ train: TrainingData; transfer: ArrayBuffer[] }> {
  const inputOptions = { caller: CALLER, name: 'train', columnNames: columns, textNames: text, rows };
  const table = await convertTable(train, inputOptions, { signal, onProgress });
  const { source } = new InputRows(table, inputOptions);
  const numbers = await copyMatrix(isDataFrame(table) ? table.numbers : table, source, rows, { signal });
  const input = isDataFrame(table) ? { ...table, schema: toPlainData(table.schema), numbers } : numbers;
  return { train: { input }, transfer: [numbers.data.buffer as ArrayBuffer] };
}

/** Bit-identical to `fit`, but runs on a worker. Do not modify `train` until the promise settles. */
export async function fitAsync(
  train: PreprocessorInput | Moments,
  steps: Step | readonly Step[],
  options: FitAsyncOptions = {},
): Promise<Preprocessor> {
  const isMoments = train instanceof Moments;
  const schema = { ...createFitSchema(), ...asyncOptionSchema, ...(!isMoments && { rows: rowIndicesValidator }) };
  const parsedSteps = toPlainData(validateFitArguments<Omit<FitAsyncOptions, 'rows'>>(CALLER, steps, options, schema));
  const { signal: _signal, onProgress: _onProgress, rows, ...plainOptions } = options;
  // A worker does not inherit the global setting.
  const reproducible = options.reproducible ?? (isReproducible() || undefined);
  const fitOptions = { ...toPlainData(plainOptions), reproducible };

  const size = isMoments ? { rowCount: 0, width: train.cols, conversionFlops: 0 } : estimateInputSize(train);
  const stepCosts = estimateStepCosts(parsedSteps, rows?.length ?? size.rowCount, size.width);
  const totalFlops = size.conversionFlops + getTotalFlops(stepCosts);
  const conversionShare = size.conversionFlops / (totalFlops || 1);

  return runWithProgress(options, totalFlops, async (signal, recordWork) => {
    const onConversionProgress = (fraction: number): void => recordWork(conversionShare * fraction);
    const { train: trainingData, transfer } = isMoments
      ? { train: { moments: train.getAccumulated(CALLER, needsCovariance(parsedSteps)) }, transfer: [] }
      : await copyTrainingInput(train, options, { signal, onProgress: onConversionProgress });
    const request = {
      train: trainingData,
      steps: parsedSteps,
      options: { ...fitOptions, rows: rows && new Float64Array(rows) },
      stepCosts,
    };
    const onProgress = (fraction: number): void => recordWork(conversionShare + (1 - conversionShare) * fraction);
    let transform: Transform | undefined;
    await runOnWorkerPool({ ...service, reproducible }, { size: 1, signal }, async (sendRequest) => {
      transform = await sendRequest(request, { transfer, onProgress });
    });
    return Preprocessor.fromTransform(transform as Transform);
  }).catch((error) => Promise.reject(wrapAllocationError(error)));
}
