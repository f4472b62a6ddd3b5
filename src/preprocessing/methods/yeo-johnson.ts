import { type BufferedColumn, bufferColumns } from '../fitting/column-buffer.ts';
import type { MethodDefinition } from './method.ts';

/** The power transform of Yeo and Johnson (2000), with λ fitted by maximum likelihood, then standardized. */
export const yeoJohnson: MethodDefinition = {
  family: 'elementwise',
  *fit({ method }, statistics, rows) {
    const buffer = yield* bufferColumns(method, statistics, rows, 'createPass');
    const { mean, min, max, std } = statistics;
    const columnParameters = buffer.mapColumns((column, j) =>
      std[j] ? fitYeoJohnson(column, min[j], max[j]) : createLinearParameters(mean[j]),
    );
    const collectField = (field: keyof YeoJohnsonParameters): Float64Array =>
      Float64Array.from(columnParameters, (parameters) => parameters[field]);
    return {
      kind: 'power',
      lambdas: collectField('lambda'),
      origins: collectField('origin'),
      mean: collectField('mean'),
      scale: collectField('scale'),
      min: min.slice(),
      max: max.slice(),
    };
  },
};

/** The transform is defined in assembly/preprocessing/yeo-johnson.ts. */
interface YeoJohnsonParameters {
  lambda: number;
  origin: number;
  mean: number;
  scale: number;
}

/** The parameters of x − origin, which matches `standardize` on a constant column. */
function createLinearParameters(origin: number): YeoJohnsonParameters {
  return { lambda: 1, origin, mean: 0, scale: 1 / (1 + Math.abs(origin)) };
}

/** As in SciPy, λ is bounded so that transforming 20·max|x| uses at most half of the float64 exponent range. */
const EXPONENT_BOUNDS = { min: -336.1763825715, max: 336.8695297521 };
/** The root search stops when an iteration changes the exponent λ·u by less than this. */
const TOLERANCE = 1e-10;

function fitYeoJohnson(
  { workspace, values, valueCount }: BufferedColumn,
  min: number,
  max: number,
): YeoJohnsonParameters {
  const { kernels } = workspace;
  const origin = Math.max(min, Math.min(0, max));
  const [low, high] = [kernels.computeLogDistance(min, origin), kernels.computeLogDistance(max, origin)];
  // Scaling by `distanceScale` prevents overflow and underflow for extreme values.
  const distanceScale = Math.min(1 / Math.max(-low, high), 1e300);
  const meanLogDistance = (kernels.toLogDistances(values, valueCount, origin) * distanceScale) / valueCount;
  const sums = workspace.alloc(4);

  /** Returns the mean and variance of the transformed column, and `slope`, the derivative of ½·log(variance) in λ. */
  const computeMoments = (
    lambda: number,
    shift = 0,
  ): { outputScale: number; mean: number; variance: number; slope: number } => {
    const maxMagnitude = Math.max(-kernels.computeBoxCox(low, lambda - 2), kernels.computeBoxCox(high, lambda));
    const outputScale = Math.min(1 / maxMagnitude, 1e300);
    kernels.sumYeoJohnsonMoments(values, valueCount, lambda, lambda - 2, outputScale, shift, distanceScale, sums);
    const [mean, squares, slopes, products] = workspace.copyOut(sums, 4).map((sum) => sum / valueCount);
    const variance = squares - mean * mean;
    return { outputScale, mean: mean + shift, variance, slope: (products - mean * slopes) / variance };
  };

  const maxLogDistance = kernels.computeLogDistance(Math.min(20 * Math.max(-min, max, 1e-300), Number.MAX_VALUE), 0);
  const [lowerBound, upperBound] = [EXPONENT_BOUNDS.min / maxLogDistance, EXPONENT_BOUNDS.max / maxLogDistance];
  const minLambda = Math.min(1, Math.max(max < 0 ? -Infinity : lowerBound, min < 0 ? 2 - upperBound : -Infinity));
  const maxLambda = Math.max(1, Math.min(max < 0 ? Infinity : upperBound, min < 0 ? 2 - lowerBound : Infinity));
  // The log-likelihood is concave in λ, so its maximum is the root of its decreasing derivative.
  const lambda = findDecreasingRoot(
    (candidate) => meanLogDistance - computeMoments(candidate).slope,
    minLambda,
    maxLambda,
    distanceScale,
  );
  const { outputScale, mean, variance } = computeMoments(lambda, computeMoments(lambda).mean);
  return { lambda, origin, mean: mean / outputScale, scale: Math.sqrt(variance) / outputScale || 1 };
}

/**
 * Returns the root of the decreasing function `f`, clamped to [lowerBound, upperBound]. Uses the secant method from
 * x = 1 with a first step of `initialStep`, and bisects whenever a step would leave the bracketing interval.
 */
function findDecreasingRoot(
  f: (x: number) => number,
  lowerBound: number,
  upperBound: number,
  initialStep: number,
): number {
  let [low, high] = [-Infinity, Infinity];
  let [x, previous, previousValue] = [1, Number.NaN, Number.NaN];
  for (let iteration = 0; iteration < 100; iteration++) {
    const value = f(x);
    if (!value) break;
    if (value > 0) low = x;
    else high = x;
    let next = x - (value * (x - previous)) / (value - previousValue);
    if (!(next >= low && next <= high && Number.isFinite(next))) {
      next = Number.isFinite(high - low) ? (low + high) / 2 : x + Math.sign(value) * (initialStep + Math.abs(x - 1));
    }
    [x, previous, previousValue] = [Math.max(lowerBound, Math.min(next, upperBound)), x, value];
    if (Math.abs(x - previous) <= TOLERANCE * initialStep) break;
  }
  return x;
}
