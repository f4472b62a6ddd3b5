/** Exact k-nearest-neighbour search over rows that are supplied in blocks. */
import { matmul } from '../../linalg/matmul.ts';
import type { Matrix } from '../../linalg/matrix.ts';

export type Distance = 'cosine' | 'euclidean';

export class NearestNeighbours {
  /** `neighbourCount` row indices per query, nearest first. */
  readonly neighbourIndices: Int32Array;
  /** The similarity of each entry of `neighbourIndices` to its query. Larger is nearer. */
  readonly similarities: Float64Array;
  private readonly neighbourCount: number;
  private readonly distance: Distance;
  private readonly queryRowIndices?: Int32Array;
  /** The first query. Subtracting it from every point avoids cancellation when the points share a large offset. */
  private readonly origin: Float64Array;
  private readonly queries: Matrix;

  /** `queryRowIndices` gives the row index of each query, which is excluded from that query's neighbours. */
  constructor(queries: Matrix, neighbourCount: number, distance: Distance, queryRowIndices?: Int32Array) {
    this.neighbourCount = neighbourCount;
    this.distance = distance;
    this.queryRowIndices = queryRowIndices;
    this.origin = queries.data.slice(0, queries.cols);
    this.queries = this.normalizePoints(queries).points;
    this.neighbourIndices = new Int32Array(queries.rows * neighbourCount);
    this.similarities = new Float64Array(queries.rows * neighbourCount).fill(-Infinity);
  }

  /** Updates the neighbours with `block`, whose first row has the index `firstRowIndex`. */
  searchBlock(block: Matrix, firstRowIndex: number): void {
    const { neighbourIndices, similarities, neighbourCount } = this;
    const scores = this.computeSimilarities(block, this.queries);
    for (let queryIndex = 0; queryIndex < this.queries.rows; queryIndex++) {
      const [firstSlot, lastSlot] = [queryIndex * neighbourCount, (queryIndex + 1) * neighbourCount - 1];
      for (let i = 0; i < block.rows; i++) {
        const score = scores[queryIndex * block.rows + i];
        if (score <= similarities[lastSlot] || firstRowIndex + i === this.queryRowIndices?.[queryIndex]) continue;
        let slot = lastSlot;
        for (; slot > firstSlot && similarities[slot - 1] < score; slot--) {
          similarities[slot] = similarities[slot - 1];
          neighbourIndices[slot] = neighbourIndices[slot - 1];
        }
        similarities[slot] = score;
        neighbourIndices[slot] = firstRowIndex + i;
      }
    }
  }

  /** Counts the `candidates` that are at least as near as the query's farthest neighbour, so ties count as matches. */
  countWithinRadius(queryIndex: number, candidates: Matrix): number {
    const { cols, data } = this.queries;
    const point = { rows: 1, cols, data: data.subarray(queryIndex * cols, (queryIndex + 1) * cols) };
    // Exact comparison is valid: an entry of a matrix product does not depend on the other rows.
    const minSimilarity = this.similarities[(queryIndex + 1) * this.neighbourCount - 1];
    return this.computeSimilarities(candidates, point).filter((score) => score >= minSimilarity).length;
  }

  /** Half of the squared distance is |q|²/2 − (q·x − |x|²/2), and the first term is the same for every x. */
  private computeSimilarities(block: Matrix, queries: Matrix): Float64Array {
    const { points, halfSquaredNorms } = this.normalizePoints(block);
    const { data } = matmul(queries, points, { transposeB: true });
    for (let offset = 0; offset < data.length; offset += block.rows) {
      for (let i = 0; i < block.rows; i++) data[offset + i] -= halfSquaredNorms[i];
    }
    return data;
  }

  private normalizePoints({ rows, cols, data }: Matrix): { points: Matrix; halfSquaredNorms: Float64Array } {
    const points = data.slice();
    const halfSquaredNorms = new Float64Array(rows);
    for (let i = 0; i < rows; i++) {
      const row = points.subarray(i * cols, (i + 1) * cols);
      if (this.distance === 'euclidean') for (let j = 0; j < cols; j++) row[j] -= this.origin[j];
      let squaredNorm = 0;
      for (let j = 0; j < cols; j++) squaredNorm += row[j] * row[j];
      if (this.distance === 'euclidean') halfSquaredNorms[i] = squaredNorm / 2;
      else for (let j = 0, scale = 1 / (Math.sqrt(squaredNorm) || 1); j < cols; j++) row[j] *= scale;
    }
    return { points: { rows, cols, data: points }, halfSquaredNorms };
  }
}
