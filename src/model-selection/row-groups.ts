/** Detects duplicate rows and assigns group ids to dependent rows. */

import { type DataFrame, isDataFrame } from '../data/data-frame.ts';
import { listColumns } from '../data/frame-columns.ts';
import type { Matrix } from '../linalg/matrix.ts';
import { createYieldThrottle } from '../utils/event-loop.ts';
import { concatArrays, getIndexBound } from '../utils/index-arrays.ts';

const ELEMENTS_PER_YIELD = 65_536;
/** The number of samples that are compared to detect overlap. */
const MAX_COMPARED_SAMPLES = 8;

/** Encodes `keys` as integers from 0, in order of first appearance, like pandas.factorize. */
export function factorizeKeys<Key>(keys: ArrayLike<Key>, codeByKey = new Map<Key, number>()): Int32Array {
  const codes = new Int32Array(keys.length);
  for (let i = 0; i < keys.length; i++) {
    codes[i] = codeByKey.get(keys[i]) ?? codeByKey.set(keys[i], codeByKey.size).size - 1;
  }
  return codes;
}

/** `factorizeKeys` for hashes, using open addressing in a typed array at about a tenth of the cost of a Map. */
export function factorizeHashes(hashes: Float64Array): Int32Array {
  const mask = -1 >>> Math.clz32(2 * hashes.length + 1);
  const firstRows = new Int32Array(mask + 1).fill(-1);
  const codes = new Int32Array(hashes.length);
  for (let i = 0, count = 0; i < hashes.length; i++) {
    let slot = (hashes[i] / 2 ** 32 + hashes[i]) & mask;
    while (firstRows[slot] >= 0 && hashes[firstRows[slot]] !== hashes[i]) slot = (slot + 1) & mask;
    if (firstRows[slot] < 0) firstRows[slot] = i;
    codes[i] = firstRows[slot] === i ? count++ : codes[firstRows[slot]];
  }
  return codes;
}

/** Computes a 53-bit integer hash of `text`. */
export function hashText(text: string): number {
  let a = 1;
  let b = 2;
  for (let i = 0; i < text.length; i++) {
    a = Math.imul(a ^ (b >>> 15) ^ text.charCodeAt(i), 0x9e3779b1) + 1;
    b = Math.imul(b ^ (a >>> 13), 0x85ebca6b);
  }
  return (a >>> 11) * 2 ** 32 + (b >>> 0);
}

/**
 * Computes a 53-bit hash of each row in [`start`, `end`). Categories are hashed by text, not by code.
 * A collision only places the two rows in the same fold.
 */
export async function hashRows(
  x: DataFrame | Matrix,
  signal?: AbortSignal,
  start = 0,
  end = isDataFrame(x) ? x.rowCount : x.rows,
): Promise<Float64Array> {
  const { cols, data } = isDataFrame(x) ? x.numbers : x;
  const columns = isDataFrame(x) ? listColumns(x) : undefined;
  const columnCount = columns?.length ?? cols;
  const categoricals = Array.from({ length: columnCount }, (_, j) => {
    const { codes, categories } = columns?.[j] ?? {};
    return codes && categories && { codes, categoryHashes: categories.map(hashText) };
  });
  const hashes = new Float64Array(end - start);
  const value = new Float64Array(1);
  const words = new Int32Array(value.buffer);
  const yieldIfDue = createYieldThrottle(signal);
  const rowsPerYield = Math.ceil(ELEMENTS_PER_YIELD / columnCount);
  for (let i = start; i < end; i++) {
    let a = 1;
    let b = 2;
    for (let j = 0, offset = i * cols; j < columnCount; j++) {
      const categorical = categoricals[j];
      const cell = categorical ? (categorical.categoryHashes[categorical.codes[i]] ?? Number.NaN) : data[offset++];
      // Canonicalize −0 and NaN, which have several bit patterns for one value.
      value[0] = Number.isNaN(cell) ? Number.POSITIVE_INFINITY : cell + 0;
      a = Math.imul(a ^ (b >>> 15) ^ words[0], 0x9e3779b1) + 1;
      b = Math.imul(b ^ (a >>> 13) ^ words[1], 0x85ebca6b);
      a ^= b >>> 16;
    }
    hashes[i - start] = (a >>> 11) * 2 ** 32 + (b >>> 0);
    if (i % rowsPerYield === 0) await yieldIfDue();
  }
  return hashes;
}

