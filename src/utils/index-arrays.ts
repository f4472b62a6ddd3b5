/** Operations on typed arrays of row, group and class indices. */

/** Returns the integers in [`start`, `end`). */
export function createInt32Range(start: number, end: number): Int32Array {
  const indices = new Int32Array(end - start);
  for (let i = start; i < end; i++) indices[i - start] = i;
  return indices;
}

/** Returns the maximum of `indices` plus 1, or 0 if there are none. */
export function getIndexBound(indices: Int32Array): number {
  let maxIndex = -1;
  for (let i = 0; i < indices.length; i++) maxIndex = Math.max(maxIndex, indices[i]);
  return maxIndex + 1;
}

/** Counts the occurrences of each index in [0, `length`), like NumPy's `bincount`. */
export function countOccurrences(indices: Int32Array, length = getIndexBound(indices)): Int32Array {
  const counts = new Int32Array(length);
  for (let i = 0; i < indices.length; i++) counts[indices[i]]++;
  return counts;
}

/** Concatenates `arrays`, which must contain at least one array to determine the result type. */
export function concatArrays<TypedArray extends Float64Array | Int32Array>(arrays: readonly TypedArray[]): TypedArray {
  const ArrayType = arrays[0].constructor as new (length: number) => TypedArray;
  const result = new ArrayType(arrays.reduce((length, array) => length + array.length, 0));
  for (let i = 0, offset = 0; i < arrays.length; offset += arrays[i++].length) result.set(arrays[i], offset);
  return result;
}
