import { readFileSync } from 'node:fs';

export const toColumn = (...values) => values.map((value) => [value]);
export const mapEntries = (x, mapValue) => x.map((row, i) => row.map((value, j) => mapValue(value, j, i)));

/** Seeded, approximately normal values. Uses only correctly rounded operations, so Python reproduces them exactly. */
export function generateNormalRows(rows, cols, seed = 1) {
  let state = seed;
  const sampleUniform = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  const sampleNormal = () => (sampleUniform() + sampleUniform() + sampleUniform() - 1.5) * 2;
  return Array.from({ length: rows }, () => Array.from({ length: cols }, sampleNormal));
}

/** Adds `coupling` times the previous column to each column. */
export function generateCorrelatedRows(rows, cols, seed = 1, coupling = 0.9) {
  return generateNormalRows(rows, cols, seed).map((row) => {
    for (let j = 1; j < cols; j++) row[j] += coupling * row[j - 1];
    return row;
  });
}

/** Correlated columns with unsorted scales from 1e-8 to 1e8. */
export function generateMixedScaleRows(rows, cols, seed = 1) {
  const scales = Array.from({ length: cols }, (_, j) => Number(`1e${((j * 4) % 17) - 8}`));
  return generateCorrelatedRows(rows, cols, seed).map((row) => row.map((value, j) => value * scales[j]));
}

export const readFixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), 'utf8');

/** Loads the fixture data set `name` without its label column. */
export function loadFeatures(name) {
  const [, ...lines] = readFixture(`data/${name}.csv`).trim().split('\n');
  return lines.map((line) => line.split(',').slice(0, -1).map(Number));
}

const appendDuplicateColumns = (x) => x.map((row) => [...row, row[0], row[2], row[4]]);

/** The inputs of test/fixtures/high_precision.py, by the same names. */
export const illConditionedInputs = {
  'same units, 300×40': () => generateCorrelatedRows(300, 40),
  'offset 1e9, 300×40': () => mapEntries(generateCorrelatedRows(300, 40), (value) => value + 1e9),
  'mixed units, 100×10': () => generateMixedScaleRows(100, 10),
  'mixed units, 300×40': () => generateMixedScaleRows(300, 40),
  'mixed units, 1000×100': () => generateMixedScaleRows(1000, 100),
  'mixed units and 3 repeats, 300×43': () => appendDuplicateColumns(generateMixedScaleRows(300, 40)),
  'mixed units and 3 repeats, 30×43': () => appendDuplicateColumns(generateMixedScaleRows(30, 40)),
  'mixed units, 50×100': () => generateMixedScaleRows(50, 100),
};

/** Splits `x` into batches, cycling through `batchSizes`. */
export function splitIntoBatches(x, batchSizes) {
  const batches = [];
  for (let startRow = 0; startRow < x.length; startRow += batches.at(-1).length) {
    batches.push(x.slice(startRow, startRow + batchSizes[batches.length % batchSizes.length]));
  }
  return batches;
}
