/** Fewer values than this could be consecutive by chance. */
const MIN_ROW_COUNT = 10;

/** Whether `values` is a permutation of consecutive integers. */
export function isRowIndex(values: ArrayLike<number>): boolean {
  if (values.length < MIN_ROW_COUNT) return false;
  const sortedValues = Float64Array.from(values).sort();
  return Number.isSafeInteger(sortedValues[0]) && sortedValues.every((value, i) => value === sortedValues[0] + i);
}