/** Transitively merges the groups of rows with equal `keys`, by union-find. NaN keys are ignored. */
export function mergeGroups(groupIds: Int32Array, keys: ArrayLike<unknown>): Int32Array {
  const parent = groupIds.map((_, i) => i);
  const findRoot = (start: number): number => {
    let node = start;
    while (parent[node] !== node) node = parent[node] = parent[parent[node]];
    return node;
  };
  const firstGroupByKey = new Int32Array(keys.length).fill(-1);
  factorizeKeys(keys).forEach((key, i) => {
    if (Number.isNaN(keys[i])) return;
    if (firstGroupByKey[key] < 0) firstGroupByKey[key] = groupIds[i];
    parent[findRoot(groupIds[i])] = findRoot(firstGroupByKey[key]);
  });
  return factorizeIndices(groupIds.map(findRoot));
}

/** `factorizeKeys` for non-negative integers. */
export function factorizeIndices(indices: Int32Array): Int32Array {
  const codeByIndex = new Int32Array(indices.reduce((max, index) => Math.max(max, index), -1) + 1);
  let count = 0;
  return indices.map((index) => {
    codeByIndex[index] ||= ++count;
    return codeByIndex[index] - 1;
  });
}

/** Counts the distinct groups among the rows `rowIndices`. */
export function countGroups(groupIds: Int32Array, rowIndices: Int32Array): number {
  return getIndexBound(factorizeIndices(rowIndices.map((row) => groupIds[row])));
}

/** Counts all pairs of rows, and the pairs with equal hashes. */
function countPairs(hashes: Float64Array): { pairCount: number; equalPairCount: number } {
  const groupCounts = new Int32Array(hashes.length);
  let equalPairCount = 0;
  for (const group of factorizeHashes(hashes)) equalPairCount += groupCounts[group]++;
  return { pairCount: (hashes.length * (hashes.length - 1)) / 2, equalPairCount };
}

/**
 * `samples` holds the row hashes of each sample. Returns row ids shared across samples if they come from one data set,
 * or else undefined. Independent draws of discrete data also repeat rows, but no more between samples than within one.
 */
export function groupRecurringRows(samples: readonly Float64Array[]): Int32Array[] | undefined {
  const [firstSample] = samples;
  if (
    samples.every(
      (sample) => sample.length === firstSample.length && sample.every((hash, i) => hash === firstSample[i]),
    )
  ) {
    const rowIds = new Int32Array(firstSample.length).map((_, i) => i);
    return samples.map(() => rowIds);
  }
  const comparedSamples = samples.slice(0, MAX_COMPARED_SAMPLES);
  const withinSample = comparedSamples
    .map(countPairs)
    .reduce((a, b) => ({ pairCount: a.pairCount + b.pairCount, equalPairCount: a.equalPairCount + b.equalPairCount }));
  const { pairCount, equalPairCount } = countPairs(concatArrays(comparedSamples));
  const expectedEqualPairs =
    (withinSample.equalPairCount / withinSample.pairCount || 0) * (pairCount - withinSample.pairCount);
  if (equalPairCount - withinSample.equalPairCount <= 2 * expectedEqualPairs) return undefined;
  const codes = factorizeHashes(concatArrays(samples));
  let end = 0;
  return samples.map(({ length }) => {
    end += length;
    return codes.slice(end - length, end);
  });
}
