import type { MatrixLike } from '../../linalg/matrix.ts';
import { compute } from '../../runtime/compute.ts';
import type { SpheringError } from '../../utils/sphering-error.ts';
import type { Coroutine } from '../coroutine.ts';
import { createError } from '../errors.ts';
import { ExampleSource } from '../example-source.ts';
import type { Network } from '../network.ts';
import { countTrainingSteps, type Targets, type TrainOptions, type TrainResult } from '../options.ts';
import { StepRunner } from './step-runner.ts';
import { ValidationMonitor } from './validation-monitor.ts';

/** The size of a step chunk under `onProgress` or `trainAsync`: about 10 ms. */
const STEP_CHUNK_FLOPS = 1e8;
/** The fixed cost of a step, as an equivalent number of rows. */
const STEP_OVERHEAD_ROWS = 8;
const MIN_PROGRESS_REPORT_COUNT = 10;

/** Validates every entry of `examples`, including rows that this call does not sample. */
function* validateEntries({ chunkRowCount, reproducible }: Network, examples: ExampleSource): Coroutine<void> {
  for (let startRow = 0; startRow < examples.rowCount; startRow += chunkRowCount) {
    if (startRow > 0) yield;
    compute({ flops: 0, reproducible }, (workspace) =>
      examples.loadRows(workspace, startRow, Math.min(chunkRowCount, examples.rowCount - startRow)),
    );
  }
}

/** Writes `newLosses` at offset `lossCount`. Grows the buffer on demand, since training may stop long before `steps`. */
function appendLosses(losses: Float64Array, lossCount: number, newLosses: Float64Array): Float64Array {
  let buffer = losses;
  if (lossCount + newLosses.length > losses.length) {
    buffer = new Float64Array(2 * lossCount + newLosses.length);
    buffer.set(losses);
  }
  buffer.set(newLosses, lossCount);
  return buffer;
}

/** Implements `train` and `trainAsync`. `options` must already be validated. */
export function* trainNetwork(
  network: Network,
  x: MatrixLike,
  y: Targets,
  options: TrainOptions,
  caller: 'train' | 'trainAsync',
): Coroutine<TrainResult> {
  const { onProgress } = options;
  const examples = new ExampleSource(network, x, y, caller, { sampleWeights: options.sampleWeights });
  const steps = countTrainingSteps(options, examples.rowCount);
  const stepRunner = new StepRunner(network, examples, options);
  const { batchSize } = stepRunner;
  const monitor = ValidationMonitor.fromOptions(network, options, caller, Math.ceil(examples.rowCount / batchSize));
  // Scan each array once, so that short calls on large data stay cheap. Sampled rows are revalidated on load.
  if (!network.validatedInputs.has(x) || !network.validatedInputs.has(y)) {
    yield* validateEntries(network, examples);
    network.validatedInputs.add(x).add(y);
  }
  if (monitor) yield* validateEntries(network, monitor.examples);

  const responsiveStepCount = Math.ceil(STEP_CHUNK_FLOPS / network.flopsPerRow / (batchSize + STEP_OVERHEAD_ROWS));
  const maxChunkStepCount = Math.min(
    stepRunner.maxStepCount,
    onProgress || caller === 'trainAsync' ? responsiveStepCount : steps,
    onProgress ? Math.ceil(steps / MIN_PROGRESS_REPORT_COUNT) : steps,
  );
  // A failed chunk leaves the network unmodified, so a single-chunk call needs no checkpoint.
  const restoreCheckpoint = steps > maxChunkStepCount || monitor ? network.createCheckpoint() : undefined;

  let losses: Float64Array = new Float64Array(0);
  let step = 0;
  while (step < steps && !monitor?.shouldStop) {
    if (step > 0) yield;
    const nextValidationStep = monitor ? Math.min(steps, step - (step % monitor.interval) + monitor.interval) : steps;
    const stepCount = Math.min(maxChunkStepCount, nextValidationStep - step);
    try {
      const chunkLosses = yield* stepRunner.runSteps(stepCount);
      losses = appendLosses(losses, step, chunkLosses);
      step += chunkLosses.length;
      if (chunkLosses.length < stepCount)
        throw createError('trainingDiverged', { step: step + 1, inValidation: false });
      if (monitor && step === nextValidationStep) yield* monitor.recordValidationLoss(step);
    } catch (error) {
      restoreCheckpoint?.();
      if ((error as SpheringError).code === 'DIVERGED')
        Object.assign(error as object, { losses: losses.slice(0, step) });
      throw error;
    }
    onProgress?.({ step, steps, losses: losses.subarray(0, step), validationLoss: monitor?.history.losses.at(-1) });
  }
  monitor?.restoreBestCheckpoint?.();
  return { losses: losses.slice(0, step), ...(monitor && { validation: monitor.history }) };
}
