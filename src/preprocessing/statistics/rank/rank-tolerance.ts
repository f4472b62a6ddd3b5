/** Per-column rank tolerances: the largest residual, relative to the column's std, attributable to input rounding. */
import type { PassGenerator, RankInput, RoundingErrors } from '../../fitting/passes.ts';
import { generateArray, getMaxValue, hypot, square, ULP } from '../../vectors.ts';
import type { ColumnStatistics } from '../column-statistics.ts';
import {
  computeRelativeUlps,
  estimateAmplifications,
  type PivotedFactor,
  RESIDUAL_VARIANCE_THRESHOLD,
  scatterColumns,
} from './factor.ts';

/** Additional rows of a factor, restricted to the candidate columns. */
export interface FactorExtension {
  u: Float64Array;
  pivots: number[];
  /** The residual norm of each candidate column after these rows. */
  residualNorms: Float64Array;
}

/** For each candidate column, upper bounds on the residual caused by rounding. */
interface RoundingBounds {
  /** `float64Bound` and `rmsBound` bound the RMS; only `rmsBound` includes float32 and decimal rounding. */
  float64Bound: Float64Array;
  rmsBound: Float64Array;
  perRowBound: Float64Array;
}

/** The rounding error that the factorization's arithmetic adds to a standardized value. */
const ARITHMETIC_ROUNDING_ERROR = 4 * ULP;

export class RankTolerances {
  private readonly statistics: ColumnStatistics;
  private readonly rows: RankInput;
  private readonly columns: number[];
  /** A larger residual is retained at any input precision: it may be signal, and it can be whitened accurately. */
  private readonly maxTolerance: number;
  /** Measured lazily, because it costs a pass: only when a residual is small enough for it to matter. */
  storageRounding?: RoundingErrors;
  /** The indices in `columns` whose residuals are known not to be storage rounding error. */
  independentColumns: ReadonlySet<number> = new Set();

  constructor(statistics: ColumnStatistics, rows: RankInput, columns: number[]) {
    this.statistics = statistics;
    this.rows = rows;
    this.columns = columns;
    this.maxTolerance = Math.sqrt(columns.length * RESIDUAL_VARIANCE_THRESHOLD);
  }

  /**
   * Appends to `factor` the pivots that `selectPivots` finds among `candidates`, given their tolerances. `coefficients`
   * regress the candidates on the current pivots, and `maxResiduals` are their largest absolute residuals.
   */
  *extendFactor(
    factor: PivotedFactor,
    candidates: number[],
    coefficients: Float64Array,
    selectPivots: (tolerance: Float64Array) => FactorExtension,
    maxResiduals?: Float64Array,
  ): PassGenerator<{ residualNorms: Float64Array; tolerances: Float64Array }> {
    const { float64Bound, rmsBound, perRowBound } = this.computeBounds(factor, candidates, coefficients);
    // A difference confined to a few rows has a small RMS, but exceeds the per-row rounding bound.
    const tolerances = rmsBound.map((tolerance, k) =>
      maxResiduals && maxResiduals[k] > perRowBound[k] ? float64Bound[k] : tolerance,
    );
    // A large entry may be due to another candidate, so use `perRowBound` only when `rmsBound` selects no pivot.
    const rmsExtension = selectPivots(rmsBound);
    const usesPerRowBound =
      rmsExtension.pivots.length === 0 && tolerances.some((tolerance, k) => tolerance < rmsBound[k]);
    const { u, pivots, residualNorms } = usesPerRowBound ? selectPivots(tolerances) : rmsExtension;
    if (
      !this.storageRounding &&
      pivots.some((k, i) => u[i * candidates.length + k] <= tolerances[k] + this.maxTolerance)
    ) {
      this.storageRounding = yield* this.rows.measureRounding();
      return yield* this.extendFactor(factor, candidates, coefficients, selectPivots, maxResiduals);
    }
    const cols = this.columns.length;
    const extendedU = new Float64Array(factor.u.length + pivots.length * cols);
    extendedU.set(factor.u);
    extendedU.set(scatterColumns(u, candidates, cols), factor.u.length);
    factor.u = extendedU;
    factor.rank = factor.pivots.push(...pivots.map((k) => candidates[k]));
    factor.amplification = getMaxValue(
      estimateAmplifications(extendedU, factor.pivots, new Float64Array(cols).fill(1)),
    );
    for (const [k, j] of candidates.entries())
      factor.truncatedResiduals[j] = Math.max(residualNorms[k], ARITHMETIC_ROUNDING_ERROR);
    for (const j of factor.pivots) factor.truncatedResiduals[j] = 0;
    return { residualNorms, tolerances };
  }

  /**
   * Binary formats get the worst-case bound, because errors accumulate if the values were computed in that format.
   * Decimals were rounded once, on output, so they get twice their RMS error.
   */
  private computeBounds({ pivots }: PivotedFactor, candidates: number[], coefficients: Float64Array): RoundingBounds {
    const { statistics, columns, storageRounding, maxTolerance } = this;
    const toRelativeErrors = (errors?: Float64Array): Float64Array =>
      generateArray(columns.length, (i) => (errors ? errors[columns[i]] / statistics.std[columns[i]] : 0));
    const float64Errors = computeRelativeUlps(statistics, columns).map(
      (spacing) => spacing + ARITHMETIC_ROUNDING_ERROR,
    );
    const [float32Errors, decimalErrors] = [
      toRelativeErrors(storageRounding?.float32),
      toRelativeErrors(storageRounding?.decimal),
    ];
    /** For each candidate, sums `getContribution` over the columns of its linear relation. */
    const sumContributions = (getContribution: (j: number, weight: number) => number): Float64Array =>
      generateArray(candidates.length, (k) =>
        pivots.reduce(
          (sum, j, i) => sum + getContribution(j, Math.abs(coefficients[i * candidates.length + k])),
          getContribution(candidates[k], 1),
        ),
      );
    const float64Bound = sumContributions((j, weight) => weight * float64Errors[j]);
    if (!storageRounding) return { float64Bound, rmsBound: float64Bound, perRowBound: float64Bound };

    const float32Bounds = sumContributions((j, weight) => weight * float32Errors[j]);
    const decimalVariances = sumContributions((j, weight) => square(weight * decimalErrors[j]));
    // Errors are proportional to the values, and the maximum decimal error is √3 times its RMS.
    const worstCaseErrors = columns.map(
      (column, j) =>
        getCrestFactor(statistics, column) * (float64Errors[j] + float32Errors[j] + Math.sqrt(3) * decimalErrors[j]),
    );
    return {
      float64Bound,
      rmsBound: float64Bound.map((tolerance, k) =>
        this.independentColumns.has(candidates[k])
          ? tolerance
          : tolerance + Math.min(maxTolerance, float32Bounds[k] + 2 * Math.sqrt(decimalVariances[k])),
      ),
      perRowBound: sumContributions((j, weight) => 2 * weight * worstCaseErrors[j]),
    };
  }
}

/** Returns the ratio of the maximum magnitude of column `j` to its root mean square. */
function getCrestFactor({ min, max, mean, std }: ColumnStatistics, j: number): number {
  return Math.max(-min[j], max[j]) / hypot(mean[j], std[j]);
}
