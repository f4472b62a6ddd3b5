/** The sections that need no training: the conditioning of each input, and the covariance after whitening. */

import type { Matrix } from '../../linalg/matrix.ts';
import { median } from '../../metrics/statistics.ts';
import { covariance, diagnose } from '../../preprocessing/index.ts';
import { fitTransformInput, type InputName, inputNames, mapSeeds, REPRODUCIBLE } from '../context.ts';
import type { SectionScheduler } from '../experiment-queue.ts';

/** Measured on the training set. Condition numbers are medians over the seeds. */
export interface InputConditioning {
  input: InputName;
  columns: number;
  /** The minimum over the seeds. */
  rank: number;
  /** Infinity if the rank is below the number of columns. */
  conditionNumber: number;
  /** Excludes null directions. Equals `conditionNumber` at full rank. */
  effectiveConditionNumber: number;
  /** The condition number of the second moments of [x, 1], which centering lowers. Infinity if `conditionNumber` is. */
  conditionNumberWithBias: number;
  /** The minimum and maximum effective condition number over the seeds. */
  range: [number, number];
  /** The covariance eigenvalues for the first seed. */
  eigenvalues: number[];
}

export interface ConditioningRound {
  inputs: InputConditioning[];
  /** The number of seeds whose raw training set is rank-deficient, for example because of a constant pixel. */
  singularSeeds: number;
}

export interface CovarianceSummary {
  /** The minimum and maximum diagonal entry, excluding columns that are constant in the raw data. */
  diagonal: [number, number];
  /** The largest magnitude off the diagonal. */
  offDiagonal: number;
}

/** Measured on the first seed's training set. */
export interface IdentityRound {
  raw: CovarianceSummary;
  zca: CovarianceSummary;
  deadPixels: number;
  /** The number of directions with variance below 100 ε, excluding constant pixels. ZCA does not fully whiten them. */
  dampedDirections: number;
}

export const scheduleConditioningSection: SectionScheduler<ConditioningRound> = (context) => async () => {
  const inputs: InputConditioning[] = [];
  let singularSeeds = 0;
  for (const input of inputNames) {
    const diagnoses = await mapSeeds(context, ({ train }) =>
      diagnose(fitTransformInput(train.x, input, context), REPRODUCIBLE),
    );
    const columns = diagnoses[0].eigenvalues.length;
    const effectiveConditionNumbers = diagnoses.map(({ effectiveConditionNumber }) => effectiveConditionNumber);
    if (input === 'raw') singularSeeds = diagnoses.filter(({ rank }) => rank < columns).length;
    inputs.push({
      input,
      columns,
      rank: Math.min(...diagnoses.map(({ rank }) => rank)),
      conditionNumber: median(diagnoses.map(({ conditionNumber }) => conditionNumber)),
      effectiveConditionNumber: median(effectiveConditionNumbers),
      conditionNumberWithBias: median(diagnoses.map(({ conditionNumberWithBias }) => conditionNumberWithBias)),
      range: [Math.min(...effectiveConditionNumbers), Math.max(...effectiveConditionNumbers)],
      eigenvalues: Array.from(diagnoses[0].eigenvalues),
    });
  }
  return { inputs, singularSeeds };
};

function summarizeCovariance(x: Matrix, constantColumns: number[]): CovarianceSummary {
  const { cols, data } = covariance(x, REPRODUCIBLE);
  const diagonal = Array.from({ length: cols }, (_, j) => data[j * (cols + 1)]).filter(
    (_, j) => !constantColumns.includes(j),
  );
  return {
    diagonal: [Math.min(...diagonal), Math.max(...diagonal)],
    offDiagonal: data.reduce((max, value, index) => (index % (cols + 1) ? Math.max(max, Math.abs(value)) : max), 0),
  };
}

export const scheduleIdentitySection: SectionScheduler<IdentityRound> = (context) => () => {
  const { x } = context.splits[0].train;
  const { constantColumns, eigenvalues, rank } = diagnose(x, REPRODUCIBLE);
  const undampedCount = eigenvalues.subarray(0, rank).filter((value) => value >= 100 * context.epsilon).length;
  return {
    raw: summarizeCovariance(x, constantColumns),
    zca: summarizeCovariance(fitTransformInput(x, 'zca', context), constantColumns),
    deadPixels: constantColumns.length,
    dampedDirections: x.cols - constantColumns.length - undampedCount,
  };
};
