/**
 * Learns how much each input affects the loss. A network's first layer mixes all inputs, so many irrelevant ones make
 * it overfit; multiplying each input by its relevance removes them.
 */
import { gatherMatrix } from '../../data/data-frame.ts';
import type { Matrix } from '../../linalg/matrix.ts';
import { Mlp } from '../../nn/mlp.ts';
import type { Loss } from '../../nn/options.ts';
import { Preprocessor } from '../../preprocessing/index.ts';
import type { AffineStage } from '../../preprocessing/pipeline/stages/affine.ts';
import { createFilledArray, getMaxValue, square } from '../../preprocessing/vectors.ts';
import { createInt32Range } from '../../utils/index-arrays.ts';
import { type DataChunk, getTargets } from './data-loader.ts';
import type { TrainFunction } from './types.ts';

const ROUND_COUNT = 6;
const PROBE_HIDDEN_WIDTH = 32;
const PROBE_TRAINING = { optimizer: 'adam', learningRate: 0.01, batchSize: 32, steps: 150, weightDecay: 0.1 } as const;
/** A probe network's steps cover no more rows than this. */
const MAX_PROBE_ROWS = PROBE_TRAINING.batchSize * PROBE_TRAINING.steps;
/** The saved stage divides by the reciprocal of each relevance, which must be finite. */
const MIN_RELEVANCE = 1e-6;

/** Multiplies each column of `x` by its entry of `scales`, in place. */
export function scaleColumns(x: Matrix, scales: Float64Array): Matrix {
  for (let i = 0; i < x.rows; i++) for (let j = 0; j < x.cols; j++) x.data[i * x.cols + j] *= scales[j];
  return x;
}

/**
 * Each round trains a small network on the scaled inputs, and sets each relevance to the root mean square of the loss
 * gradient by that unscaled input. The largest relevance is 1. The rows of `chunk` must be in random order.
 */
export async function fitRelevances(
  chunk: DataChunk,
  { outputCount, ...networkOptions }: { outputCount: number; loss: Loss; reproducible?: boolean },
  trainNetwork: TrainFunction,
): Promise<Float64Array> {
  const { cols } = chunk.x;
  const rowIndices = createInt32Range(0, Math.min(chunk.x.rows, MAX_PROBE_ROWS));
  const y = getTargets({ ...chunk, y: gatherMatrix(chunk.y, rowIndices) });
  const layers = [cols, PROBE_HIDDEN_WIDTH, outputCount];
  let relevances = createFilledArray(cols, 1);
  for (let round = 1; round <= ROUND_COUNT; round++) {
    const x = scaleColumns(gatherMatrix(chunk.x, rowIndices), relevances);
    const network = new Mlp<Loss>({ ...networkOptions, layers, activation: 'relu', init: 'xavier', seed: round });
    await trainNetwork(network, x, y, PROBE_TRAINING);
    const { data } = network.backward(x, y, { inputGradient: true }).inputGradient;
    const squaredSums = new Float64Array(cols);
    for (let i = 0; i < x.rows; i++) for (let j = 0; j < cols; j++) squaredSums[j] += square(data[i * cols + j]);
    const sensitivities = relevances.map((relevance, j) => relevance * Math.sqrt(squaredSums[j]));
    const maxSensitivity = getMaxValue(sensitivities);
    if (!(maxSensitivity > 0 && maxSensitivity < Infinity)) break;
    relevances = sensitivities.map((sensitivity) => Math.max(MIN_RELEVANCE, sensitivity / maxSensitivity));
  }
  return relevances;
}

export function appendRelevanceStage(preprocessor: Preprocessor, relevances: Float64Array): Preprocessor {
  const transform = preprocessor.getTransform();
  const stage: AffineStage = {
    kind: 'affine',
    method: 'relevance',
    constantColumns: [],
    mean: new Float64Array(relevances.length),
    scale: relevances.map((relevance) => 1 / relevance),
  };
  return Preprocessor.fromTransform({ ...transform, stages: [...transform.stages, stage] });
}
