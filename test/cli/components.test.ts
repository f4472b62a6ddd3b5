import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fit, Preprocessor } from '../../src/index.ts';
import { createSandbox } from './sandbox.ts';

const wineCsv = readFileSync('test/fixtures/data/wine.csv', 'utf8');

test('fit prints the largest loadings by name, also after encoded columns and an earlier step', () => {
  const { stderr } = createSandbox().runCli('fit - -m standardize,pca --ddof 0 --encode cultivar', wineCsv);
  // R: with(prcomp(wine, scale. = TRUE), rotation %*% diag(sdev)).
  expect(stderr).toMatch(/pc1 \(36\.2%\): "flavanoids" 0\.917, "total_phenols" 0\.856/);
  expect(stderr).toMatch(/pc2 \(19\.2%\): "color_intensity" 0\.837, "alcohol" 0\.764/);
});

test('fit passes the flags of ica, and reports non-convergence', () => {
  const runIca = (flags: string) => createSandbox().runCli(`fit - -m standardize,ica --components 3 ${flags}`, wineCsv);
  const [first, second] = ['--seed 1', '--seed 2'].map((seed) => runIca(`--max-iterations 1 ${seed}`));
  expect(first.stderr).toMatch(/did not converge in 1 iteration\b/);
  expect(first.stdout).not.toBe(second.stdout);
  const { stdout, stderr } = runIca('--max-iterations 1 --tolerance 2');
  expect(Preprocessor.fromJSON(stdout).steps[1].converged).toBe(true);
  expect(stderr).not.toContain('converge');
});

test('apply --outlier-scores appends both scores', () => {
  // "a" has a standard deviation of 1, and "b" is constant.
  const rows = [-1, 0, 1].map((a) => [a, 5]);
  const model = JSON.stringify(fit(rows, 'pca', { columns: ['a', 'b'] }));
  const { stdout } = createSandbox({ 'm.json': model }).runCli(
    'apply m.json - --outlier-scores',
    'a,b,id\n-2,8,p\n1,5,q\n',
  );
  const [header, ...lines] = stdout.trim().split('\n');
  expect(header).toBe('pc1,id,mahalanobis,reconstruction_error');
  expect(lines.flatMap((line) => line.split(',').slice(2).map(Number))).toEqual(
    [2, 9, 1, 0].map((score) => expect.closeTo(score, 12)),
  );
});
