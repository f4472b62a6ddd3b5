/** Detects target leakage: columns that determine the label. Only training rows are examined. */

import type { DataFrame } from '../../data/data-frame.ts';
import { type FrameColumn, listColumns } from '../../data/frame-columns.ts';
import { countDistinct, dropMissing, MIN_DISTINCT_ID_COUNT } from './id-detection.ts';
import { MAX_LOW_CARDINALITY } from './label-encoder.ts';
import { computeGiniImpurity } from './serial-dependence.ts';
import { hasTimeName } from './timestamps.ts';

/**
 * - label-copy: the label under another encoding or unit, or a column whose missingness determines the class.
 * - group-id: high-cardinality text whose repeated values have one label, such as a patient's name.
 * - temporal: a serial number or timestamp that determines the class. Only the user can tell it from a measurement.
 * - separable: the column orders the labels without error, which is either leakage or a very accurate measurement.
 */
export type TargetLeak = 'label-copy' | 'group-id' | 'temporal' | 'separable';

interface ValueRange {
  key: number;
  min: number;
  max: number;
}

/** This many rows are enough to rule out leakage in nearly every numeric column. */
const SAMPLE_ROW_COUNT = 128;
/** Maximum deviation of a rescaled label copy from a straight line, relative to the label's range. */
const LINEARITY_TOLERANCE = 1e-6;
/** A dependence holds if its violations are at most this fraction of the number expected under independence. */
const MAX_VIOLATION_RATIO = 0.02;
/** A dependence is reported only if at least this many violations are expected under independence. */
const MIN_EXPECTED_VIOLATIONS = 6;
const MIN_UNIQUE_FRACTION = 0.9;
/** Unix timestamps in seconds have exceeded this value since 2001. */
const MIN_UNIX_TIMESTAMP = 1e9;

/** Computes the range of `values` for each distinct key. Skips rows whose key or value is NaN. */
function computeRangesByKey(keys: Float64Array, values: Float64Array): ValueRange[] {
  const ranges = new Map<number, ValueRange>();
  values.forEach((value, i) => {
    const key = keys[i];
    if (Number.isNaN(key) || Number.isNaN(value)) return;
    const { min = value, max = value } = ranges.get(key) ?? {};
    ranges.set(key, { key, min: Math.min(min, value), max: Math.max(max, value) });
  });
  return [...ranges.values()];
}

const isSingleValue = ({ min, max }: ValueRange): boolean => min === max;
const isStrictlyAscending = (ranges: ValueRange[]): boolean =>
  ranges.every(({ min }, k) => k === 0 || ranges[k - 1].max < min);

/** Returns the sorted ranges of `values` by class or, for regression, of `y` by value. Undefined if any overlap. */
function findDisjointRanges(
  values: Float64Array,
  y: Float64Array,
  isClassification: boolean,
): ValueRange[] | undefined {
  if (isClassification) return [computeRangesByKey(y, values).sort((a, b) => a.min - b.min)].find(isStrictlyAscending);
  const ranges = computeRangesByKey(values, y).sort((a, b) => a.key - b.key);
  return [ranges, ranges.toReversed()].find(isStrictlyAscending);
}

function isLinear(points: ValueRange[]): boolean {
  const [first, last] = [points[0], points[points.length - 1]];
  const normalizeCoordinate = (point: ValueRange, coordinate: 'key' | 'min'): number =>
    (point[coordinate] - first[coordinate]) / (last[coordinate] - first[coordinate]);
  return points.every(
    (point) => Math.abs(normalizeCoordinate(point, 'key') - normalizeCoordinate(point, 'min')) <= LINEARITY_TOLERANCE,
  );
}

/** Counts class changes in the order of `values`: the excess over the minimum, and the number under independence. */
function countLabelTransitions(values: Float64Array, y: Float64Array): { excessCount: number; expectedCount: number } {
  const order = [...values.keys()].filter((i) => !Number.isNaN(values[i])).sort((a, b) => values[a] - values[b]);
  const labels = Float64Array.from(order, (i) => y[i]);
  const transitionCount = labels.filter((label, k) => label !== labels[k - 1]).length;
  return {
    excessCount: transitionCount - countDistinct(labels),
    expectedCount: labels.length * computeGiniImpurity(labels),
  };
}

