import type { MatrixLike } from '../../linalg/matrix.ts';
import { compute } from '../../runtime/compute.ts';
import { booleanValidator, createValidator, type OptionSchema, validateOptions } from '../../utils/validation.ts';
import type { PassGenerator } from '../fitting/passes.ts';
import { type BatchReader, runPasses, runPassesOnBatches } from '../fitting/run-passes.ts';
import { TrainingRows } from '../fitting/training-rows.ts';
import { InputRows } from '../input/input-rows.ts';
import { generateArray, square } from '../vectors.ts';
import { type AccumulatedMoments, accumulateMoments } from './accumulator.ts';
import { findConstantColumns, getCorrectedStd, summarizeMoments } from './column-statistics.ts';
import { computeConditionNumberWithBias } from './condition-number.ts';
import { Moments, toAccumulatedMoments } from './moments.ts';
import { countUnresolved, estimateFactorFlops } from './rank/factor.ts';
import { factorizeCorrelation } from './rank/factorize.ts';
import { findDependentColumns } from './whitening/column-order.ts';
import { Spectrum } from './whitening/spectrum.ts';

export interface Diagnosis {
  /** The eigenvalues of the covariance (ddof 1), descending, one per column. Those beyond `rank` are 0. */
  eigenvalues: Float64Array;
  rank: number;
  /** The ratio of the largest eigenvalue to the smallest; Infinity if `rank` is below the column count. */
  conditionNumber: number;
  /** The ratio of the largest eigenvalue to the smallest nonzero one; Infinity if all are 0. */
  effectiveConditionNumber: number;
  /** The condition number of the second moments of [x, 1], the Hessian of a linear model. Centering reduces it. */
  conditionNumberWithBias: number;
  /** For `Moments`: the number of directions excluded from `rank` as numerically unresolvable. Omitted if 0. */
  unresolved?: number;
  constantColumns: number[];
  /** Non-constant columns that are linear combinations of earlier ones. The other non-constant ones have full rank. */
  dependentColumns: number[];
}

export interface DiagnoseOptions {
  /** Diagnoses the standardized data, so that `eigenvalues` are those of the correlation matrix. */
  standardize?: boolean;
  reproducible?: boolean;
}

const diagnoseSchema: OptionSchema<DiagnoseOptions> = { standardize: booleanValidator, reproducible: booleanValidator };

/** Computes the covariance spectrum, rank and condition numbers of `x`. */
export function diagnose(x: MatrixLike | Moments, options: DiagnoseOptions = {}): Diagnosis {
  const caller = 'diagnose';
  validateOptions(caller, options, diagnoseSchema);
  const accumulated = toAccumulatedMoments(caller, x, options.reproducible);
  const passes = computeDiagnosis(accumulated.sums.mean.length, options, accumulated, x instanceof Moments);
  return runPasses(passes, (pass) => pass.visitBatch(new InputRows(x as MatrixLike, { caller, name: 'x' })));
}

/**
 * Streaming version of `diagnose`; `read` is as for `fitBatches`. `options.moments`, accumulated from the same rows,
 * replaces the first pass, which is the only pass for well-conditioned data.
 */
export async function diagnoseBatches(
  read: BatchReader<MatrixLike>,
  options: DiagnoseOptions & { moments?: Moments } = {},
): Promise<Diagnosis> {
  const caller = 'diagnoseBatches';
  validateOptions(caller, options, {
    ...diagnoseSchema,
    moments: createValidator(['a Moments instance', '一个 Moments 实例'], (value) => value instanceof Moments),
  });
  const accumulated = options.moments?.getAccumulated(caller, true);
  const { result } = await runPassesOnBatches(caller, read, {}, ({ cols }) =>
    computeDiagnosis(cols, options, accumulated),
  );
  return result;
}

function* computeDiagnosis(
  width: number,
  options: DiagnoseOptions,
  precomputed?: AccumulatedMoments,
  isMomentsOnly?: boolean,
): PassGenerator<Diagnosis> {
  const { standardize, reproducible } = options;
  const rows = new TrainingRows({ inputWidth: width }, reproducible, isMomentsOnly).createStepInput();
  const statistics = summarizeMoments(precomputed ?? (yield* accumulateMoments(rows, { kind: 'rank' }, true)));
  const { rowCount, mean } = statistics;
  // With one row every column is constant, so any nonzero divisor gives the same result.
  const columnStd = standardize ? statistics.std.map(Math.sign) : getCorrectedStd(statistics, rowCount - 1 || 1);
  const factor = yield* factorizeCorrelation(statistics, rows);

  return compute({ flops: estimateFactorFlops(statistics), reproducible }, (workspace) => {
    const spectrum = new Spectrum(workspace, factor, columnStd);
    const { singularValues } = spectrum;
    const rank = singularValues.length;
    const eigenvalues = new Float64Array(width);
    eigenvalues.set(singularValues.map(square));
    const effectiveConditionNumber = rank > 0 ? square(singularValues[0] / singularValues[rank - 1]) : Infinity;
    const conditionNumber = rank === width ? effectiveConditionNumber : Infinity;
    const computeWithBias = (): number => {
      const vectors = spectrum.computeProjectors(rank) ?? spectrum.getAxes(rank);
      const offsets = generateArray(rank, (i) =>
        mean.reduce((sum, value, j) => sum + value * vectors[i * width + j], 0),
      );
      return computeConditionNumberWithBias(
        eigenvalues.map((value) => value * (1 - 1 / rowCount)),
        offsets,
      );
    };
    const unresolvedCount = countUnresolved(statistics, factor, isMomentsOnly);
    return {
      eigenvalues,
      rank,
      conditionNumber,
      effectiveConditionNumber,
      // Standardized columns have mean 0, and the bias eigenvalue 1 lies within their range of eigenvalues.
      conditionNumberWithBias: standardize || rank < width ? conditionNumber : computeWithBias(),
      ...(unresolvedCount && { unresolved: unresolvedCount }),
      constantColumns: findConstantColumns(statistics),
      dependentColumns: findDependentColumns(workspace, statistics, factor),
    };
  });
}
