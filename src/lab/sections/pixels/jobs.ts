import { downsampleByMagnitude } from '../../../charts/heat-map-cells.ts';
import { covariance, diagnose, fit, type Matrix, type Step } from '../../../index.ts';
import { sum } from '../../../metrics/statistics.ts';
import type { ImageDataset, ImageSize } from '../../compute/images.ts';
import { createSkewedSplit, type PixelMethod, selectRows, selectSampleImages } from '../../compute/inputs.ts';
import { REPRODUCIBLE } from '../../compute/job-context.ts';
import { fields, type Settings } from '../../settings.ts';

/** Statistics of the covariance matrix of the training images. */
export interface CovarianceStatistics {
  eigenvalues: Float64Array;
  rank: number;
  /** Excludes the null space. */
  conditionNumber: number;
  /** Above 100 features, downsampled to the largest-magnitude entry of each block. */
  covariance: Matrix;
  /** The minimum and maximum variance. */
  diagonal: [number, number];
  /** The maximum absolute off-diagonal entry. */
  offDiagonal: number;
}

export interface PixelResult {
  method: PixelMethod;
  size: ImageSize;
  /** The sample images after each method. For `pca`, they are reconstructed from the retained components. */
  gallery: Record<PixelMethod, Matrix>;
  before: CovarianceStatistics;
  after: CovarianceStatistics;
  /** The `components` setting, limited to the rank. */
  components: number;
  /** Explained variance ratio of the retained components. */
  varianceKept: number;
  /** Eigenvectors of the largest eigenvalues. `trailingEigenvectors` has those of the smallest nonzero ones. */
  leadingEigenvectors: Matrix;
  trailingEigenvectors: Matrix;
}

const SAMPLE_IMAGE_COUNT = 10;
const SHOWN_EIGENVECTOR_COUNT = 8;

/** Returns `method` without the lesson's rescaling. Uses ddof = 1, which matches the displayed covariance. */
function createUnscaledStep(method: PixelMethod, epsilon: number, components: number): Step {
  const steps: Partial<Record<PixelMethod, Step>> = {
    standardize: { method: 'standardize', ddof: 1 },
    pca: { method: 'pca', components },
    'pca-whiten': { method: 'pca-whiten', components, epsilon },
    zca: { method: 'zca', epsilon },
  };
  return steps[method] ?? method;
}

function computeCovarianceStatistics(x: Matrix): CovarianceStatistics {
  const { eigenvalues, rank, effectiveConditionNumber } = diagnose(x, REPRODUCIBLE);
  const fullCovariance = covariance(x, REPRODUCIBLE);
  const { cols, data } = fullCovariance;
  const variances = Array.from({ length: cols }, (_, j) => data[j * (cols + 1)]);
  return {
    eigenvalues,
    rank,
    conditionNumber: effectiveConditionNumber,
    covariance: downsampleByMagnitude(fullCovariance) as Matrix,
    diagonal: [Math.min(...variances), Math.max(...variances)],
    offDiagonal: data.reduce(
      (maxMagnitude, value, index) => (index % (cols + 1) ? Math.max(maxMagnitude, Math.abs(value)) : maxMagnitude),
      0,
    ),
  };
}

export function computePixelStatistics({
  images,
  settings,
}: {
  images: ImageDataset;
  settings: Settings;
}): PixelResult {
  const { seed, skew, method, epsilon } = settings;
  const { train } = createSkewedSplit(images, seed, skew);
  const samples = selectSampleImages(train, SAMPLE_IMAGE_COUNT);
  const before = computeCovarianceStatistics(train.x);
  const components = Math.min(settings.components, before.rank);
  const { components: axes, explainedVarianceRatio } = fit(train.x, 'pca', REPRODUCIBLE).steps[0];

  const gallery = {} as PixelResult['gallery'];
  let after = before;
  for (const galleryMethod of fields.method.choices) {
    const preprocessor = fit(train.x, createUnscaledStep(galleryMethod, epsilon, components), REPRODUCIBLE);
    const output = preprocessor.transform(samples);
    gallery[galleryMethod] = galleryMethod === 'pca' ? preprocessor.inverseTransform(output) : output;
    if (galleryMethod === method) after = computeCovarianceStatistics(preprocessor.transform(train.x));
  }
  const componentIndices = Array.from({ length: before.rank }, (_, i) => i);
  return {
    method,
    size: images.size,
    gallery,
    before,
    after,
    components,
    varianceKept: sum([...(explainedVarianceRatio as Float64Array)].slice(0, components)),
    leadingEigenvectors: selectRows(axes as Matrix, componentIndices.slice(0, SHOWN_EIGENVECTOR_COUNT)),
    trailingEigenvectors: selectRows(axes as Matrix, componentIndices.slice(-SHOWN_EIGENVECTOR_COUNT)),
  };
}
