import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { glyphs } from '../../src/datasets/index.ts';
import { configure, methods, runExperiment, SpheringError } from '../../src/index.ts';
import { matchError } from '../errors.ts';
import { createBlobs, FAST_OPTIONS } from './samples.ts';

const data = glyphs({ train: 100, test: 50 });
const LONG_RUNNING_SPEC = { data, preprocess: ['none'], steps: 1e9 } as const;

let workers = [];
const recordWorker = (worker) => workers.push(worker);
const disableWorkers = () => vi.spyOn(process, 'getBuiltinModule').mockReturnValue(undefined);
const waitForWorkerCount = (count) => vi.waitFor(() => expect(workers).toHaveLength(count), 60_000);
const waitForWorkerExit = () =>
  vi.waitFor(() => expect(workers.filter(({ threadId }) => threadId >= 0)).toEqual([]), 60_000);

beforeEach(() => {
  workers = [];
  configure({ threads: 2 });
  process.on('worker', recordWorker);
});
// Idle workers are shared, so they must exit before the next test.
afterEach(async () => {
  await waitForWorkerExit();
  process.off('worker', recordWorker);
  vi.restoreAllMocks();
});

const matrixWithNaN = { ...data.train.x, data: data.train.x.data.map((value, i) => (i % 97 ? value : Number.NaN)) };
const additionalSteps = [
  { method: 'zca', shrinkage: 'auto', unitRms: true },
  { method: 'cholesky', shrinkage: 'auto' },
  [{ method: 'pca', components: 0.9 }, 'robust', 'zca'],
];
const SPECS = {
  'every method': { data, preprocess: [...methods, ...additionalSteps], seeds: 2, steps: 5 },
  'wide data': {
    data: (seed) => glyphs({ seed, train: 30, test: 20 }),
    preprocess: [...methods, ...additionalSteps],
    steps: 5,
  },
  'cross-validation': {
    data: { x: matrixWithNaN, y: data.train.y },
    preprocess: ['none', 'zca'],
    ...{ missing: 'mean', passthrough: [3], metric: 'balanced-accuracy', validation: 0.2, patience: 2 },
    ...{ steps: 30, batchSize: 16, optimizer: 'adam', seeds: 2 },
  },
  'regression on many rows': {
    data: { train: createBlobs(9000), test: createBlobs(50, 2) },
    preprocess: ['standardize'],
    ...{ metric: 'r2', learningRates: [0.1, 1e90], steps: 4, seeds: 2 },
  },
};

describe('runExperiment', () => {
  test.each(Object.keys(SPECS))(
    'is bit-identical on 1, 2 and 3 workers and on the calling thread: %s',
    async (name) => {
      const results = [];
      for (const threads of [1, 2, 3]) {
        workers = [];
        configure({ threads });
        results.push(await runExperiment(SPECS[name]));
        expect(workers).toHaveLength(threads);
        await waitForWorkerExit();
      }
      disableWorkers();
      const callingThreadResult = await runExperiment(SPECS[name]);
      expect(workers).toHaveLength(3);
      for (const result of results) expect(result).toEqual(callingThreadResult);
    },
  );

  test('starts no worker for a small experiment', async () => {
    await runExperiment({ ...FAST_OPTIONS, data: createBlobs(40), preprocess: ['none', 'zca'] });
    expect(workers).toEqual([]);
  });

  test.each(['on workers', 'on the calling thread'])(
    'keeps the event loop responsive and stops on abort: %s',
    async (mode) => {
      if (mode !== 'on workers') disableWorkers();
      const controller = new AbortController();
      const pendingResult = runExperiment(LONG_RUNNING_SPEC, { signal: controller.signal });
      await waitForWorkerCount(mode === 'on workers' ? 2 : 0);
      for (let tick = 0; tick < 20; tick++) await new Promise((resolve) => setTimeout(resolve, 10));
      controller.abort('enough');
      await expect(pendingResult).rejects.toBe('enough');
      await waitForWorkerExit();
    },
  );

  test('aborts without waiting for worker startup or a data function', async () => {
    await expect(runExperiment(LONG_RUNNING_SPEC, { signal: AbortSignal.abort('early') })).rejects.toBe('early');
    const controller = new AbortController();
    const createPendingPromise = () => new Promise<never>(() => setImmediate(() => controller.abort('late')));
    await expect(
      runExperiment({ ...LONG_RUNNING_SPEC, data: createPendingPromise }, { signal: controller.signal }),
    ).rejects.toBe('late');
    expect(workers).toEqual([]);
  });

  test('throws ENGINE_FAILED if a worker exits, and recovers for the next experiment', async () => {
    const spec = SPECS['every method'];
    const onProgress = ({ done }) => done === 20 && workers.map((worker) => worker.terminate());
    await expect(runExperiment(spec, { onProgress })).rejects.toThrow(matchError('ENGINE_FAILED', 'workerStopped'));
    expect((await runExperiment(spec)).cells).toHaveLength(spec.preprocess.length);
  });

  test('preserves the code of a worker error and stops the other workers', async () => {
    const spec = { ...LONG_RUNNING_SPEC, seeds: 1, preprocess: ['none', { method: 'pca', components: 65 }] } as const;
    const error = await runExperiment(spec).catch((error) => error);
    expect(error).toBeInstanceOf(SpheringError);
    expect(error).toEqual(matchError('RANK_TOO_LOW', 'tooManyComponents', { components: 65 }));
    await waitForWorkerExit();
  });

  test('rethrows errors from callbacks unchanged', async () => {
    const callerError = new Error('mine');
    const throwCallerError = () => {
      throw callerError;
    };
    const spec = SPECS['every method'];
    await expect(runExperiment(spec, { onProgress: ({ done }) => done === 2 && throwCallerError() })).rejects.toBe(
      callerError,
    );
    await expect(runExperiment({ ...spec, data: (seed) => (seed > 1 ? throwCallerError() : data) })).rejects.toBe(
      callerError,
    );
    await waitForWorkerExit();
  });

  test('keeps the process alive until completion and then exits, under --input-type=module', async () => {
    const script = `
    import { runExperiment } from 'sphering';
    import { glyphs } from 'sphering/datasets';
    let workers = 0;
    process.on('worker', (worker) => worker.once('message', () => workers++));
    runExperiment({ data: glyphs(), preprocess: ['none', 'zca'], steps: 30 })
      .then(({ cells }) => console.log(cells.length, workers > 0));`;
    const output = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], {
      timeout: 60_000,
    });
    expect(output).toEqual({ stdout: '2 true\n', stderr: '' });
  });
});
