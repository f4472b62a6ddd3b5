/**
 * Returns an allocator that alternates between two buffers, so that one batch can be written while the next is filled.
 * An array is valid until the second call after the one that returned it, and its initial contents are unspecified.
 * V8 runs a full garbage collection for about every 8 MB of new typed arrays, which this avoids.
 */
export function createDoubleBuffer(): (length: number) => Float64Array {
  const buffers = [new Float64Array(0), new Float64Array(0)];
  let index = 0;
  return (length) => {
    index = 1 - index;
    if (buffers[index].length < length) buffers[index] = new Float64Array(length);
    return buffers[index].subarray(0, length);
  };
}
