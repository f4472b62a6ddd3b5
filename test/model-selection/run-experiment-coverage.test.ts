/** Measures the coverage of the 95% intervals over many data sets drawn from one population. */
import { describe, expect, test } from 'vitest';
import { runExperiment } from '../../src/index.ts';
import { getTCriticalValue } from '../../src/metrics/statistics.ts';
import { Random } from '../../src/runtime/random.ts';
import { createBlobs, FAST_OPTIONS, selectSamples } from './samples.ts';

const [ROW_COUNT, TRAIN_ROW_COUNT, TRIAL_COUNT] = [60, 48, 100];
/** With a true coverage of 95%, one simulation in 2,000 falls below this value. */
const MIN_COVERAGE = 0.87;
const settings = { ...FAST_OPTIONS, preprocess: ['none', 'standardize'] as const };

const drawSplit = (seed, testRowCount) => ({
  train: createBlobs(TRAIN_ROW_COUNT, 2e6 + seed),
  test: createBlobs(testRowCount, 3e6 + seed),
});
const estimateTrueScore = async (data, seeds) => (await runExperiment({ ...settings, data, seeds })).cells[1];
const populationCell = await estimateTrueScore((seed) => drawSplit(seed, 400), 400);

async function simulateCoverage(createSpec, referenceCell = populationCell) {
  const cells = [];
  for (let trial = 0; trial < TRIAL_COUNT; trial++) {
    cells.push((await runExperiment({ ...settings, ...createSpec(trial) })).cells[1]);
  }
  const computeCoverage = (field, getInterval = ({ interval }) => interval) =>
    cells
      .map((cell) => getInterval(cell[field]))
      .filter(([low, high]) => low <= referenceCell[field].mean && referenceCell[field].mean <= high).length /
    TRIAL_COUNT;
  expect(computeCoverage('score')).toBeGreaterThanOrEqual(MIN_COVERAGE);
  expect(computeCoverage('versusFirst')).toBeGreaterThanOrEqual(MIN_COVERAGE);
  // The standard errors must also not greatly exceed the empirical error of the estimates.
  const rootMeanSquaredError = Math.sqrt(
    cells.reduce((total, { score }) => total + (score.mean - referenceCell.score.mean) ** 2, 0) / TRIAL_COUNT,
  );
  expect(cells.reduce((total, { score }) => total + score.standardError, 0) / TRIAL_COUNT).toBeLessThan(
    1.7 * rootMeanSquaredError,
  );
  return computeCoverage;
}

describe('runExperiment', () => {
  test('reaches nominal coverage under cross-validation', async () => {
    await simulateCoverage((trial) => ({ data: createBlobs(ROW_COUNT, trial) }));
  });

  test('reaches nominal coverage under cross-validation with each row repeated 4 times', async () => {
    const repeatedIndices = Array.from({ length: 4 * ROW_COUNT }, (_, i) => i % ROW_COUNT);
    await simulateCoverage((trial) => ({
      data: selectSamples(createBlobs(ROW_COUNT, trial), repeatedIndices),
      seeds: 2,
    }));
  });

  test('reaches nominal coverage with an independent sample per seed', async () => {
    await simulateCoverage((trial) => ({ data: (seed) => drawSplit(10 * trial + seed, 40), seeds: 5 }));
  });

  test('reaches nominal coverage with one split for all seeds', async () => {
    const { train } = drawSplit(0, 0);
    const referenceCell = await estimateTrueScore((seed) => ({ train, test: createBlobs(400, 4e6 + seed) }), 200);
    await simulateCoverage(
      (trial) => ({ data: { train, test: createBlobs(80, trial) }, seeds: [1, 2, 3].map((i) => 3 * trial + i) }),
      referenceCell,
    );
  });

  test('reaches nominal coverage on resplits of one data set, where a naive t interval does not', async () => {
    const seeds = 16;
    const computeCoverage = await simulateCoverage((trial) => {
      const samples = createBlobs(ROW_COUNT, trial);
      const createSplit = (seed) => {
        const rowIndices = new Random(seed).shuffle([...samples.y.keys()]);
        return {
          train: selectSamples(samples, rowIndices.slice(0, TRAIN_ROW_COUNT)),
          test: selectSamples(samples, rowIndices.slice(TRAIN_ROW_COUNT)),
        };
      };
      return { data: createSplit, seeds };
    });
    const computeNaiveInterval = ({ mean, sd }) =>
      [-1, 1].map((sign) => mean + (sign * getTCriticalValue(seeds - 1) * sd) / Math.sqrt(seeds));
    expect(computeCoverage('score', computeNaiveInterval)).toBeLessThan(0.8);
  });
});