function isTemporalLeak({ form }: FrameColumn, values: Float64Array, y: Float64Array): boolean {
  const cells = dropMissing(values);
  const distinctCount = countDistinct(cells);
  const isTimestamp =
    form.kind === 'date' || hasTimeName(form.name) || cells.every((cell) => cell > MIN_UNIX_TIMESTAMP);
  if (
    isTimestamp
      ? distinctCount < MIN_DISTINCT_ID_COUNT
      : distinctCount < MIN_UNIQUE_FRACTION * cells.length || !cells.every(Number.isInteger)
  ) {
    return false;
  }
  const { excessCount, expectedCount } = countLabelTransitions(values, y);
  return expectedCount >= MIN_EXPECTED_VIOLATIONS && excessCount <= MAX_VIOLATION_RATIO * expectedCount;
}

function detectNumericLeak(
  column: FrameColumn,
  values: Float64Array,
  y: Float64Array,
  classCount: number,
): TargetLeak | undefined {
  const ranges = findDisjointRanges(values, y, classCount > 0);
  const separatesLabels =
    ranges && ranges.length >= Math.max(2, classCount) && 2 * dropMissing(values).length >= values.length;
  if (separatesLabels && ranges.every(isSingleValue) && (classCount > 0 || isLinear(ranges))) return 'label-copy';
  if (classCount > 0 && isTemporalLeak(column, values, y)) return 'temporal';
  return separatesLabels ? 'separable' : undefined;
}

function detectCategoricalLeak(codes: Float64Array, y: Float64Array, classCount: number): TargetLeak | undefined {
  const firstLabels = new Map<number, number>();
  let [repeatCount, violationCount] = [0, 0];
  codes.forEach((code, i) => {
    if (Number.isNaN(code)) return;
    if (firstLabels.has(code)) repeatCount++;
    else firstLabels.set(code, y[i]);
    violationCount += Number(firstLabels.get(code) !== y[i]);
  });
  const { size } = firstLabels;
  const expectedViolationCount = repeatCount * computeGiniImpurity(y.filter((_, i) => !Number.isNaN(codes[i])));
  if (size > Math.max(MAX_LOW_CARDINALITY, classCount)) {
    return expectedViolationCount >= MIN_EXPECTED_VIOLATIONS &&
      violationCount <= MAX_VIOLATION_RATIO * expectedViolationCount
      ? 'group-id'
      : undefined;
  }
  // A category that occurs once trivially has one label, so enough repeats are required.
  if (violationCount > 0 || repeatCount < size || expectedViolationCount === 0) return undefined;
  return size === countDistinct(y) ? 'label-copy' : 'separable';
}

/** Whether the column is missing in every row of some classes and in no row of the other classes. */
function isMissingnessLeak({ getValue }: FrameColumn, rowIndices: Int32Array, y: Float64Array): boolean {
  const isMissingByClass = new Map<number, boolean>();
  const isConsistent = rowIndices.every((row, i) => {
    const isMissing = Number.isNaN(getValue(row));
    return isMissing === (isMissingByClass.get(y[i]) ?? isMissingByClass.set(y[i], isMissing).get(y[i]));
  });
  return isConsistent && new Set(isMissingByClass.values()).size === 2;
}

/** `rowIndices` must be in random order. `y[i]` is the label of row `rowIndices[i]`. */
export function findTargetLeaks(
  frame: DataFrame,
  rowIndices: Int32Array,
  y: Float64Array,
  isClassification: boolean,
): Map<string, TargetLeak> {
  const classCount = isClassification ? countDistinct(y) : 0;
  const detectLeak = (column: FrameColumn): TargetLeak | undefined => {
    if (isClassification && isMissingnessLeak(column, rowIndices, y)) return 'label-copy';
    if (column.categories) return detectCategoricalLeak(column.copyValues(rowIndices), y, classCount);
    const sample = [
      column.copyValues(rowIndices.subarray(0, SAMPLE_ROW_COUNT)),
      y.subarray(0, SAMPLE_ROW_COUNT),
    ] as const;
    const { excessCount, expectedCount } = countLabelTransitions(...sample);
    const isCandidate = isClassification ? excessCount <= expectedCount / 4 : findDisjointRanges(...sample, false);
    return isCandidate ? detectNumericLeak(column, column.copyValues(rowIndices), y, classCount) : undefined;
  };
  const leakEntries = listColumns(frame).map((column) => [column.form.name, detectLeak(column)] as const);
  return new Map(leakEntries.filter((entry): entry is [string, TargetLeak] => entry[1] !== undefined));
}
