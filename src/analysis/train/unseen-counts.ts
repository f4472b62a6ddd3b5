import type { Unseen } from '../../preprocessing/index.ts';

/** For each column, the number of rows in a file whose category did not occur in training. */
export type UnseenCounts = Map<string, Pick<Unseen, 'count' | 'exact'>>;

/** Adds `batchCounts` to `totals` in place. */
export function accumulateUnseenCounts(totals: UnseenCounts, batchCounts: readonly Unseen[]): void {
  for (const { column, count, exact } of batchCounts)
    totals.set(column, { count: count + (totals.get(column)?.count ?? 0), exact });
}
