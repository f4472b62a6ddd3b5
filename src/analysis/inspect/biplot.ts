/** Projects the sampled rows onto the first two principal components of all rows. */
import { type Matrix, toRows } from '../../linalg/matrix.ts';
import { type FittedStep, fit, type Moments, type Preprocessor, type Step } from '../../preprocessing/index.ts';
import { hypot } from '../../preprocessing/vectors.ts';
import type { SpheringError } from '../../utils/sphering-error.ts';
import { type LabelEncoder, MAX_CLASS_COUNT } from '../columns/label-encoder.ts';
import type { Biplot, Inspection } from './inspection.ts';
import type { DataProfile } from './profile.ts';
import type { SampledRow } from './row-sampler.ts';

const MAX_LOADING_COUNT = 10;

function decodeLabels(rows: readonly SampledRow[], encoder: LabelEncoder): Biplot['labels'] {
  if (encoder.inferredTask === 'regression')
    return rows.map(({ labelNumber }) => (Number.isNaN(labelNumber) ? null : labelNumber + 0));
  return rows.map(({ labelCode }) =>
    labelCode < 0 || labelCode >= MAX_CLASS_COUNT ? null : String(encoder.distinctLabels[labelCode]),
  );
}

function selectLargestLoadings({ cols, data }: Matrix, { columns }: DataProfile): Biplot['loadings'] {
  return columns
    .map(({ name }, j) => ({ column: name, values: [data[j] + 0, data[cols + j] + 0] as [number, number] }))
    .filter(({ values }) => values.some(Boolean))
    .sort((a, b) => hypot(...b.values) - hypot(...a.values))
    .slice(0, MAX_LOADING_COUNT);
}

/** Returns undefined if `moments` do not resolve a second component, even though the rows may. */
function fitTwoComponents(moments: Moments, standardizes: boolean, reproducible?: boolean): Preprocessor | undefined {
  const scaler: Step[] = standardizes ? [{ method: 'standardize', ddof: 1 }] : [];
  try {
    return fit(moments, [...scaler, { method: 'pca', components: 2 }], { reproducible });
  } catch (error) {
    if ((error as SpheringError).code === 'RANK_TOO_LOW') return undefined;
    throw error;
  }
}

/** Returns null if the data has fewer than two components. Pixels share one unit, so images are not standardized. */
export function computeBiplot(
  profile: DataProfile,
  { rank, imageShape }: Pick<Inspection, 'rank' | 'imageShape'>,
  reproducible?: boolean,
): Biplot | null {
  const { moments, columns, labelEncoder, missing, sampledRows } = profile;
  const model = rank < 2 ? undefined : fitTwoComponents(moments, !imageShape, reproducible);
  if (!model) return null;
  const { loadings, explainedVarianceRatio } = model.steps.at(-1) as Required<FittedStep>;
  const rows = sampledRows.filter(({ values }) => missing.handling !== 'dropped' || !values.some(Number.isNaN));
  const imputedRows = rows.map(({ values }) =>
    values.map((value, j) => (Number.isNaN(value) ? columns[j].mean : value)),
  );
  return {
    standardized: !imageShape,
    explainedVarianceRatio: [explainedVarianceRatio[0], explainedVarianceRatio[1]],
    scores: toRows(model.transform(imputedRows)).map(([x, y]) => [x + 0, y + 0]),
    labels: labelEncoder ? decodeLabels(rows, labelEncoder) : null,
    loadings: selectLargestLoadings(loadings, profile),
  };
}
