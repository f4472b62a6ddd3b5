/** The training loop of a search: weight averaging and cross-fitted early stopping, on input in chunks. */
import { Mlp } from '../../nn/mlp.ts';
import type { Loss, MlpOptions, TrainOptions } from '../../nn/options.ts';
import { argmaxRows } from '../../utils/argmax.ts';
import { concatArrays } from '../../utils/index-arrays.ts';
import { type DataLoader, getTargets } from './data-loader.ts';
import { EarlyStopping } from './early-stopping.ts';
import type { PreparedInput } from './prepare-input.ts';
import type { FitResult, TrainFunction, ValidationPredictions } from './types.ts';

/** In standard deviations of the targets. The variance of R² holds an output's fourth power, which must stay finite. */
export const MAX_ABS_OUTPUT = 1e60;
/** Weights are averaged over about this trailing fraction of the steps, which acts like learning-rate decay. */
const AVERAGING_FRACTION = 1 / 6;
/** The average is updated every max(minSteps, fraction × completed steps) steps. Validation intervals grow faster. */
const AVERAGING_INTERVAL = { minSteps: 8, fraction: 0.02 };
const VALIDATION_INTERVAL_GROWTH = 1.2;

export interface TrainingOutcome extends Pick<FitResult, 'bestStep' | 'stillImproving' | 'validationPredictions'> {
  network: Mlp<Loss>;
}

function predictValidationRows(network: Mlp<Loss>, loader: DataLoader, classSizes?: Int32Array): ValidationPredictions {
  const chunks = Array.from({ length: loader.chunkCount }, (_, k) => {
    const { x, y } = loader.getChunk(k);
    if (!classSizes) {
      const outputs = network
        .forward(x)
        .data.map((value) => Math.max(-MAX_ABS_OUTPUT, Math.min(MAX_ABS_OUTPUT, value)));
      return { yPred: outputs, outputs };
    }
    const probabilities = network.probabilities(x);
    return {
      yPred: new Float64Array(argmaxRows(probabilities, classSizes)),
      outputs: y.data.map((label, i) => probabilities.data[i * probabilities.cols + label]),
    };
  });
  return {
    yPred: concatArrays(chunks.map((chunk) => chunk.yPred)),
    outputs: concatArrays(chunks.map((chunk) => chunk.outputs)),
  };
}

/**
 * Trains `network`, and returns the average of its recent weights. `validationTargets` holds the targets of
 * `input.validation`, whose two halves must be independent. Without them, training takes all `steps`.
 */
export async function trainWithAveraging(
  network: Mlp<Loss>,
  { train, validation, classSizes }: PreparedInput,
  options: { network: MlpOptions & { seed: number }; training: TrainOptions; validationTargets?: Float64Array },
  trainNetwork: TrainFunction,
): Promise<TrainingOutcome> {
  const { training, validationTargets } = options;
  const { steps = 0, batchSize = train.rowIndices.length } = training;
  const averagedNetwork = new Mlp<Loss>({ ...options.network, init: 0, seed: undefined });
  const earlyStopping = validationTargets && new EarlyStopping(validationTargets, classSizes?.length ?? 0);
  const stepsPerChunk =
    train.chunkCount > 1 ? Math.ceil(train.rowIndices.length / train.chunkCount / batchSize) : steps;
  let [completedSteps, nextValidationStep, hasStopped] = [0, 0, false];
  while (completedSteps < steps && !hasStopped) {
    const stepCount = Math.min(
      Math.max(AVERAGING_INTERVAL.minSteps, Math.ceil(AVERAGING_INTERVAL.fraction * completedSteps)),
      steps - completedSteps,
      stepsPerChunk - (completedSteps % stepsPerChunk),
    );
    const chunk = train.getChunk(
      (options.network.seed % train.chunkCount) + Math.floor(completedSteps / stepsPerChunk),
    );
    await trainNetwork(network, chunk.x, getTargets(chunk), { ...training, steps: stepCount });
    completedSteps += stepCount;
    const weight = Math.min(1, stepCount / (AVERAGING_FRACTION * completedSteps));
    const [currentParameters, meanParameters] = [network.parameters, averagedNetwork.parameters];
    for (let i = 0; i < meanParameters.length; i++)
      meanParameters[i] += weight * (currentParameters[i] - meanParameters[i]);
    if (!validation || !earlyStopping || completedSteps < Math.min(nextValidationStep, steps)) continue;
    nextValidationStep = VALIDATION_INTERVAL_GROWTH * completedSteps;
    hasStopped = earlyStopping.recordValidation(
      completedSteps,
      predictValidationRows(averagedNetwork, validation, classSizes),
    );
  }
  return {
    network: averagedNetwork,
    bestStep: earlyStopping?.bestStep,
    stillImproving: !hasStopped && earlyStopping?.hasImprovedSince(steps / VALIDATION_INTERVAL_GROWTH),
    validationPredictions: earlyStopping?.predictions,
  };
}
