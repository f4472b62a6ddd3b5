/** Builds the data summary, recipe and findings that are reported before training. */

import { listColumns } from '../../data/frame-columns.ts';
import { type ColumnForm, isCategorical } from '../../data/typed-rows.ts';
import { sum } from '../../metrics/statistics.ts';
import type { CompareFinding, DataSummary, Recipe } from '../../model-selection/search/comparison.ts';
import { SEARCH_FIT_OPTIONS } from '../../model-selection/search/plan.ts';
import type { SampleSet, TestSet, TrainTestSplit } from '../../model-selection/search/search-data.ts';
import { countClassSizes } from '../../model-selection/search/splitters.ts';
import { findSimilarCategories } from '../columns/similar-categories.ts';
import type { SourceData } from '../columns/source-data.ts';

const MAX_LISTED_CATEGORIES = 1000;

function getColumnNames(schema: readonly ColumnForm[]): string[] {
  return schema.map(({ name }) => name);
}

function listTrainingCategories(frame: SampleSet['frame'], trainIndices: Int32Array): DataSummary['categorical'] {
  return listColumns(frame).flatMap(({ form: { name }, categories, copyValues }) => {
    if (!categories) return [];
    const codes = new Set(copyValues(trainIndices));
    return { name, values: categories.filter((_, code) => codes.has(code)) };
  });
}

export function summarizeData({ columnNames }: SourceData, { samples, trainIndices }: TrainTestSplit): DataSummary {
  const { frame, exclusionReasons, label, group, time } = samples;
  const categorical = listTrainingCategories(frame, trainIndices).map(({ name, values }) => ({
    name,
    values: values.sort().slice(0, MAX_LISTED_CATEGORIES),
  }));
  return {
    rows: frame.rowCount,
    label,
    features: getColumnNames(frame.schema.filter(({ kind }) => kind === 'number')),
    categorical,
    dates: getColumnNames(frame.schema.filter(({ kind }) => kind === 'date')),
    leftOut: columnNames.flatMap((name) => {
      const reason = exclusionReasons.get(name);
      return reason ? { name, reason } : [];
    }),
    group: group ?? null,
    time: time?.name ?? null,
  };
}

export function createRecipe({ frame: { schema } }: SampleSet): Recipe {
  const encode = getColumnNames(schema.filter(({ kind }) => kind !== 'number'));
  return {
    columns: getColumnNames(schema),
    encode,
    missing: SEARCH_FIT_OPTIONS.missing,
    flagMissing: SEARCH_FIT_OPTIONS.flagMissing,
  };
}

export function collectDataFindings({ samples, trainIndices }: TrainTestSplit, test: TestSet): CompareFinding[] {
  const { frame, y, classes } = samples;
  const { cols, data } = frame.numbers;
  const missingCounts = new Int32Array(cols);
  for (let offset = 0; offset < data.length; offset++) {
    if (Number.isNaN(data[offset]) && !Number.isNaN(y[Math.floor(offset / cols)])) missingCounts[offset % cols]++;
  }
  const incompleteColumns = frame.schema.filter((form) => !isCategorical(form)).filter((_, j) => missingCounts[j] > 0);
  const [trainClassSizes, testClassSizes] = [
    countClassSizes(samples, trainIndices),
    countClassSizes({ ...samples, y: test.y }, test.rowIndices),
  ];
  const untestedClasses = classes
    .filter((_, index) => trainClassSizes[index] > 0 && testClassSizes[index] === 0)
    .map(String);

  const findings = [...samples.findings, ...test.findings];
  if (incompleteColumns.length > 0) {
    findings.push({
      code: 'missing-cells',
      cells: sum(missingCounts),
      columns: getColumnNames(incompleteColumns),
    });
  }
  for (const { name, values } of listTrainingCategories(frame, trainIndices))
    findings.push(...findSimilarCategories(name, values));
  if (untestedClasses.length > 0) findings.push({ code: 'test-lacks-classes', classes: untestedClasses });
  return findings;
}
