/** Summarizes a correlation matrix for display. */
import type { Matrix } from '../../linalg/matrix.ts';
import { correlation, type Moments } from '../../preprocessing/index.ts';
import type { CorrelatedPair, Correlations } from './inspection.ts';

const MAX_DISPLAYED_COLUMNS = 100;
const MAX_PAIR_COUNT = 5;

function findStrongestPairs({ cols, data }: Matrix, names: readonly string[]): CorrelatedPair[] {
  let pairs: CorrelatedPair[] = [];
  let threshold = 0;
  for (let i = 0; i < cols; i++) {
    for (let j = i + 1; j < cols; j++) {
      const value = data[i * cols + j];
      if (Math.abs(value) <= threshold) continue;
      pairs.push({ columns: [names[i], names[j]], correlation: value });
      pairs = pairs.sort((a, b) => Math.abs(b.correlation) - Math.abs(a.correlation)).slice(0, MAX_PAIR_COUNT);
      threshold = Math.abs(pairs[MAX_PAIR_COUNT - 1]?.correlation ?? 0);
    }
  }
  return pairs;
}

/** Returns up to `MAX_DISPLAYED_COLUMNS` evenly spaced column indices. */
export function selectDisplayedColumns(columnCount: number): number[] {
  const displayedCount = Math.min(columnCount, MAX_DISPLAYED_COLUMNS);
  return Array.from({ length: displayedCount }, (_, k) => Math.floor((k * columnCount) / displayedCount));
}

/** `names[j]` is the name of column j of `moments`. */
export function summarizeCorrelations(
  moments: Moments,
  names: readonly string[],
  reproducible?: boolean,
): Correlations {
  const fullMatrix = correlation(moments, { reproducible });
  const displayedIndices = selectDisplayedColumns(names.length);
  return {
    columns: displayedIndices.map((j) => names[j]),
    matrix: displayedIndices.map((i) => displayedIndices.map((j) => fullMatrix.data[i * fullMatrix.cols + j] + 0)),
    strongest: findStrongestPairs(fullMatrix, names),
  };
}
