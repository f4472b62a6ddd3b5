import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { configure, fit, fitAsync, Moments, toRows, toTypedRows } from '../../src/index.ts';
import { createNormalMatrix } from '../nn/test-data.ts';

const x = createNormalMatrix(6000, 100);
const float32Rows = toRows(createNormalMatrix(300, 20)).map((row) => Float32Array.from(row));
const records = Array.from({ length: 9000 }, (_, i) => ({
  size: i % 11 === 0 ? null : x.data[i],
  city: i % 13 === 0 ? null : `city ${(i * i) % (i < 5000 ? 7 : 90)}`,
  isOpen: i % 3 === 0,
  day: new Date(1e12 + i * 1e8),
  ...(i > 8000 && { late: i }),
}));
const reversedRows = Array.from({ length: 200 }, (_, i) => 299 - i);

const getBytes = ({ data }) => Buffer.from(data.buffer);
const captureError = async (call) => {
  try {
    await call();
  } catch ({ code, problem }) {
    return { code, id: problem.id, values: { ...problem.values, caller: undefined } };
  }
};

function forbidWorkers() {
  const workerThreads = process.getBuiltinModule('node:worker_threads');
  const spy = vi.spyOn(workerThreads, 'Worker').mockImplementation(
    class {
      constructor() {
        throw new Error('forbidden');
      }
    },
  );
  onTestFinished(() => {
    expect(spy).toHaveBeenCalled();
    spy.mockRestore();
  });
}

// This test is first, because an idle worker of an earlier test would be reused.
test('fitAsync and transformAsync run on the calling thread if workers are forbidden', async () => {
  forbidWorkers();
  const preprocessor = await fitAsync(x, 'zca');
  expect(JSON.stringify(preprocessor)).toBe(JSON.stringify(fit(x, 'zca')));
  expect(getBytes(await preprocessor.transformAsync(x)).equals(getBytes(preprocessor.transform(x)))).toBe(true);
});

test.each([
  ['a flat matrix', x, ['standardize', 'zca'], {}],
  ['float32 rows', float32Rows, { method: 'pca', components: 3 }, { reproducible: true }],
  [
    'selected rows beside an invalid one',
    float32Rows.with(0, Array(20).fill(null)),
    'quantile',
    { rows: reversedRows },
  ],
  ['a wide matrix', createNormalMatrix(10, 50), 'pca-whiten', {}],
  ['records', records, 'standardize', { missing: 'median', flagMissing: true }],
  ['selected records', records, 'min-max', { missing: 'mean', columns: ['city', 'size'], rows: reversedRows }],
  ['typed rows', toTypedRows(records), 'robust', { missing: 'mean' }],
  [
    'proxied options',
    float32Rows,
    { method: 'center', columns: new Proxy([1], {}) },
    { passthrough: new Proxy([0], {}) },
  ],
])('fitAsync and transformAsync are bit-identical to fit and transform on %s', async (_, train, steps, options) => {
  const preprocessor = await fitAsync(train, steps, options);
  const expected = fit(train, steps, options);
  expect(JSON.stringify(preprocessor)).toBe(JSON.stringify(expected));
  const { rows } = options;
  const output = await preprocessor.transformAsync(train, { rows });
  expect(getBytes(output).equals(getBytes(expected.transform(train, { rows })))).toBe(true);
});

test('fitAsync takes Moments, and stores the global reproducible setting', async () => {
  const moments = new Moments().add(x);
  configure({ reproducible: true });
  onTestFinished(() => configure({ reproducible: false }));
  expect(JSON.stringify(await fitAsync(moments, 'zca'))).toBe(JSON.stringify(fit(moments, 'zca')));
});

test('transformAsync writes float32 in place', async () => {
  const preprocessor = fit(x, 'zca');
  const [actual, expected] = [0, 1].map(() => ({ ...x, data: Float32Array.from(x.data) }));
  expect(await preprocessor.transformAsync(actual, { out: actual })).toBe(actual);
  expect(getBytes(actual).equals(getBytes(preprocessor.transform(expected, { out: expected })))).toBe(true);
});

test('transformAsync of no rows returns an empty matrix', async () => {
  expect(await fit(x, 'center').transformAsync([])).toEqual({ rows: 0, cols: 100, data: new Float64Array(0) });
});

test.each([
  ['NaN in a late chunk', x, { ...x, data: x.data.with(590_007, NaN) }, {}],
  ['a string in a row', float32Rows, float32Rows.with(250, Array(20).fill('1')), {}],
  ['an invalid value in a late record', records, records.with(8500, { size: {} }), { missing: 'mean' }],
  ['a late row that is not a record', records, records.with(8500, 3), { missing: 'mean' }],
  ['a value that is not a matrix', x, null, {}],
])('%s gives the error of the synchronous call', async (_, train, invalid, options) => {
  const preprocessor = fit(train, 'standardize', options);
  for (const [callAsync, call] of [
    [() => fitAsync(invalid, 'standardize', options), () => fit(invalid, 'standardize', options)],
    [() => preprocessor.transformAsync(invalid), () => preprocessor.transform(invalid)],
  ]) {
    const expected = await captureError(call);
    expect(expected).toBeDefined();
    expect(await captureError(callAsync)).toEqual(expected);
  }
});

describe.each([
  ['fitAsync', (options) => fitAsync(x, 'zca', options)],
  ['transformAsync', (options) => fit(x, 'zca').transformAsync(x, options)],
])('%s', (_, call) => {
  test('reports progress that increases from 0 to 1', async () => {
    const fractions = [];
    await call({ onProgress: (fraction) => fractions.push(fraction) });
    expect([fractions[0], fractions.at(-1)]).toEqual([0, 1]);
    expect(fractions).toEqual([...new Set(fractions)].sort((a, b) => a - b));
  });

  test('rejects with the reason of an abort before or during the call', async () => {
    await expect(call({ signal: AbortSignal.abort('before') })).rejects.toBe('before');
    const controller = new AbortController();
    setImmediate(() => controller.abort('during'));
    await expect(call({ signal: controller.signal })).rejects.toBe('during');
  });

  test('rejects with an error of onProgress, and on an unknown option', async () => {
    const error = new Error('from onProgress');
    const onProgress = () => {
      throw error;
    };
    await expect(call({ onProgress })).rejects.toBe(error);
    await expect(call({ progress: true })).rejects.toMatchObject({ code: 'BAD_OPTION' });
  });
});
