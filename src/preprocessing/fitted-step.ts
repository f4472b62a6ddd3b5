import type { Matrix } from '../linalg/matrix.ts';
import type { Method } from './methods/registry.ts';
import { getAxisCount } from './pipeline/stages/affine.ts';
import { computeMixingMatrix } from './pipeline/stages/basis.ts';
import type { StepStage } from './pipeline/stages/stage.ts';
import { createFilledArray, generateArray, square } from './vectors.ts';

/** The fitted parameters of one step. Arrays are copies, with one entry per selected column. */
export interface FittedStep {
  method: Method;
  /** Indices of the selected columns in the step's input. Omitted if all columns are selected. */
  columns?: number[];
  /** The value subtracted from each column: its mean, its minimum for `min-max`, its median for `robust`, or 0. */
  mean: Float64Array;
  /** The divisor of each column after subtracting `mean`; 1 if the method does not scale. */
  scale: Float64Array;
  /** The output divisor if `unitRms` is set; otherwise 1. */
  rms: number;
  constantColumns: number[];
  /** For the methods that need the covariance: the rank of the step's training input. Omitted for a truncated fit. */
  rank?: number;
  /** For a fit from `Moments`: the number of directions dropped as numerically unresolvable. Omitted if 0. */
  unresolved?: number;
  /** For the `pca` and `zca` methods: the retained principal axes, one per row. */
  components?: Matrix;
  /** The variance along each of `components`, before `epsilon` and `shrinkage`. */
  explainedVariance?: Float64Array;
  explainedVarianceRatio?: Float64Array;
  /** Each row of `components` times the square root of its `explainedVariance`. */
  loadings?: Matrix;
  /** For `ica`: one row per independent component, with its contribution to each column. */
  mixing?: Matrix;
  /** For `ica`: the number of iterations, and whether they reached `tolerance`. */
  iterations?: number;
  converged?: boolean;
  /** The value of the `shrinkage` option, or the Ledoit–Wolf estimate for `'auto'`. */
  shrinkage?: number;
  /** For `quantile`: one row of quantiles per column. */
  quantiles?: Matrix;
  /** For `yeo-johnson`: the exponent λ of each column. */
  lambdas?: Float64Array;
  /** For `bins`: the bin edges of each column. */
  edges?: Float64Array[];
  /** For `clip`: the bounds of each column. */
  lower?: Float64Array;
  upper?: Float64Array;
}

/** `inputWidth` counts all input columns of `stage`, including those that it does not select. */
export function toFittedStep(stage: StepStage, inputWidth: number): FittedStep {
  const { method, columns, rms = 1, constantColumns } = stage;
  const width = columns?.length ?? inputWidth;
  return Object.freeze({
    method: method as Method,
    ...(columns && { columns: [...columns] }),
    mean: createFilledArray(width, 0),
    scale: createFilledArray(width, 1),
    rms,
    constantColumns: [...constantColumns],
    ...structuredClone(getKindSpecificFields(stage, width)),
  });
}

function getKindSpecificFields(stage: StepStage, width: number): Partial<FittedStep> {
  switch (stage.kind) {
    case 'affine': {
      const { mean, scale, basis } = stage;
      return {
        mean,
        ...(scale && { scale }),
        ...(basis?.rank !== undefined && { rank: basis.rank }),
        ...(basis?.unresolved && { unresolved: basis.unresolved }),
        ...(basis?.axisStd && {
          components: { rows: getAxisCount(stage), cols: width, data: basis.axes },
          explainedVariance: basis.axisStd.map(square),
          explainedVarianceRatio: basis.varianceRatios,
          loadings: computeLoadings(basis.axes, basis.axisStd, width),
        }),
        ...(basis?.convergence && { mixing: computeMixingMatrix(basis, width, true), ...basis.convergence }),
        ...(basis?.shrinkage !== undefined && { shrinkage: basis.shrinkage }),
      };
    }
    case 'clip':
      return { lower: stage.lower, upper: stage.upper };
    case 'normal-scores':
      return { quantiles: { rows: width, cols: stage.knots.length / width, data: stage.knots } };
    case 'power':
      return { lambdas: stage.lambdas };
    case 'ramps':
      return { edges: stage.edges };
    case 'row-standardize':
    case 'unit-length':
      return {};
  }
}

function computeLoadings(axes: Float64Array, axisStd: Float64Array, cols: number): Matrix {
  const data = generateArray(axes.length, (offset) => axes[offset] * axisStd[Math.floor(offset / cols)]);
  return { rows: axisStd.length, cols, data };
}
