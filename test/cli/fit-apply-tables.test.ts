/** `fit` and `apply` on tables with categorical columns, missing values, units and empty rows. */
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fit, Preprocessor, toRows } from '../../src/index.ts';
import { readTable } from '../io/helpers.ts';
import { createSandbox } from './sandbox.ts';

const PEOPLE_SAMPLE_CSV =
  'name,age,sex,class,member\nann,20,f,1,True\nbo,,m,2,False\ncy,30,m,1,True\ndi,70,f,2,False\n';
const peopleCsv = PEOPLE_SAMPLE_CSV + PEOPLE_SAMPLE_CSV.slice(PEOPLE_SAMPLE_CSV.indexOf('\n') + 1).repeat(19);
const getFirstLines = (text: string, count: number) => text.split('\n').slice(0, count);

/** Fits on one file, and applies the model to another. */
function fitThenApply(trainingCsv: string, fitFlags: string, inputCsv: string, applyFlags = '') {
  const sandbox = createSandbox({ 'a.csv': trainingCsv, 'b.csv': inputCsv });
  const fitRun = sandbox.runCli(`fit a.csv -o m.json ${fitFlags}`);
  expect(fitRun.status, fitRun.stderr).toBe(0);
  return { ...sandbox, ...sandbox.runCli(`apply m.json b.csv ${applyFlags}`.trim()) };
}

describe('sphering fit --encode', () => {
  test('one-hot encodes the listed columns in place and passes other text through', () => {
    const flags = '-m none --encode SEX,class --missing median --flag-missing';
    expect(getFirstLines(fitThenApply(peopleCsv, flags, peopleCsv).stdout, 3)).toEqual([
      'name,age,sex=f,sex=m,class=1,class=2,age:missing,member',
      'ann,20,1,0,1,0,0,True',
      'bo,30,0,1,0,1,1,False',
    ]);
  });

  test('preserves column order after a categorical column with missing values', () => {
    const rows = `sex,y,age\n${'f,a,20\nm,b,30\n,a,40\n'.repeat(20)}`;
    const { stdout } = fitThenApply(rows, '-m none --encode sex --missing median --flag-missing', rows);
    expect(getFirstLines(stdout, 2)).toEqual(['sex=f,sex=m,sex:missing,y,age', '1,0,0,a,20']);
  });

  test('encodes True as 1 and False as 0', async () => {
    const flags = 'x,flag\n1,True\n2,False\n';
    const { stdout } = fitThenApply(flags, '-m none --encode all', flags);
    const [header, ...rows] = stdout
      .trim()
      .split('\n')
      .map((line) => line.split(','));
    const columnIndex = header.findIndex((name) => /^flag(=true)?$/i.test(name));
    expect(rows.map((row) => row[columnIndex])).toEqual(['1', '0']);
  });

  test('reports the number of rows with unseen categories', () => {
    const { stdout, stderr } = fitThenApply(peopleCsv, '-m none --encode sex --ignore age,class', 'sex\nx\nf\nx\n');
    expect([stdout, stderr]).toEqual(['sex=f,sex=m\n0,0\n1,0\n0,0\n', expect.stringContaining('2 rows in "sex"')]);
  });

  test('reports categories of a high-cardinality column as rare or unseen', () => {
    const ids = `a,id\n${Array.from({ length: 100_000 }, (_, i) => `${i % 7},u${i}\n`).join('')}`;
    expect(fitThenApply(ids, '-m none --encode id', 'a,id\n1,u5\n').stderr).toMatch(/^Rare or unseen.*1 row in "id"/);
  });

  test('rejects the label column', () => {
    const { status, stderr } = createSandbox().runCli('fit - -m none -l sex --encode sex', peopleCsv);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/"sex".*--encode.*--label/)]);
  });
});

