import { describe, expect, test } from 'vitest';
import { diagnose, fit, Mlp, runExperiment, SpheringError } from '../../src/index.ts';
import { matchError } from '../errors.ts';
import { createBlobs, FAST_OPTIONS } from './samples.ts';

const [train, testSamples] = [createBlobs(60, 1), createBlobs(40, 2)];
const data = { train, test: testSamples };
const runFastExperiment = (spec, options?) =>
  runExperiment({ ...FAST_OPTIONS, data, preprocess: ['none'], ...spec }, options);
const getLosses = ({ cells }) => cells.map(({ runs }) => runs.map(({ losses }) => losses));

describe('runExperiment', () => {
  test('matches direct calls to fit and Mlp for each run', async () => {
    const preprocess = ['none', ['standardize', { method: 'zca', epsilon: 0.1 }]] as const;
    const training = { steps: 15, batchSize: 16, optimizer: 'adam', weightDecay: 0.01 } as const;
    const network = { activation: 'relu', init: 0.3 } as const;
    const spec = { data, preprocess, learningRates: [0.01, 0.1], seeds: [4, 9], hidden: [5], ...training, ...network };
    const { metric, cells, best } = await runExperiment(spec);

    expect(metric).toBe('accuracy');
    expect(cells.map((cell) => [cell.preprocess, cell.learningRate])).toEqual(
      preprocess.flatMap((steps) => [
        [steps, 0.01],
        [steps, 0.1],
      ]),
    );
    for (const [i, { preprocess, learningRate, conditionNumber, runs, score, versusFirst }] of cells.entries()) {
      const preprocessor = fit(train.x, preprocess);
      expect(conditionNumber).toBe(diagnose(preprocessor.transform(train.x)).conditionNumber);
      expect(runs).toEqual(
        [4, 9].map((seed) => {
          const mlp = new Mlp({ layers: [2, 5, 2], seed, ...network });
          const { losses } = mlp.train(preprocessor.transform(train.x), train.y, { ...training, learningRate });
          return {
            seed,
            fold: 0,
            losses,
            score: mlp.evaluate(preprocessor.transform(testSamples.x), testSamples.y).accuracy,
            diverged: false,
          };
        }),
      );
      expect(score.mean).toBe((runs[0].score + runs[1].score) / 2);
      expect(versusFirst.mean).toBeCloseTo(score.mean - cells[i % 2].score.mean, 14);
    }
    expect(best.score.mean).toBe(Math.max(...cells.map(({ score }) => score.mean)));
  });

  test('shares initial weights between cells but not between folds', async () => {
    // The second column is negligible, so the first loss depends only on the initial weights.
    const flatSamples = { x: train.x.map(([a]) => [1, 1e-100 * a]), y: train.y.map(() => 0) };
    const { cells } = await runFastExperiment({
      data: flatSamples,
      seeds: 1,
      learningRate: undefined,
      learningRates: [0.1, 0.2],
    });
    const [first, second] = cells.map(({ runs }) => runs.map(({ losses }) => losses[0].toFixed(9)));
    expect(second).toEqual(first);
    expect(new Set(first).size).toBe(5);
  });

  test('returns a null sd and interval for a single run', async () => {
    const { cells } = await runFastExperiment({ seeds: 1, preprocess: ['none', 'zca'] });
    expect(cells[1]).toMatchObject({ score: { sd: null, interval: null }, versusFirst: { interval: null } });
  });

  test('calls an asynchronous data function once per seed', async () => {
    const requestedSeeds = [];
    const { cells } = await runFastExperiment({
      seeds: [5, 2],
      preprocess: ['none', 'zca'],
      data: async (seed) => requestedSeeds.push(seed) && data,
    });
    expect(requestedSeeds).toEqual([5, 2]);
    const fixedSplitResult = await runFastExperiment({ seeds: [5, 2], preprocess: ['none', 'zca'] });
    expect(cells).toEqual(fixedSplitResult.cells);
  });

  test('accepts flat and nested input without mutating it', async () => {
    const flatSamples = {
      x: { rows: 60, cols: 2, data: Float64Array.from(train.x.flat()) },
      y: Uint8Array.from(train.y),
    };
    const originalInputs = structuredClone([flatSamples, train]);
    expect(await runFastExperiment({ data: flatSamples, preprocess: ['zca'] })).toEqual(
      await runFastExperiment({ data: train, preprocess: ['zca'] }),
    );
    expect([flatSamples, train]).toEqual(originalInputs);
  });

  test('copies its input before returning', async () => {
    for (const original of [train, data]) {
      const copy = structuredClone(original);
      const pendingResult = runFastExperiment({ data: copy });
      for (const part of [copy, copy.train, copy.test]) {
        for (const row of part?.x ?? []) row.fill(0);
        part?.y?.reverse();
      }
      expect(await pendingResult).toEqual(await runFastExperiment({ data: original }));
    }
  });

  test('rejects test records with a missing column', async () => {
    const createRecords = (key) => ({
      x: [0, 1, 2, 3].map((size) => ({ size, [key]: `c${size % 2}` })),
      y: [0, 1, 0, 1],
    });
    const misspelledSplit = { train: createRecords('colour'), test: createRecords('color') };
    await expect(runFastExperiment({ data: misspelledSplit })).rejects.toThrow(
      matchError('BAD_SHAPE', 'absentColumn', { column: 'colour' }),
    );
  });

  test('encodes records like fit, using only the training rows', async () => {
    const createRecords = ({ x, y }, extraCategory) => ({
      x: x.map(([a, b], i) => ({ a: i % 7 ? a : null, sign: b > 3 ? extraCategory : b > 0 ? 'up' : 'down' })),
      y,
    });
    const [trainRecords, testRecords] = [createRecords(train, 'high'), createRecords(testSamples, 'unseen')];
    const imputationOptions = { missing: 'median', flagMissing: true } as const;
    const preprocessor = fit(trainRecords.x, 'standardize', imputationOptions);
    const transformManually = ({ x, y }) => ({ x: preprocessor.transform(x), y });
    const { best } = await runFastExperiment({
      data: { train: trainRecords, test: testRecords },
      preprocess: ['standardize'],
      ...imputationOptions,
    });
    expect(best.runs).toEqual(
      (
        await runFastExperiment({
          data: { train: transformManually(trainRecords), test: transformManually(testRecords) },
        })
      ).best.runs,
    );
  });

  test('returns for each variant the same cells as a separate experiment', async () => {
    const variants = [
      {},
      { init: 0.01, epochs: 3 },
      { normalization: 'batch', hidden: [3], optimizer: 'rmsprop', dropout: 0.1 },
    ];
    const spec = {
      preprocess: ['none', 'zca'],
      hidden: [4],
      batchSize: 16,
      learningRate: undefined,
      learningRates: [0.01, 0.1],
    };
    const { cells } = await runFastExperiment({ ...spec, variants });
    expect(cells.map(({ variant }) => variant)).toEqual([variants, variants, variants, variants].flat());
    for (const [v, variant] of variants.entries()) {
      const singleVariantResult = await runFastExperiment({
        ...spec,
        ...(variant.epochs && { steps: undefined }),
        ...variant,
      });
      for (const [i, { runs, versusFirst, score }] of singleVariantResult.cells.entries()) {
        expect(cells[3 * i + v]).toMatchObject({ runs, versusFirst });
        expect(cells[3 * i + v].versusFirstVariant.mean).toBeCloseTo(score.mean - cells[3 * i].score.mean, 14);
      }
    }
    const rateResult = await runFastExperiment({
      learningRate: undefined,
      variants: [{ optimizer: 'adam' }, { learningRate: 2 }],
    });
    expect(rateResult.cells.map(({ learningRate }) => learningRate)).toEqual([0.001, 2]);
  });

  describe('test-set isolation', () => {
    const rowsWithNaN = train.x.map(([a, b], i) => [i % 7 ? a : Number.NaN, b]);
    const spec = {
      preprocess: ['standardize', 'robust', 'zca'],
      missing: 'mean',
      validation: 0.25,
      patience: 2,
      seeds: 1,
    };

    test.each(['accuracy', 'r2'])('keeps training losses independent of the test rows: %s', async (metric) => {
      const alteredSamples = {
        x: testSamples.x.map(([a, b], i) => [1e6 + a, i % 2 ? Number.NaN : -b]),
        y: testSamples.y.map((y) => 9 - y),
      };
      const [originalResult, alteredResult] = await Promise.all(
        [testSamples, alteredSamples].map((test) =>
          runFastExperiment({ ...spec, metric, data: { train: { ...train, x: rowsWithNaN }, test } }),
        ),
      );
      expect(getLosses(alteredResult)).toEqual(getLosses(originalResult));
      expect(alteredResult.cells[0].score.mean).not.toBe(originalResult.cells[0].score.mean);
    });

    test('lets an outlier affect every fold except the one that tests it', async () => {
      const [originalResult, alteredResult] = await Promise.all(
        [rowsWithNaN, rowsWithNaN.with(1, [500, -500])].map((x) =>
          runFastExperiment({ ...spec, data: { x, y: train.y } }),
        ),
      );
      for (const [i, folds] of getLosses(originalResult).entries()) {
        // The outlier may be in the validation set, where it does not affect the training loss.
        const unchangedFolds = folds.filter(
          (losses, fold) => String(losses) === String(getLosses(alteredResult)[i][fold]),
        );
        expect(unchangedFolds.length).toBeGreaterThan(0);
        expect(unchangedFolds.length).toBeLessThan(folds.length);
      }
    });

    test('does not learn random labels through duplicate rows', async () => {
      const y = createBlobs(40, 5).y;
      const x = y.map((_, i) => y.map((_, j) => Number(i === j)));
      const spec = { steps: 60, learningRate: 5, seeds: 1 };
      const leakedResult = await runFastExperiment({ ...spec, data: { train: { x, y }, test: { x, y } } });
      const duplicatedResult = await runFastExperiment({ ...spec, data: { x: [x, x, x].flat(), y: [y, y, y].flat() } });
      expect(leakedResult.best.score.mean).toBe(1);
      expect(duplicatedResult.best.score.mean).toBeLessThan(0.7);
    });
  });

  test('scores regression independently of the target units', async () => {
    const computeScore = async (scale, offset) => {
      const y = train.x.map(([a, b]) => offset + scale * (a - b));
      return (await runFastExperiment({ data: { x: train.x, y }, preprocess: ['standardize'], loss: 'mse' })).best.score
        .mean;
    };
    expect(await computeScore(1, 0)).toBeGreaterThan(0.999);
    expect(await computeScore(1e9, 1e12)).toBeCloseTo(await computeScore(1, 0), 9);
  });

  test('predicts a rare class under balanced accuracy', async () => {
    const { x, y } = createBlobs(600);
    const isSelected = (_, i) => y[i] === 0 || i % 12 === 0;
    const spec = {
      data: { x: x.filter(isSelected), y: y.filter(isSelected) },
      preprocess: ['standardize'],
      seeds: 1,
      steps: 600,
    };
    expect((await runFastExperiment(spec)).best.recalls[1]).toBeLessThan(0.5);
    expect(
      Math.min(...(await runFastExperiment({ ...spec, metric: 'balanced-accuracy' })).best.recalls),
    ).toBeGreaterThan(0.7);
  });

  test('leaves passthrough columns unscaled', async () => {
    const spec = { preprocess: ['standardize'], seeds: 1 };
    const scaler = fit(
      train.x.map(([, b]) => [b]),
      'standardize',
    );
    const transformManually = ({ x, y }) => ({ x: x.map(([a, b]) => [a, scaler.transform([[b]]).data[0]]), y });
    const expected = await runFastExperiment({
      seeds: 1,
      data: { train: transformManually(train), test: transformManually(testSamples) },
    });
    expect(getLosses(await runFastExperiment({ ...spec, passthrough: [0] }))).toEqual(getLosses(expected));
  });

  test('stops runs early with validation and patience', async () => {
    const { best } = await runFastExperiment({ steps: 5000, hidden: [8], validation: 0.3, patience: 2 });
    expect(Math.max(...best.runs.map(({ losses }) => losses.length))).toBeLessThan(5000);
  });

  test('marks a diverged run, completes the others and excludes its cell from best', async () => {
    const spec = { metric: 'r2', steps: 200, learningRate: undefined };
    const { cells, best } = await runFastExperiment({ ...spec, learningRates: [1e6, 0.01] });
    expect(cells[0]).toMatchObject({ diverged: true, score: { mean: Number.NaN, interval: null } });
    expect(cells[0].runs[0]).toMatchObject({ diverged: true, score: Number.NaN });
    expect(cells[0].runs[0].losses.at(-1)).toBeGreaterThan(1e100);
    expect(cells[1].runs.map(({ diverged }) => diverged)).toEqual([false, false, false]);
    expect(best).toBe(cells[1]);
    expect((await runFastExperiment({ ...spec, learningRates: [1e6] })).best).toBeNull();
  });

  test.each([
    [1, 30],
    [1, 47],
    [1e200, 44],
    [1e290, 10],
  ])(
    'marks regression on targets of magnitude %d as diverged although its %i losses are finite',
    async (size, steps) => {
      const x = Array.from({ length: 30 }, (_, i) => [i, (7 * i) % 11]);
      const data = { x, y: x.map(([a, b]) => size * (a + b)) };
      const spec = { data, preprocess: ['none'], metric: 'r2', hidden: [], learningRate: 3, steps, seeds: 2 } as const;
      const { cells, best } = await runExperiment(spec);
      expect(cells[0]).toMatchObject({ diverged: true, score: { mean: Number.NaN, sd: null, interval: null } });
      expect(best).toBeNull();
    },
  );

  test('accepts Proxy objects as steps and returns copies of them', async () => {
    const step = { method: 'zca', epsilon: 0.1 };
    const createProxy = (value) => new Proxy(value, {});
    const { cells } = await runFastExperiment({
      preprocess: createProxy(['none', createProxy(step), createProxy(['center', createProxy(step)])]),
    });
    step.epsilon = 1;
    const zca = { method: 'zca', epsilon: 0.1 };
    expect(structuredClone(cells).map(({ preprocess }) => preprocess)).toEqual(['none', zca, ['center', zca]]);
  });

  test('returns NaN for a disabled or uncomputable condition number without changing the score', async () => {
    const { best } = await runFastExperiment({ conditioning: false });
    expect(best).toMatchObject({ conditionNumber: Number.NaN, score: (await runFastExperiment({})).best.score });
    const extremeSamples = { ...train, x: train.x.map(([a, b]) => [a, 1e-200 * b]) };
    expect(() => diagnose(extremeSamples.x)).toThrow(SpheringError);
    expect((await runFastExperiment({ data: extremeSamples })).best.conditionNumber).toBeNaN();
  });

  test('reports progress at 0 and after every run', async () => {
    const reports = [];
    await runFastExperiment(
      { data: train, preprocess: ['none', 'zca'], seeds: 2, folds: 3 },
      { onProgress: (report) => reports.push(report) },
    );
    expect(reports).toEqual(Array.from({ length: 13 }, (_, done) => ({ done, total: 12 })));
  });

  const identicalRows = {
    x: [
      [1, 2],
      [1, 2],
    ],
    y: [0, 1],
  };

  test.each([
    [{ step: 5 }, 'BAD_OPTION', 'unknownOption', { option: 'step' }],
    [{ data: undefined }, 'BAD_OPTION', 'missingOption', { option: 'data' }],
    [{ preprocess: [] }, 'BAD_OPTION', 'invalidOption', { option: 'preprocess' }],
    [{ preprocess: ['zcaa'] }, 'BAD_OPTION', 'invalidOption', { actual: '"zcaa"' }],
    [{ preprocess: [{ method: 'center', epsilon: 1 }] }, 'BAD_OPTION', 'unsupportedStepOption', { option: 'epsilon' }],
    [{ seeds: 0 }, 'BAD_OPTION', 'invalidOption', { option: 'seeds' }],
    [{ seeds: [1, 1] }, 'BAD_OPTION', 'invalidOption', { option: 'seeds' }],
    [{ learningRates: [0.1] }, 'BAD_OPTION', 'conflictingSpecOptions', { second: 'learningRates' }],
    [{ hidden: [0] }, 'BAD_OPTION', 'invalidOption', { option: 'hidden' }],
    [{ hidden: [1e5, 1e5] }, 'TOO_LARGE', 'tooManyParameters', {}],
    [{ variants: [{ seed: 1 }] }, 'BAD_OPTION', 'unknownOption', { caller: 'runExperiment: variants', option: 'seed' }],
    [{ variants: [{ activation: ['relu'] }] }, 'BAD_OPTION', 'activationCountMismatch', {}],
    [{ epochs: 2 }, 'BAD_OPTION', 'conflictingSpecOptions', { second: 'epochs' }],
    [{ folds: 3 }, 'BAD_OPTION', 'foldsOnSplitData', {}],
    [{ patience: 3 }, 'BAD_OPTION', 'validationFractionRequired', {}],
    [{ metric: 'accuracy', loss: 'mse' }, 'BAD_OPTION', 'metricLossMismatch', { actual: 'mse' }],
    [{ passthrough: [2] }, 'BAD_OPTION', 'passthroughIndexOutOfRange', { column: 2, maxIndex: 1 }],
    [{ data: { train } }, 'BAD_OPTION', 'missingOption', { option: 'test' }],
    [{ data: { ...train, group: [] } }, 'BAD_OPTION', 'unknownOption', { option: 'group' }],
    [{ data: () => undefined }, 'BAD_OPTION', 'invalidOption', { option: 'data(seed)' }],
    [{ data: identicalRows }, 'BAD_OPTION', 'tooFewRowsForFolds', { folds: 5, independent: 1 }],
    [{ data: { x: [], y: [] } }, 'BAD_SHAPE', 'emptySamples', { argument: 'data.x', shape: '0×0' }],
    [
      { data: { x: train.x, y: [0] } },
      'BAD_SHAPE',
      'sampleCountMismatch',
      { argument: 'data.y', expected: 60, actual: 1 },
    ],
    [{ data: { ...train, groups: [1] } }, 'BAD_SHAPE', 'sampleCountMismatch', { argument: 'data.groups' }],
    [
      { data: { train, test: { x: [[1]], y: [0] } } },
      'BAD_SHAPE',
      'sampleWidthMismatch',
      { argument: 'test.x', expected: 2, actual: 1 },
    ],
    [{ data: { ...train, y: train.y.with(3, 0.5) } }, 'BAD_VALUE', 'invalidSampleClassIndex', { value: 0.5, row: 3 }],
    [{ data: { ...train, y: train.y.map(String) } }, 'BAD_VALUE', 'matrixEntryNotNumber', { name: 'data.y', row: 0 }],
    [
      { data: { train, test: { ...testSamples, x: testSamples.x.with(9, [0, Number.NaN]) } } },
      'NON_FINITE',
      'matrixEntryNotFinite',
      { name: 'test.x', row: 9, column: 1 },
    ],
    [{ preprocess: [{ method: 'pca', components: 3 }] }, 'RANK_TOO_LOW', 'tooManyComponents', { components: 3 }],
    [
      { data: { train: identicalRows, test: identicalRows }, preprocess: ['pca'] },
      'RANK_TOO_LOW',
      'noPreprocessedColumns',
      {},
    ],
  ])('rejects invalid spec %# with %s', async (spec, code, id, values) => {
    const error = await runFastExperiment(spec).catch((error) => error);
    expect(error).toBeInstanceOf(SpheringError);
    expect(error).toEqual(matchError(code, id, values));
  });
});
