/** Gradient descent for linear regression with a bias term on the displayed points. */

import { symmetricEigen } from '../../../linalg/eigen.ts';
import { matmul } from '../../../linalg/matmul.ts';
import { toRows } from '../../../linalg/matrix.ts';
import { sum } from '../../../metrics/statistics.ts';
import { REPRODUCIBLE } from '../../compute/job-context.ts';
import { applyCloudTransform, type CloudTransform, computeTarget, type Point } from './geometry.ts';

export interface DescentResult {
  /** The parameters after each step, starting at 0: one weight per retained feature, then the bias. */
  path: number[][];
  /** Condition number of the second-moment matrix of [x, 1], which is proportional to the Hessian of the loss. */
  conditionNumberWithBias: number;
  /** The final loss as a fraction of the initial loss. */
  lossLeft: number;
}

/** Descent stops when this fraction of the reducible loss remains. */
const CONVERGENCE_TOLERANCE = 1e-3;

const dot = (a: readonly number[], b: readonly number[]): number => sum(a.map((value, i) => value * b[i]));

/**
 * Runs gradient descent at the optimal constant learning rate. The loss is the quadratic θᵀHθ − 2gᵀθ + c, so a step
 * reads only H and g, not the points. Thousands of steps therefore fit in one animation frame.
 */
export function runGradientDescent(unitPoints: readonly Point[], pose: CloudTransform): DescentResult {
  const isSecondFeatureDropped = pose[6] === 0;
  const rows = applyCloudTransform(unitPoints, pose.with(6, 1) as unknown as CloudTransform).map(([x, y], i) => [
    x,
    ...(isSecondFeatureDropped ? [] : [y]),
    1,
    computeTarget(unitPoints[i]),
  ]);
  const moments = toRows(matmul(rows, rows, { transposeA: true, ...REPRODUCIBLE }));
  const targetMoments = moments.pop() as number[];
  const initialLoss = targetMoments.pop() as number;
  const [hessian, linearTerm] = [moments.map((row) => row.slice(0, -1)), targetMoments];
  const { values, vt } = symmetricEigen(hessian, REPRODUCIBLE);
  const [maxEigenvalue, minEigenvalue] = [Math.max(...values), Math.min(...values)];
  const reducibleLoss = sum(toRows(vt).map((eigenvector, i) => dot(eigenvector, linearTerm) ** 2 / values[i]));

  const path = [linearTerm.map(() => 0)];
  let lossReduction = 0;
  while (lossReduction < (1 - CONVERGENCE_TOLERANCE) * reducibleLoss) {
    const weights = path[path.length - 1];
    const nextWeights = weights.map(
      (value, i) => value + (2 * (linearTerm[i] - dot(hessian[i], weights))) / (maxEigenvalue + minEigenvalue),
    );
    path.push(nextWeights);
    lossReduction = dot(
      nextWeights,
      linearTerm.map((value, i) => 2 * value - dot(hessian[i], nextWeights)),
    );
  }
  return {
    path,
    conditionNumberWithBias: maxEigenvalue / minEigenvalue,
    lossLeft: Math.max(0, 1 - lossReduction / initialLoss),
  };
}
