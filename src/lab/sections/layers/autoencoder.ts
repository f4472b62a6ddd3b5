import { fit, type Matrix, Mlp, matmul, matrix, svd, toRows } from '../../../index.ts';
import type { ImageDataset } from '../../compute/images.ts';
import { createSkewedSplit } from '../../compute/inputs.ts';
import { REPRODUCIBLE } from '../../compute/job-context.ts';

/** The state of a linear autoencoder at one training step. */
export interface AutoencoderSnapshot {
  step: number;
  /** Principal angles between the decoder's subspace and the PCA subspace, in degrees, ascending. */
  angles: number[];
  /** Fraction of the variance that the autoencoder reconstructs. */
  kept: number;
  /** Decoder weights: one image per code unit. */
  decoder: Matrix;
  /** Projection of each principal component onto the decoder's subspace. */
  projectedComponents: Matrix;
}

export interface AutoencoderResult {
  components: Matrix;
  /** Explained variance ratio of `components`: the upper bound for a linear code of that size. */
  kept: number;
  /** The largest discarded eigenvalue divided by the smallest retained eigenvalue. */
  nextEigenvalueRatio: number;
  turns: AutoencoderSnapshot[];
}

const STEP_COUNT = 600;
const STEPS_PER_SNAPSHOT = 5;
/** Assumes a sum-of-squares loss and data whose largest eigenvalue is 1. */
const LEARNING_RATE = 0.01;
/** Singular values below this fraction of the largest are treated as 0. */
const RANK_TOLERANCE = 1e-8;

const sumValues = (values: Float64Array): number => values.reduce((total, value) => total + value, 0);

/** Trains a linear autoencoder with `code` units, and records its decoder subspace every `STEPS_PER_SNAPSHOT` steps. */
export function trainAutoencoder({
  images,
  seed,
  code,
}: {
  images: ImageDataset;
  seed: number;
  code: number;
}): AutoencoderResult {
  const rawImages = createSkewedSplit(images, seed, 1).train.x;
  const x = fit(rawImages, 'center', REPRODUCIBLE).transform(rawImages);
  const { rows, cols } = x;
  const { values, vt } = svd(x, REPRODUCIBLE);
  const codeSize = Math.min(code, values.filter((value) => value > RANK_TOLERANCE * values[0]).length);
  const components = matrix(toRows(vt).slice(0, codeSize));
  const variances = values.map((value) => (value / values[0]) * (value / values[0]));
  x.data.set(x.data.map((value) => (value * Math.sqrt(rows)) / values[0]));

  const network = new Mlp({
    layers: [cols, codeSize, cols],
    activation: 'linear',
    loss: 'mse',
    init: 0.2 / Math.sqrt(cols),
    seed,
    ...REPRODUCIBLE,
  });
  const snapshots: AutoencoderSnapshot[] = [];
  for (let step = 0; step <= STEP_COUNT; step += STEPS_PER_SNAPSHOT) {
    // `parameters` ends with the decoder's weights, followed by its `cols` biases.
    const decoder = { rows: codeSize, cols, data: network.parameters.slice(-(codeSize + 1) * cols, -cols) };
    const basis = svd(decoder, REPRODUCIBLE).vt;
    const overlap = matmul(components, basis, { transposeB: true, ...REPRODUCIBLE });
    const angles = Array.from(
      svd(overlap, REPRODUCIBLE).values,
      (cosine) => Math.round((1800 / Math.PI) * Math.acos(Math.min(1, cosine))) / 10,
    );
    const explainedVarianceRatio = 1 - (cols * network.evaluate(x, x).loss) / sumValues(variances);
    snapshots.push({
      step,
      angles,
      kept: explainedVarianceRatio,
      decoder,
      projectedComponents: matmul(overlap, basis, REPRODUCIBLE),
    });
    network.train(x, x, { steps: STEPS_PER_SNAPSHOT, learningRate: LEARNING_RATE * cols, optimizer: 'momentum' });
  }
  const explainedVarianceRatio = sumValues(variances.subarray(0, codeSize)) / sumValues(variances);
  return {
    components,
    kept: explainedVarianceRatio,
    nextEigenvalueRatio: (variances[codeSize] ?? 0) / variances[codeSize - 1],
    turns: snapshots,
  };
}
