/** One run of `runExperiment`, `compare` or `train`, on a worker or on the calling thread. */
import { gatherMatrix } from '../../data/data-frame.ts';
import type { Matrix } from '../../linalg/matrix.ts';
import { Mlp } from '../../nn/mlp.ts';
import type { Loss } from '../../nn/options.ts';
import { diagnose } from '../../preprocessing/index.ts';
import type { RequestHandler } from '../../runtime/worker-pool/service.ts';
import { argmaxRows } from '../../utils/argmax.ts';
import { concatArrays } from '../../utils/index-arrays.ts';
import { SpheringError } from '../../utils/sphering-error.ts';
import { MAX_ABS_OUTPUT, type TrainingOutcome, trainWithAveraging } from './averaged-training.ts';
import { getTargets } from './data-loader.ts';
import { type PreparedInput, prepareInput } from './prepare-input.ts';
import type { Candidate, Conditioning, Dataset, FitResult, Split, TrainFunction } from './types.ts';

export interface FitRequest {
  dataset: Dataset;
  split: Split;
  candidate: Candidate;
  /** Seeds the initial weights and the order of the batches. */
  seed: number;
}

/** Returns undefined if `diagnose` rejects the size or range of `x`, on which a network can still be trained. */
function computeConditioning(x: Matrix, reproducible?: boolean): Conditioning | undefined {
  try {
    const { conditionNumber, effectiveConditionNumber } = diagnose(x, { reproducible });
    return { conditionNumber, effectiveConditionNumber };
  } catch (error) {
    if (!(error instanceof SpheringError) || error.code === 'ENGINE_FAILED') throw error;
  }
}

/** Returns undefined if the outputs have diverged. */
function predictTargets(
  network: Mlp<Loss>,
  x: Matrix,
  { classSizes, targetScaler }: PreparedInput,
  { metric }: Dataset,
): Float64Array | undefined {
  if (metric === 'accuracy') return new Float64Array(network.predict(x) as Int32Array);
  if (classSizes) return new Float64Array(argmaxRows(network.probabilities(x), classSizes));
  const outputs = network.forward(x);
  if (outputs.data.some((output) => Math.abs(output) > MAX_ABS_OUTPUT)) return undefined;
  return (targetScaler?.inverseTransform(outputs) ?? outputs).data;
}

/** Trains `candidate` on the training rows of `split`, and predicts its other rows. `input` is their prepared form. */
async function fitAndScore(
  { dataset, split, candidate, seed }: FitRequest,
  input: PreparedInput,
  trainNetwork: TrainFunction,
): Promise<FitResult> {
  const { preprocessing, hidden, training, averagesWeights, measuresConditioning } = candidate;
  const { validationIndices, testIndices } = split;
  const { preprocessor, outputCount, testX } = input;
  const { reproducible } = preprocessing.options;
  // These are loaded outside the `try` block, so that invalid input is not reported as divergence.
  const trainChunk = input.train.getChunk(seed >>> 0);
  const validationChunk = averagesWeights ? undefined : input.validation?.getChunk();
  const conditioning = measuresConditioning ? computeConditioning(trainChunk.x, reproducible) : undefined;
  const layers = [preprocessor.outputWidth, ...hidden, outputCount];
  const networkOptions = { layers, ...candidate.network, seed, reproducible };
  const initialNetwork = new Mlp<Loss>(networkOptions);

  const lossChunks: Float64Array[] = [new Float64Array()];
  const trainAndRecord: TrainFunction = async (...args) => {
    const result = await trainNetwork(...args);
    lossChunks.push(result.losses);
    return result;
  };
  const runTraining = async (): Promise<TrainingOutcome> => {
    if (averagesWeights) {
      const validationTargets = validationIndices && gatherMatrix(dataset.y, validationIndices).data;
      const options = { network: networkOptions, training, validationTargets };
      return trainWithAveraging(initialNetwork, input, options, trainAndRecord);
    }
    const validation = validationChunk && { x: validationChunk.x, y: getTargets(validationChunk) };
    await trainAndRecord(initialNetwork, trainChunk.x, getTargets(trainChunk), { ...training, validation });
    return { network: initialNetwork };
  };
  const result: Omit<FitResult, 'losses'> = { parameterCount: initialNetwork.parameters.length, conditioning };
  try {
    const { network, ...outcome } = await runTraining();
    Object.assign(result, outcome, { testPredictions: testX && predictTargets(network, testX, input, dataset) });
    if (!validationIndices && !testIndices)
      result.savedModel = { preprocessor: preprocessor.toJSON(), network: network.toJSON() };
  } catch (error) {
    const { code, losses } = error as SpheringError & { losses?: Float64Array };
    if (code !== 'DIVERGED' && code !== 'NON_FINITE') throw error;
    if (losses) lossChunks.push(losses);
  }
  return { ...result, losses: concatArrays(lossChunks) };
}

/** The handler reuses the prepared input while consecutive requests have the same `split` object and preprocessing. */
export function createFitHandler(trainNetwork: TrainFunction): RequestHandler<FitRequest, FitResult> {
  let cache: { split: Split; preprocessingKey: string; input: PreparedInput } | undefined;
  return async (request) => {
    const { dataset, split, candidate } = request;
    const preprocessingKey = JSON.stringify(candidate.preprocessing);
    // Release the previous input before allocating the next.
    if (cache?.split !== split || cache.preprocessingKey !== preprocessingKey) cache = undefined;
    cache ??= {
      split,
      preprocessingKey,
      input: await prepareInput(dataset, split, candidate.preprocessing, trainNetwork),
    };
    return fitAndScore(request, cache.input, trainNetwork);
  };
}
