import { RowSource } from '../../../linalg/row-source.ts';
import { MomentsAccumulator } from '../accumulator.ts';
import { type ColumnStatistics, summarizeMoments } from '../column-statistics.ts';

/**
 * Returns statistics whose co-moments are taken about 0. Appending the row −Σx/(√(n + 1) + 1) makes the centered sums
 * equal the uncentered sums of the original rows. The resulting `rowCount` is n + 1, which also permits rank n.
 * The argument must be accumulated from the step's input, not derived by `rescaleStatistics`.
 */
export function toUncenteredStatistics(
  { moments: { sums, rows }, rowCount, mean, propagatedErrorScale }: ColumnStatistics,
  reproducible?: boolean,
): ColumnStatistics {
  const cols = mean.length;
  const extraRow = mean.map((value) => -value * (rowCount / (Math.sqrt(rowCount + 1) + 1)));
  const accumulator = new MomentsAccumulator(cols, true, reproducible, rows ? undefined : structuredClone(sums));
  for (const data of rows ? [rows, extraRow] : [extraRow]) {
    accumulator.addBatch(new RowSource({ rows: data.length / cols, cols, data }, 'fit', 'train'));
  }
  return {
    ...summarizeMoments(accumulator.getMoments(), propagatedErrorScale),
    mean: new Float64Array(cols),
    meanCompensation: new Float64Array(cols),
  };
}
