import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

// Node strips types with WebAssembly, so the subprocess imports the built package.
const SCRIPT = `
  import { describeEngine, fit, fitAsync, matmul, Mlp } from 'sphering';
  const calls = [
    describeEngine,
    () => matmul([[1]], [[1]]),
    () => fit([[1], [2]], 'standardize', { reproducible: true }),
    () => fitAsync([[1], [2]], 'standardize'),
    () => new Mlp({ layers: [1, 2] }).predict([[1]]),
  ];
  const results = await Promise.allSettled(calls.map((call) => Promise.try(call)));
  console.log(JSON.stringify(results.map(({ reason }) => [reason.code, reason.problem.id])));`;

test('under node --jitless, every computation throws ENGINE_FAILED with the cause', () => {
  const stdout = execFileSync(process.execPath, ['--jitless', '--input-type=module', '--eval', SCRIPT]);
  expect(JSON.parse(stdout)).toEqual(Array(5).fill(['ENGINE_FAILED', 'webAssemblyDisabled']));
});
