/** Measures the nearest-neighbour recall of vectors after a transform. */

import { createZeroMatrix, type Matrix, type MatrixLike } from '../../linalg/matrix.ts';
import { RowSource } from '../../linalg/row-source.ts';
import { getTCriticalValue, type Interval, mean } from '../../metrics/statistics.ts';
import { Preprocessor } from '../../preprocessing/index.ts';
import { Random, seedValidator } from '../../runtime/random.ts';
import { createYieldThrottle } from '../../utils/event-loop.ts';
import { createInt32Range } from '../../utils/index-arrays.ts';
import {
  createEnumValidator,
  createIntegerValidator,
  createNumberValidator,
  createUnionValidator,
  createValidator,
  functionValidator,
  type OptionSchema,
  objectValidator,
  signalValidator,
  validateOption,
  validateOptions,
} from '../../utils/validation.ts';
import { createError } from '../errors.ts';
import { type Distance, NearestNeighbours } from './nearest-neighbours.ts';

export interface NeighbourOptions {
  /** How many neighbours each query has. The default is 10. */
  neighbours?: number;
  /** The number of vectors to sample as queries (default 1000), or a matrix of queries. */
  queries?: number | MatrixLike;
  /** Used both before and after the transform. The default is 'cosine'. */
  distance?: Distance;
  /** Seeds the sampling of queries. The default is 1. */
  seed?: number;
  /** Receives the completed fraction of the work, from 0 to 1. */
  onProgress?: (fraction: number) => void;
  signal?: AbortSignal;
}

export interface NeighboursKept {
  /** The mean recall: the fraction of a query's nearest neighbours that the transform preserves. */
  kept: number;
  /** The 95% interval of `kept` over the queries; null for a single query. */
  interval: Interval | null;
  neighbours: number;
  queries: number;
  distance: Distance;
}

const CALLER = 'neighboursKept';
/** Limits the element count of a block of rows and of its similarity matrix. */
const BLOCK_ELEMENT_COUNT = 2 ** 20;

const neighbourOptionSchema: OptionSchema<NeighbourOptions> = {
  neighbours: createNumberValidator(
    ['an integer from 1 to 1000', '1 到 1000 之间的整数'],
    (value) => Number.isInteger(value) && value >= 1 && value <= 1000,
  ),
  queries: createUnionValidator(createIntegerValidator(1), objectValidator),
  distance: createEnumValidator(['cosine', 'euclidean']),
  seed: seedValidator,
  onProgress: functionValidator,
  signal: signalValidator,
};
const preprocessorValidator = createValidator(
  ['a Preprocessor returned by fit', 'fit 返回的 Preprocessor'],
  (value) => value instanceof Preprocessor,
);

/** Runs an exact nearest-neighbour search on `vectors` before and after `transform`, and returns the recall. */
export async function neighboursKept(
  vectors: MatrixLike,
  transform: Preprocessor,
  options: NeighbourOptions = {},
): Promise<NeighboursKept> {
  validateOption(CALLER, 'transform', transform, preprocessorValidator);
  validateOptions(CALLER, options, neighbourOptionSchema);
  const {
    neighbours = 10,
    distance = 'cosine',
    queries: requestedQueries = 1000,
    seed = 1,
    onProgress,
    signal,
  } = options;
  const source = new RowSource(vectors, CALLER, 'vectors');
  const querySource =
    typeof requestedQueries === 'number' ? source : new RowSource(requestedQueries, CALLER, 'queries');
  if (source.rows <= neighbours || querySource.rows === 0) {
    throw createError('tooFewVectors', { neighbours, vectors: source.rows, queries: querySource.rows });
  }
  if (querySource.cols !== source.cols)
    throw createError('queryWidthMismatch', { caller: CALLER, expected: source.cols, actual: querySource.cols });

  const queryRowIndices =
    typeof requestedQueries === 'number'
      ? new Random(seed).shuffle(createInt32Range(0, source.rows)).slice(0, requestedQueries)
      : undefined;
  const queries = gatherFiniteRows(querySource, queryRowIndices ?? createInt32Range(0, querySource.rows));
  const originalSearch = new NearestNeighbours(queries, neighbours, distance, queryRowIndices);
  const transformedSearch = new NearestNeighbours(transform.transform(queries), neighbours, distance, queryRowIndices);
  const yieldIfDue = createYieldThrottle(signal);
  const blockSize = Math.ceil(BLOCK_ELEMENT_COUNT / Math.max(queries.rows, source.cols));
  for (let startIndex = 0; startIndex < source.rows; startIndex += blockSize) {
    const block = gatherFiniteRows(source, createInt32Range(startIndex, Math.min(startIndex + blockSize, source.rows)));
    originalSearch.searchBlock(block, startIndex);
    transformedSearch.searchBlock(transform.transform(block), startIndex);
    onProgress?.((startIndex + block.rows) / source.rows);
    await yieldIfDue();
  }

  const recalls = Array.from(createInt32Range(0, queries.rows), (queryIndex) => {
    const neighbourIndices = transformedSearch.neighbourIndices.subarray(
      queryIndex * neighbours,
      (queryIndex + 1) * neighbours,
    );
    return originalSearch.countWithinRadius(queryIndex, gatherFiniteRows(source, neighbourIndices)) / neighbours;
  });
  return { ...summarizeRecalls(recalls), neighbours, queries: queries.rows, distance };
}

function gatherFiniteRows(source: RowSource, rowIndices: Int32Array): Matrix {
  const { cols } = source;
  const result = createZeroMatrix(rowIndices.length, cols);
  for (const [i, row] of rowIndices.entries()) source.copyRows(row, 1, result.data.subarray(i * cols));
  const nonFiniteIndex = result.data.findIndex((value) => !Number.isFinite(value));
  if (nonFiniteIndex >= 0)
    throw source.createNonFiniteError(
      result.data[nonFiniteIndex],
      rowIndices[Math.floor(nonFiniteIndex / cols)] * cols + (nonFiniteIndex % cols),
    );
  return result;
}

function summarizeRecalls(recalls: number[]): Pick<NeighboursKept, 'kept' | 'interval'> {
  const queryCount = recalls.length;
  const meanRecall = mean(recalls);
  if (queryCount < 2) return { kept: meanRecall, interval: null };
  const variance = recalls.reduce((sum, recall) => sum + (recall - meanRecall) ** 2, 0) / (queryCount - 1);
  const margin = getTCriticalValue(queryCount - 1) * Math.sqrt(variance / queryCount);
  return { kept: meanRecall, interval: [Math.max(0, meanRecall - margin), Math.min(1, meanRecall + margin)] };
}
