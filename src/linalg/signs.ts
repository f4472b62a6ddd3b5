/** Returns the sign (±1) of the first entry of `vector` within relative distance `tolerance` of the largest magnitude. */
export function getLeadingSign(
  vector: Float64Array,
  tolerance: number,
  start = 0,
  end: number = vector.length,
): number {
  let maxMagnitude = 0;
  for (let j = start; j < end; j++) maxMagnitude = Math.max(maxMagnitude, Math.abs(vector[j]));
  let leadingIndex = start;
  while (Math.abs(vector[leadingIndex]) < maxMagnitude * (1 - tolerance)) leadingIndex++;
  return vector[leadingIndex] > 0 ? 1 : -1;
}
