/** Measures the conditioning of a data set and derives findings from it. */

import { getImageShape } from '../../io/image-shape.ts';
import { matrix } from '../../linalg/matrix.ts';
import { sum } from '../../metrics/statistics.ts';
import type { UnusedColumn } from '../../model-selection/search/data-description.ts';
import { type Diagnosis, diagnose, diagnoseBatches } from '../../preprocessing/index.ts';
import { validateOptions } from '../../utils/validation.ts';
import { convertInput, type Data, isTable } from '../columns/input-conversion.ts';
import type { LabelEncoder } from '../columns/label-encoder.ts';
import { findSimilarCategories } from '../columns/similar-categories.ts';
import { findColumn } from '../columns/source-data.ts';
import { type SharedOptions, sharedOptionSchema } from '../options.ts';
import { computeBiplot } from './biplot.ts';
import { selectDisplayedColumns, summarizeCorrelations } from './correlations.ts';
import { collectInspectionFindings } from './findings.ts';
import type { ColumnRole, Correlations, Inspection, Spectrum } from './inspection.ts';
import { accumulateMoments, computeProfile, type DataProfile } from './profile.ts';
import { createDatasetScanner, createTableScanner, type InspectionScanner, selectColumns } from './scanner.ts';

export type InspectOptions = SharedOptions;

/** Above this column count, correlations are computed only for the displayed columns, in a second pass. */
const MAX_CORRELATION_COLUMNS = 2048;
const SCAN_PROGRESS_FRACTION = 0.8;

function summarizeSpectrum(diagnosis: Diagnosis): Spectrum {
  const eigenvalues = Array.from(diagnosis.eigenvalues);
  const toFiniteOrNull = (value: number): number | null => (Number.isFinite(value) ? value : null);
  let componentsFor95 = 0;
  for (let remainingVariance = 0.95 * sum(eigenvalues); remainingVariance > 0;)
    remainingVariance -= eigenvalues[componentsFor95++];
  return {
    eigenvalues,
    conditionNumber: toFiniteOrNull(diagnosis.conditionNumber),
    effectiveConditionNumber: toFiniteOrNull(diagnosis.effectiveConditionNumber),
    componentsFor95,
  };
}

/** Reads the rows again only if the moments do not resolve the rank. */
async function diagnoseRawAndStandardized(
  { moments, readBatches }: DataProfile,
  reproducible?: boolean,
): Promise<Diagnosis[]> {
  const diagnoses: Diagnosis[] = [];
  for (const standardize of [false, true]) {
    const momentDiagnosis = diagnose(moments, { standardize, reproducible });
    diagnoses.push(
      momentDiagnosis.unresolved
        ? await diagnoseBatches(readBatches, { moments, standardize, reproducible })
        : momentDiagnosis,
    );
  }
  return diagnoses;
}

async function computeCorrelations(
  { columns, moments, readBatches }: DataProfile,
  reproducible?: boolean,
): Promise<Correlations> {
  const names = columns.map(({ name }) => name);
  if (names.length <= MAX_CORRELATION_COLUMNS) return summarizeCorrelations(moments, names, reproducible);
  const displayedNames = selectDisplayedColumns(names.length).map((j) => names[j]);
  async function* readDisplayedColumns(): ReturnType<DataProfile['readBatches']> {
    for await (const x of readBatches()) yield selectColumns(matrix(x), names, displayedNames);
  }
  return {
    ...summarizeCorrelations(
      await accumulateMoments(readDisplayedColumns(), reproducible),
      displayedNames,
      reproducible,
    ),
    strongest: [],
  };
}

function listColumnRoles(
  { columnNames, exclusionReasons, numericNames, dateNames }: InspectionScanner,
  { excludedColumns }: DataProfile,
): ColumnRole[] {
  const kinds = new Map([
    ...numericNames.map((name) => [name, 'number'] as const),
    ...dateNames.map((name) => [name, 'date'] as const),
  ]);
  return columnNames.map((name) => ({
    name,
    role:
      (exclusionReasons.get(name) as ColumnRole['role']) ?? excludedColumns.get(name) ?? kinds.get(name) ?? 'category',
  }));
}

function summarizeLabel(encoder: LabelEncoder): Inspection['label'] {
  const { name, inferredTask = 'classification', missingCount } = encoder;
  return {
    name,
    task: inferredTask,
    classes: inferredTask === 'regression' ? [] : encoder.getClassSizes(),
    missing: missingCount,
  };
}

/** Reads `data` in batches and reports its shape, missing values, redundant columns and covariance spectrum. */
export async function inspect(data: Data, options: InspectOptions = {}): Promise<Inspection> {
  validateOptions('inspect', options, sharedOptionSchema);
  const { label, ignore, keep = [], reproducible } = options;
  const source = convertInput(data, { caller: 'inspect', name: 'The data', label, ignore });
  let progress = 0;
  // Progress must not decrease during a second pass.
  const onProgress = (fraction: number): void => {
    progress = Math.max(progress, SCAN_PROGRESS_FRACTION * fraction);
    options.onProgress?.(progress);
  };
  const scanOptions = { ...options, onProgress };
  const scanner = isTable(source) ? createTableScanner(source, scanOptions) : createDatasetScanner(source, scanOptions);
  const profile = await computeProfile(scanner, new Set(keep.map((name) => findColumn(scanner, name))), reproducible);
  const { rowCount, columns, labelEncoder, missing, moments } = profile;

  const [raw, standardized] = await diagnoseRawAndStandardized(profile, reproducible);
  // n centered rows have rank at most n − 1. At that rank, every further column is trivially dependent.
  const isRankLimitedByRows = raw.rank >= moments.count - 1;
  const roles = listColumnRoles(scanner, profile);
  const statistics: Omit<Inspection, 'findings' | 'biplot'> = {
    rows: rowCount,
    imageShape: (isTable(source) && !ignore?.length && getImageShape(source)) || null,
    roles,
    columns,
    leftOut: roles.flatMap(({ name, role }): UnusedColumn[] =>
      role === 'number' ? [] : [{ name, reason: role === 'category' ? 'text' : role }],
    ),
    label: labelEncoder ? summarizeLabel(labelEncoder) : null,
    missing,
    constantColumns: raw.constantColumns.map((j) => columns[j].name),
    dependentColumns: isRankLimitedByRows ? [] : raw.dependentColumns.map((j) => columns[j].name),
    rank: raw.rank,
    raw: summarizeSpectrum(raw),
    standardized: summarizeSpectrum(standardized),
    correlations: await computeCorrelations(profile, reproducible),
  };
  const biplot = computeBiplot(profile, statistics, reproducible);
  options.onProgress?.(1);
  const idColumns = scanner.numericNames.filter((name) => profile.excludedColumns.get(name) === 'id');
  const categoryFindings = scanner
    .listCategories()
    .flatMap(([name, categories]) =>
      profile.excludedColumns.has(name) ? [] : findSimilarCategories(name, categories),
    );
  return {
    ...statistics,
    biplot,
    findings: [...collectInspectionFindings(statistics, idColumns), ...categoryFindings],
  };
}
