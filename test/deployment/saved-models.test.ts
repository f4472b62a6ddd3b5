import { beforeAll, describe, expect, test } from 'vitest';
import { train } from '../../dist/analysis.js';
import { fit } from '../../dist/index.js';
import { expectClose } from '../preprocessing/oracles.ts';
import { runInBun, runInDeno, runInWorkerd } from './runtimes.ts';
import { runWorkload } from './workload.js';

const trips = Array.from({ length: 120 }, (_, i) => ({
  km: i % 11 ? (i * 7.3) % 20 : null,
  zone: `z${i % 5}`,
  start: new Date(Date.UTC(2024, 0, 1, (7 * i * i) % 997)).toISOString(),
  late: (i * 7.3) % 20 > 12 !== (i % 9 === 0) ? 'yes' : 'no',
}));

async function createSavedModels(reproducible) {
  const predictor = await train(trips, { label: 'late', methods: ['quantile', 'bins'], steps: 40, reproducible });
  const preprocessor = fit(trips, ['yeo-johnson', 'zca'], { missing: 'mean', reproducible });
  return {
    predictor: JSON.stringify(predictor),
    preprocessor: JSON.stringify(preprocessor),
    records: [...trips.slice(0, 20), { ...trips[20], zone: 'unseen' }],
  };
}

const input = { reproducibleModels: await createSavedModels(true), defaultModels: await createSavedModels(false) };
const expected = JSON.parse(JSON.stringify(await runWorkload(input)));

describe.each([
  ['Bun', runInBun],
  ['Deno', runInDeno],
  ['a workerd request handler', (request) => runInWorkerd(request, '2027-01-01')],
  ['a workerd request handler without Node compatibility', (request) => runInWorkerd(request, '2025-09-01')],
])('in %s', (_, runInRuntime) => {
  let actual: typeof expected;
  beforeAll(async () => {
    actual = await runInRuntime(input);
  });

  test('a reproducible Predictor and Preprocessor are bit-identical to Node', () => {
    expect(actual.reproducibleResults).toEqual(expected.reproducibleResults);
  });

  test('a default Predictor and Preprocessor agree with Node', () => {
    expect(actual.defaultResults.predictions).toEqual(expected.defaultResults.predictions);
    for (const name of ['probabilities', 'transformed'])
      expectClose([actual.defaultResults[name]], [expected.defaultResults[name]], 1e-10);
  });

  test('large synchronous and asynchronous calls are bit-identical to Node', () => {
    expect(actual.checksums).toEqual(expected.checksums);
  });

  test('describeEngine reports the features in effect', () => {
    expect(actual.engine).toMatchObject({ wide: false, fused: actual.engine.isProductExact });
  });
});
