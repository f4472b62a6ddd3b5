/** Decides when the block Krylov solver has a certified result, and when it should abort. */
import { reportSolverProgress } from '../../runtime/progress.ts';
import { approximateLog2 } from '../../utils/log2.ts';

/**
 * Why a result could not be certified:
 * - `range`: a requested eigenvalue is too small relative to the largest, because of mixed units or low rank.
 * - `multiplicity`: an eigenvalue is repeated at least as often as a block can detect.
 * - `rate`: convergence is too slow, because the spectrum is nearly flat.
 */
export type FailureReason = 'range' | 'multiplicity' | 'rate';

export interface RitzValues {
  /** All Ritz values, in descending order. */
  values: Float64Array;
  /** ‖A·v − θ·v‖ for the requested Ritz pairs. */
  residualNorms: Float64Array;
}

/** Limits on the cumulative cost, in the flop-equivalents of plan.ts. */
interface Budget {
  /** Between `minCost` and `commitCost`, the solver aborts if its projected total exceeds `maxProjectedCost`. */
  minCost: number;
  commitCost: number;
  maxProjectedCost: number;
  maxCost: number;
}

/** A residual of 2⁻³⁷ of its eigenvalue bounds the eigenvector's error by 1e-9 at a relative gap of 1%. */
const RESIDUAL_BITS = 37;
const RESIDUAL_TOLERANCE = 2 ** -RESIDUAL_BITS;
/** Residuals below this fraction of the operator's norm are rounding error. */
const RESIDUAL_FLOOR = 2 ** -48;
/** Rounding errors are about u times the largest eigenvalue, so eigenvalues within this ratio of it keep 11 digits. */
const MAX_EIGENVALUE_RATIO = 2 ** 14;
/** Eigenvalues within this relative distance count as equal. Any that are further apart leave a visible residual. */
const CLUSTER_TOLERANCE = 2 ** -23;
/** Without a fallback, the solver stops after this many passes, plus PASSES_PER_BLOCK for each block of eigenpairs. */
const BASE_PASS_LIMIT = 200;
const PASSES_PER_BLOCK = 10;

/**
 * Aborting wastes at most a quarter of `fallbackCost`. Beyond that, finishing is expected to be cheaper than starting
 * over.
 */
function createBudget(fallbackCost: number | undefined, passLimitCost: number): Budget {
  if (fallbackCost === undefined) {
    const maxCost = passLimitCost;
    return { minCost: maxCost / 4, commitCost: maxCost, maxProjectedCost: 2 * maxCost, maxCost };
  }
  const [minCost, commitCost, maxProjectedCost, maxCost] = [0.1, 0.22, 0.8, 1.3].map((ratio) => ratio * fallbackCost);
  return { minCost, commitCost, maxProjectedCost, maxCost };
}

export class ConvergenceMonitor {
  /** The cumulative cost and the progress, from 0 to 1, at each check. */
  private readonly history = [{ cost: 0, progress: 0 }];
  private readonly budget: Budget;
  private readonly blockSize: number;

  /** `fallbackCost` is that of the solver that runs after a failure, or undefined if there is none. */
  constructor(count: number, blockSize: number, passCost: number, fallbackCost?: number) {
    this.blockSize = blockSize;
    this.budget = createBudget(fallbackCost, passCost * (BASE_PASS_LIMIT + (PASSES_PER_BLOCK * count) / blockSize));
  }

  /** Returns the verdict after a cumulative `cost`, or undefined if the solver should continue. */
  checkRitzValues({ values, residualNorms }: RitzValues, cost: number): FailureReason | 'converged' | undefined {
    const count = residualNorms.length;
    const [largest, smallest] = [values[0], values[values.length - 1]];
    const norm = Math.max(largest, -smallest);
    const getTolerance = (i: number): number =>
      Math.max(RESIDUAL_TOLERANCE * Math.abs(values[i]), RESIDUAL_FLOOR * norm);
    const hasConverged = (i: number): boolean => residualNorms[i] <= getTolerance(i);
    // The Jacobi solver has relative accuracy only for a semidefinite matrix.
    const minValue = smallest < -CLUSTER_TOLERANCE * norm ? -Infinity : largest / MAX_EIGENVALUE_RATIO;

    // A block finds at most its own size in copies of an eigenvalue. Further copies would displace the later values.
    for (let first = 0, last = this.blockSize - 1; last < count - 1; first++, last++) {
      const maxGap = CLUSTER_TOLERANCE * Math.max(Math.abs(values[first]), norm / MAX_EIGENVALUE_RATIO);
      const isCluster = values[first] - values[last] <= maxGap && values[last] >= minValue;
      if (isCluster && values[last] - values[count - 1] > getTolerance(last)) return 'multiplicity';
    }
    if (residualNorms.every((_, i) => hasConverged(i))) return values[count - 1] > minValue ? 'converged' : 'range';
    const isBasisLarge = values.length >= 2 * (count + this.blockSize);
    if (isBasisLarge && 4 * (values[count - 1] + residualNorms[count - 1]) < minValue) return 'range';

    let missingBits = 0;
    for (let i = 0; i < count; i++)
      missingBits += Math.max(0, Math.min(approximateLog2(residualNorms[i] / getTolerance(i)), RESIDUAL_BITS));
    return this.isTooSlow(cost, 1 - missingBits / (RESIDUAL_BITS * count)) ? 'rate' : undefined;
  }

  /** Extrapolates the rate of the last third of the work, because well-separated eigenvalues converge first. */
  private isTooSlow(cost: number, progress: number): boolean {
    const { minCost, commitCost, maxProjectedCost, maxCost } = this.budget;
    const earlier = this.history.findLast((check) => check.cost <= (2 / 3) * cost) ?? this.history[0];
    this.history.push({ cost, progress });
    const projectedCost = cost + ((1 - progress) * (cost - earlier.cost)) / Math.max(0, progress - earlier.progress);
    reportSolverProgress(cost / Math.min(projectedCost, maxCost));
    return cost >= maxCost || (cost >= minCost && cost <= commitCost && projectedCost > maxProjectedCost);
  }
}
