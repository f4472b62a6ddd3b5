/** Estimates the time of a fit in floating-point operations, and tracks how much of it is complete. */
import type { ProgressObserver } from '../../runtime/progress.ts';
import { type FullStep, type Method, methodDefinitions } from '../methods/registry.ts';
import { SCAN_ENTRY_FLOPS } from '../statistics/sums.ts';

/** The cost per entry of the methods that sort or iterate, beyond their first scan. */
const EXTRA_ENTRY_FLOPS: Partial<Record<Method, number>> = {
  robust: 250,
  bins: 400,
  quantile: 900,
  'yeo-johnson': 1500,
  ica: 2000,
};
/** The cost of the eigensolver for order n is about this multiple of n³. */
const EIGENSOLVER_FLOP_FACTOR = 4.5;
const MIN_REPORTED_INCREMENT = 0.002;

export interface StepCost {
  /** The cost of this step and all earlier ones. */
  cumulativeFlops: number;
  hasSolver: boolean;
}

/** `rowCount` is 0 for a fit from `Moments`. */
export function estimateStepCosts(steps: readonly FullStep[], rowCount: number, inputWidth: number): StepCost[] {
  let [cumulativeFlops, width] = [0, inputWidth];
  return steps.map(({ method, components, columns }) => {
    const hasSolver = methodDefinitions[method].family === 'basis';
    const cols = Math.min(width, columns?.length ?? width);
    const order = Math.min(cols, rowCount || cols);
    cumulativeFlops += rowCount * cols * (SCAN_ENTRY_FLOPS + (EXTRA_ENTRY_FLOPS[method] ?? 0));
    if (hasSolver) cumulativeFlops += rowCount * cols * order + EIGENSOLVER_FLOP_FACTOR * order ** 3;
    if (Number.isInteger(components)) width -= Math.max(0, cols - (components as number));
    return { cumulativeFlops, hasSolver };
  });
}

export function getTotalFlops(stepCosts: readonly StepCost[]): number {
  return stepCosts[stepCosts.length - 1].cumulativeFlops;
}

/** Passes the completed fraction of `stepCosts` to `onProgress`. A solver covers whatever remains of its step. */
export function createFitObserver(
  stepCosts: readonly StepCost[],
  onProgress: (fraction: number) => void,
): ProgressObserver {
  const totalFlops = getTotalFlops(stepCosts);
  let [completedFlops, solverStartFlops, reportedFraction] = [0, 0, 0];
  const advanceTo = (flops: number): void => {
    completedFlops = Math.max(completedFlops, flops);
    const fraction = Math.min(1, completedFlops / totalFlops);
    if (fraction < reportedFraction + MIN_REPORTED_INCREMENT) return;
    reportedFraction = fraction;
    onProgress(fraction);
  };
  return {
    onWork(flops: number): void {
      advanceTo(completedFlops + flops);
      solverStartFlops = completedFlops;
    },
    onSolverProgress(fraction: number): void {
      const step = stepCosts.find(({ hasSolver, cumulativeFlops }) => hasSolver && cumulativeFlops > solverStartFlops);
      if (step) advanceTo(solverStartFlops + fraction * (step.cumulativeFlops - solverStartFlops));
    },
  };
}