describe('sphering fit step flags', () => {
  const rows = Array.from({ length: 40 }, (_, i) => [1.3 ** i, Math.sin(i) + 5, (i * i) % 7]);
  const text = `a,b,c\n${rows.join('\n')}\n`;

  test.each([
    ['quantile --quantiles 10', { method: 'quantile', quantiles: 10 }],
    ['bins,standardize --bins 3', [{ method: 'bins', bins: 3 }, 'standardize']],
    ['yeo-johnson,zca-cor --columns A,3', [{ method: 'yeo-johnson', columns: [0, 2] }, 'zca-cor']],
    ['pca,normalize --no-center --components 2', [{ method: 'pca', center: false, components: 2 }, 'normalize']],
  ])('-m %s matches the library result', async (flags, steps) => {
    const actual = (await readTable(fitThenApply(text, `-m ${flags}`, text).stdout)).rows.flat();
    const expected = toRows(fit(rows, steps as never).transform(rows)).flat();
    expect(actual).toEqual(expected.map((value) => expect.closeTo(value, 9)));
  });

  test('--float32 rounds the saved model and the output of apply', async () => {
    const { runCli, readFile, stdout } = fitThenApply(text, '-m zca', text, '--float32');
    const model = Preprocessor.fromJSON(String(readFile('m.json')));
    expect(JSON.parse(runCli('fit a.csv -m zca --float32').stdout)).toEqual(model.toFloat32().toJSON());
    const expected = toRows(model.transform(rows)).flat().map(Math.fround);
    expect((await readTable(stdout)).rows.flat().map(Math.fround)).toEqual(expected);
    runCli('apply m.json b.csv --float32 -o z.npy');
    expect([(await readTable(readFile('z.npy'))).rows.flat(), readFile('z.npy').length]).toEqual([
      expected,
      128 + 4 * 120,
    ]);
  });
});

test('sphering fit --sheet selects a worksheet', () => {
  const { runCli } = createSandbox({ 'club.xlsx': readFileSync('test/fixtures/formats/club.xlsx') });
  const { stdout } = runCli('fit club.xlsx --sheet totals --summary-rows drop -m center');
  expect([...Preprocessor.fromJSON(stdout).steps[0].mean]).toEqual([expect.closeTo(65 / 3), expect.closeTo(10 / 3)]);
});

describe('sphering apply with saved parse options', () => {
  test.each([
    ['a\n1\n-999\n3\n', 'a\n-1\n0\n1\n'],
    ['1,5\n-999,5\n3,5\n', '-1,0\n0,0\n1,0\n'],
  ])('reuses --na for %j', (text, expected) => {
    expect(fitThenApply(text, '-m center --na=-999 --missing mean', text).stdout).toBe(expected);
  });

  test.each([
    ['70 kg', '60 kg', '80000 g', /"w".*(kg.*\bg\b|\bg\b.*kg)/],
    ['50%', '60%', '50', /"w".*%/],
  ])('after fitting on %s and %s, rejects %s', (first, second, inferenceValue, message) => {
    const { status, stdout, stderr } = fitThenApply(`w\n${first}\n${second}\n`, '-m center', `w\n${inferenceValue}\n`);
    expect([status, stdout, stderr]).toEqual([1, '', expect.stringMatching(message)]);
  });

  test('--same-unit interprets unitless numbers in the training unit', () => {
    expect(fitThenApply('w\n70 kg\n60 kg\n', '-m center', 'w\n80\n', '--same-unit w').stdout).toBe('w\n15\n');
  });

  test('reuses the decimal separator', () => {
    expect(fitThenApply('a\tb\n1.200,5\t1\n7,25\t2\n', '-m none', 'a\tb\n1.234\t3\n').stdout).toBe('a,b\n1234,3\n');
  });
});

describe('sphering apply with empty rows', () => {
  const [trainingCsv, emptyRowCsv] = ['a,b\n1,2\n3,6\n', 'a,b\n1,2\n,\n3,7\n'];

  test.each([
    ['', '', 'a,b\n-1,-2\n,\n1,3\n'],
    [' --missing mean', '', 'a,b\n-1,-2\n,\n1,3\n'],
    [' --missing mean', '--missing mean', 'a,b\n-1,-2\n0,0\n1,3\n'],
    ['', '--missing drop', 'a,b\n-1,-2\n1,3\n'],
  ])('handles an empty CSV row after fit%s and apply %s', (fitFlags, applyFlags, expected) => {
    expect(fitThenApply(trainingCsv, `-m center${fitFlags}`, emptyRowCsv, applyFlags).stdout).toBe(expected);
  });

  test.each([
    ['', 'a\n-1\n""\n1\n'],
    [' --missing mean', 'a\n-1\n0\n1\n'],
  ])('handles a blank line in a single-column file after fit%s', (flags, expected) => {
    expect(fitThenApply('a\n1\n3\n', `-m center${flags}`, 'a\n1\n\n3\n').stdout).toBe(expected);
  });

  test('rejects an empty row for NPY output unless the model imputes', async () => {
    const { status, stderr, runCli, readFile } = fitThenApply(trainingCsv, '-m center', emptyRowCsv, '-o z.npy');
    expect([status, stderr]).toEqual([1, expect.stringMatching(/line 3.*--missing drop/)]);
    runCli('fit a.csv -m center --missing mean -o m.json');
    runCli('apply m.json b.csv -o z.npy');
    expect((await readTable(readFile('z.npy'))).rows.flat()).toEqual([-1, -2, 0, 0, 1, 3]);
  });
});
