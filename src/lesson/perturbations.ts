/** Data perturbations: column skew, and deliberate preprocessing errors that the library does not implement. */

import { gatherMatrix } from '../data/data-frame.ts';
import { glyphs } from '../datasets/glyphs.ts';
import { skew } from '../datasets/skew.ts';
import { createZeroMatrix, type Matrix } from '../linalg/matrix.ts';
import { diagnose, Moments } from '../preprocessing/index.ts';
import { createInt32Range } from '../utils/index-arrays.ts';
import { fitReproducibly, fitTransformInput, type InputName, type LessonContext, REPRODUCIBLE } from './context.ts';
import type { Perturbation } from './experiment-queue.ts';
import { lessonProtocol } from './protocol.ts';

/** Calls `fitTransform` on the training set, and applies the returned transform to both sets. */
function createFittedPerturbation(
  name: string,
  fitTransform: (train: Matrix, seed: number) => (x: Matrix) => Matrix,
): Perturbation {
  return {
    name,
    apply(train: Matrix, test: Matrix, seed: number): [Matrix, Matrix] {
      const transform = fitTransform(train, seed);
      return [transform(train), transform(test)];
    },
  };
}

export function mapEntries(x: Matrix, mapEntry: (value: number, columnIndex: number) => number): Matrix {
  return { ...x, data: x.data.map((value, index) => mapEntry(value, index % x.cols)) };
}

export function computeRms({ data }: Matrix): number {
  return Math.sqrt(data.reduce((total, value) => total + value * value, 0) / data.length);
}

export function createSkewPerturbation(factor: number): Perturbation {
  return createFittedPerturbation(`skewed by ${factor}`, () => (x) => skew(x, { ...lessonProtocol.skew, factor }));
}

/** Data leakage: the preprocessor is refitted on the test set. */
export function createTestRefitPerturbation(input: InputName, context: LessonContext): Perturbation {
  return {
    name: `${input}, refitted`,
    apply(train: Matrix, test: Matrix): [Matrix, Matrix] {
      const transformedTrain = fitTransformInput(train, input, context);
      // A small test set can have rank below the input width. The remaining columns are zero-filled.
      const components = Math.min(context.components, diagnose(test, REPRODUCIBLE).rank);
      const transformedTest = createZeroMatrix(test.rows, transformedTrain.cols);
      if (components > 0) {
        const { cols, data } = fitTransformInput(test, input, { ...context, components });
        for (let i = 0; i < test.rows; i++)
          transformedTest.data.set(data.subarray(i * cols, (i + 1) * cols), i * transformedTest.cols);
      }
      return [transformedTrain, transformedTest];
    },
  };
}

/** PCA whitening that keeps the `components` smallest eigenvalues, as if an ascending order were read as descending. */
export function createSmallestComponentsPerturbation({ components, epsilon }: LessonContext): Perturbation {
  return createFittedPerturbation('smallest components', (train) => {
    const whitener = fitReproducibly(train, { method: 'pca-whiten', ...lessonProtocol.whitening, epsilon });
    return (x) => {
      const whitened = whitener.transform(x);
      return gatherMatrix(
        whitened,
        createInt32Range(0, whitened.rows),
        createInt32Range(whitened.cols - components, whitened.cols),
      );
    };
  });
}

/** Returns rows with constant pixels that vary in the full data: noise-free glyphs, or the first training rows. */
export function getDeadPixelSample({ isSynthetic }: LessonContext, train: Matrix, seed: number): Matrix {
  if (isSynthetic) return glyphs({ seed, train: train.rows, test: 0, noise: 0 }).train.x;
  return gatherMatrix(train, createInt32Range(0, Math.min(train.rows, lessonProtocol.deadPixels.sampleRows)));
}

/** Standardizes with `fit` on the dead-pixel sample: a constant column is centered and not scaled. */
export function createSafeStandardization(context: LessonContext): Perturbation {
  return createFittedPerturbation('standardized safely', (train, seed) => {
    const scaler = fitReproducibly(getDeadPixelSample(context, train, seed), 'standardize');
    return (x) => scaler.transform(x);
  });
}

export function createEpsilonStandardization(context: LessonContext): Perturbation {
  return createFittedPerturbation('standardized with a guard', (train, seed) => {
    const moments = new Moments({ covariance: false, ...REPRODUCIBLE }).add(getDeadPixelSample(context, train, seed));
    const { mean } = moments;
    const divisors = moments.variance({ ddof: 0 }).map((value) => Math.sqrt(value) + lessonProtocol.deadPixels.guard);
    return (x) => mapEntries(x, (value, j) => (value - mean[j]) / divisors[j]);
  });
}

/** Skews the data by `factor`, then standardizes it with one global mean and standard deviation. */
export function createGlobalScalePerturbation(factor: number): Perturbation {
  const toColumn = ({ data }: Matrix): Matrix => ({ rows: data.length, cols: 1, data });
  return {
    name: `skewed by ${factor}, scaled as one`,
    apply(train: Matrix, test: Matrix, seed: number): [Matrix, Matrix] {
      const [skewedTrain, skewedTest] = createSkewPerturbation(factor).apply(train, test, seed);
      const scaler = fitReproducibly(toColumn(skewedTrain), 'standardize');
      const scaleEntries = (x: Matrix): Matrix => ({ ...x, data: scaler.transform(toColumn(x)).data });
      return [scaleEntries(skewedTrain), scaleEntries(skewedTest)];
    },
  };
}
