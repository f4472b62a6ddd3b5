import { describe, expect, test } from 'vitest';
import { spheringImplementation } from '../../bench/implementations/sphering.ts';
import { prepareCase } from '../../bench/jobs/benchmark-case.ts';

function addResultError(result) {
  if (typeof result === 'function') return (row) => addResultError(result(row));
  const values = result.vt?.data ?? result.data ?? result;
  values[values.length - 1] += 1e-6;
  return result;
}

describe.each([
  { kind: 'matmul', m: 5, k: 7, n: 3 },
  { kind: 'eigen', n: 9 },
  { kind: 'svd', rows: 9, cols: 5 },
  { kind: 'whiten', rows: 30, cols: 6, components: 4 },
  { kind: 'project', rows: 30, cols: 6, components: 4 },
  { kind: 'standardize', rows: 30, cols: 6 },
  { kind: 'train', layers: [6, 8, 3], rows: 60, batchSize: 20, steps: 300 },
])('prepareCase for $kind', (spec) => {
  test('accepts a correct result', async () => {
    const { run, check } = await prepareCase(spheringImplementation, spec);
    expect(() => check(run())).not.toThrow();
  });

  test('rejects a result with an error of 1e-6 in one entry', async () => {
    const { run, check } = await prepareCase(
      {
        ...spheringImplementation,
        [spec.kind]: (...args) => addResultError(spheringImplementation[spec.kind](...args)),
      },
      spec,
    );
    expect(() => check(run())).toThrow('Wrong result');
  });
});
