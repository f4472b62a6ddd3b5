/** Runs the fit of `fitAsync`, on a worker or on the calling thread. */
import { observeProgress } from '../../runtime/progress.ts';
import type { RequestOptions } from '../../runtime/worker-pool/service.ts';
import { fitTransformOnMoments, fitTransformOnRows } from '../fit.ts';
import type { FitOptions } from '../fitting/options.ts';
import type { PreprocessorInput } from '../input/input-rows.ts';
import type { FullStep } from '../methods/registry.ts';
import type { Transform } from '../pipeline/transform.ts';
import type { AccumulatedMoments } from '../statistics/accumulator.ts';
import { createFitObserver, type StepCost } from './fit-cost.ts';

export type TrainingData = { input: PreprocessorInput } | { moments: AccumulatedMoments };

export interface FitRequest {
  train: TrainingData;
  steps: FullStep[];
  options: FitOptions;
  stepCosts: StepCost[];
}

export function handleFitRequest(
  { train, steps, options, stepCosts }: FitRequest,
  { onProgress = () => {} }: RequestOptions = {},
): Transform {
  return observeProgress(createFitObserver(stepCosts, onProgress), () =>
    'input' in train
      ? fitTransformOnRows('fitAsync', train.input, steps, options)
      : fitTransformOnMoments('fitAsync', train.moments, steps, options),
  );
}
