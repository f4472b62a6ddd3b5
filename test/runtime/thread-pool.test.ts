import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { describe, expect, test, vi } from 'vitest';
import { configure, matmul, matrix, svd, symmetricEigen } from '../../src/index.ts';
import { matchError } from '../errors.ts';
import { buildRows, createUniformGenerator } from '../linalg/matrices.ts';

// Lets a test replace the source of the thread pool's workers, and records the workers that start.
const threadMock = vi.hoisted(() => ({ transformSource: (source) => source, workers: [] }));
vi.mock('../../src/runtime/thread.ts', async (importOriginal) => {
  const actual = await importOriginal();
  const startThread = (source) => {
    const worker = actual.startThread(threadMock.transformSource(source));
    threadMock.workers.push(worker);
    return worker;
  };
  return { ...actual, startThread };
});

const x = matrix(buildRows(900, 523, createUniformGenerator(1)));
const computeGram = () => matmul(x, x, { transposeA: true });
const toBuffer = ({ data }) => Buffer.from(data.buffer);

describe('ThreadPool', () => {
  test('gives bit-identical results for every thread count', () => {
    const [singleThreadResult, ...multiThreadResults] = [1, 2, 5].map((threads) => {
      configure({ threads });
      const products = [computeGram(), computeGram(), matmul(x, x, { transposeB: true })];
      return Buffer.concat([...products, symmetricEigen(products[0]).vt, svd(x).u].map(toBuffer));
    });
    expect(threadMock.workers).toHaveLength(1 + 4);
    for (const result of multiThreadResults) expect(result.equals(singleThreadResult)).toBe(true);
  });

  test('runs small calls on the calling thread, even while the workers are awake', () => {
    const [a, b] = [
      matrix(buildRows(450, 58, createUniformGenerator(2))),
      matrix(buildRows(58, 37, createUniformGenerator(3))),
    ];
    configure({ threads: 2 });
    using notify = vi.spyOn(Atomics, 'notify');
    // Under CPU contention the caller temporarily backs off to a single thread.
    for (let attempt = 0; attempt < 100 && notify.mock.calls.length === 0; attempt++) computeGram();
    expect(notify).toHaveBeenCalled();
    notify.mockClear();
    for (let call = 0; call < 100; call++) matmul(a, b);
    expect(notify).not.toHaveBeenCalled();
  });

  test.each([
    ['throws', 3, 'throw new Error("broken")'],
    ['exits silently', 4, 'process.exit()'],
  ])('throws ENGINE_FAILED when a worker %s during a task, and the next call succeeds', (_, threads, fault) => {
    configure({ threads: 1 });
    const expected = toBuffer(computeGram());
    threadMock.transformSource = (source) =>
      `WebAssembly.Instance = class { exports = { initializeThread() {}, runTask() { ${fault} } } };${source}`;
    configure({ threads });
    // A worker claims tasks only after its startup completes.
    const callUntilWorkerStarts = () => {
      for (let call = 0; call < 500; call++) computeGram();
    };
    expect(callUntilWorkerStarts).toThrow(matchError('ENGINE_FAILED', 'workerStopped'));
    threadMock.transformSource = (source) => source;
    expect(toBuffer(computeGram()).equals(expected)).toBe(true);
  });

  test('returns the correct result when a worker fails to start', () => {
    configure({ threads: 1 });
    const expected = toBuffer(computeGram());
    threadMock.transformSource = () => 'throw new Error("broken")';
    configure({ threads: 2 });
    expect(toBuffer(computeGram()).equals(expected)).toBe(true);
  });

  test('does not keep the process alive', () => {
    const program = `
      import { configure, matmul } from '${pathToFileURL('dist/index.js')}';
      configure({ threads: 3 });
      const ones = { rows: 800, cols: 800, data: new Float64Array(800 * 800).fill(1) };
      for (let call = 0; call < 4; call++) console.log(matmul(ones, ones).data.at(-1));`;
    const output = execFileSync(process.execPath, ['--input-type=module', '-e', program], {
      encoding: 'utf8',
      env: {},
    });
    expect(output).toBe('800\n'.repeat(4));
  });
});

test('configure rejects invalid settings', () => {
  expect(() => configure({ threads: 0 })).toThrow(matchError('BAD_OPTION', 'invalidOption', { option: 'threads' }));
  expect(() => configure({ threads: 10_000 })).toThrow(
    matchError('BAD_OPTION', 'invalidOption', { option: 'threads' }),
  );
  expect(() => configure({ thread: 2 })).toThrow(matchError('BAD_OPTION', 'unknownOption', { option: 'thread' }));
});
