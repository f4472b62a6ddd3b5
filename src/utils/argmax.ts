/**
 * Returns the index of each row's maximum, or the first in a tie. With `classCounts`, each probability is first divided
 * by its class's training count: the decision rule that maximizes balanced accuracy.
 */
export function argmaxRows(
  { rows, cols, data }: { rows: number; cols: number; data: Float64Array },
  classCounts?: ArrayLike<number>,
): Int32Array {
  return new Int32Array(rows).map((_, i) => {
    let [bestIndex, maxScore] = [0, -1];
    for (let k = 0; k < cols; k++) {
      const score = classCounts ? classCounts[k] && data[i * cols + k] / classCounts[k] : data[i * cols + k];
      if (!(score > maxScore)) continue;
      bestIndex = k;
      maxScore = score;
    }
    return bestIndex;
  });
}
