import { readFileSync } from 'node:fs';
import { parseHTML } from 'linkedom';
import { describe, expect, test } from 'vitest';
import { train } from '../../src/analysis/index.ts';
import { fit, Predictor } from '../../src/index.ts';
import { toNpy } from '../../src/io/index.ts';
import { createArray, createTwoClassColumns, formatCsv, openFixtureTable, sampleNormal } from '../analysis/tables.ts';
import { createSandbox } from './sandbox.ts';

const FAST_SEARCH_FLAGS = '--methods standardize --learning-rates 0.01 --steps 200';
const wineCsv = readFileSync('test/fixtures/data/wine.csv');
const parseCells = (text: string) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => line.split(','));

/** `price` is a deterministic function of `size` and `town`. */
function createHousingColumns(rowCount = 120) {
  const size = sampleNormal(rowCount, 1).map((value) => Math.round(900 + 200 * value) / 10);
  const town = createArray(rowCount, (i) => ['Ely', 'Rye', 'Wem'][i % 3]);
  return { size, town, price: size.map((value, i) => 3000 * value + 50_000 * (i % 3)) };
}

describe('sphering train', () => {
  test('saves the same model as the library, and --json prints its report', async () => {
    const { runCli, readFile } = createSandbox({ 'wine.csv': wineCsv });
    const { stdout } = runCli(`train wine.csv -l cultivar ${FAST_SEARCH_FLAGS} --balanced --json -o m.json`);
    const options = { methods: ['standardize'], learningRates: [0.01], steps: 200, balanced: true } as const;
    const model = await train(await openFixtureTable('wine', 'cultivar'), options);
    expect([JSON.parse(String(readFile('m.json'))), JSON.parse(stdout)]).toEqual([model.toJSON(), model.report]);
  });

  test('reports the test score and the confusion matrix in text and HTML', () => {
    const { runCli, readFile } = createSandbox({ 'a.csv': formatCsv(createTwoClassColumns(200)) });
    const { stdout } = runCli(`train a.csv -l y ${FAST_SEARCH_FLAGS} -o m.json --html a.html`);
    const { score, confusion } = Predictor.fromJSON(String(readFile('m.json'))).report.test;
    const conclusion = `the model's balanced accuracy is ${(100 * score.mean).toFixed(1)}%`;
    const negativeIndex = confusion.classes.indexOf('no');
    expect(stdout).toContain(conclusion);
    expect(stdout).toMatch(
      new RegExp(
        `\\nno +${confusion.counts[negativeIndex][negativeIndex]} +${confusion.counts[negativeIndex][1 - negativeIndex]}\\n`,
      ),
    );
    const { document } = parseHTML(String(readFile('a.html')));
    expect(document.querySelector('.conclusion').textContent).toContain(conclusion);
    expect(document.body.textContent).toContain('Confusion matrix');
  });

  test('plots regression residuals with Chinese labels', () => {
    const { stdout } = createSandbox({ 'a.csv': formatCsv(createHousingColumns()) }).runCli(
      `train a.csv -l price ${FAST_SEARCH_FLAGS} --lang zh`,
    );
    expect(stdout).toMatch(/真实值 − 预测值\n(.*\|.*\n){13}/);
    expect(stdout.replace(/size|town|price|ReLU|Adam|--task classification/g, '')).not.toMatch(/[a-z]{3}/);
  });

  test('warns when the model does not outperform the baseline', () => {
    const { b, y } = createTwoClassColumns();
    const { status, stdout } = createSandbox({ 'a.csv': formatCsv({ b, y }) }).runCli(
      `train a.csv -l y ${FAST_SEARCH_FLAGS} -o m.json`,
    );
    expect([status, stdout]).toEqual([0, expect.stringContaining('does not outperform the baseline')]);
  });

  test('uses the latest rows as the test set unless --no-time is set', () => {
    const day = createArray(100, (i) => new Date(Date.UTC(2024, 0, 1 + i)).toISOString().slice(0, 10));
    const { runCli } = createSandbox({ 'a.csv': formatCsv({ ...createTwoClassColumns(), day }) });
    expect(runCli(`train a.csv -l y ${FAST_SEARCH_FLAGS}`).stdout).toMatch(
      /Time +.*"day".*--no-time.*Test +the latest/s,
    );
    expect(runCli(`train a.csv -l y ${FAST_SEARCH_FLAGS} --no-time`).stdout).toMatch(/Test +\d+ rows held out/);
  });

  test('distinguishes the per-period baseline from the training mean for a drifting target', () => {
    const day = createArray(100, (i) => new Date(Date.UTC(2024, 0, 1 + i)).toISOString().slice(0, 10));
    // A step function plus noise that is independent of the features. The first 80 rows have a mean of 50.
    const y = createArray(100, (i) => (i < 40 ? 0 : 100) + (i % 4 < 2 ? 0.25 : -0.25));
    const { runCli } = createSandbox({ 'a.csv': formatCsv({ day, a: createArray(100, (i) => (i % 2) + 0.5), y }) });
    const { stdout } = runCli(`train a.csv -l y --task regression ${FAST_SEARCH_FLAGS}`);
    expect(stdout).toMatch(
      /not available at prediction time.*does not significantly outperform each period's own mean/s,
    );
    expect(stdout).toContain('the training mean gives 50.');
  });

  test.each([
    ['-o wine.csv', /wine\.csv.*wine\.csv/],
    ['-o out.csv', /out\.csv.*\.json/],
    ['-o a.json --html ./a.json', /--html.*--output.*a\.json/],
    ['-o - --json', /--json.*--output/],
  ])('%s fails before training', (flags, message) => {
    const result = createSandbox({ 'wine.csv': wineCsv }).runCli(`train wine.csv -l cultivar ${flags}`);
    expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
  });
});

describe('sphering predict', () => {
  test('matches columns by name, passes them through, keeps empty rows and counts unseen categories', () => {
    const inferenceCsv = 'note,TOWN,size\nfirst,Wem,90\n,,\nnew town,Oz,100\nno size,Ely,\n';
    const { runCli, readFile } = createSandbox({ 'a.csv': formatCsv(createHousingColumns()), 'b.csv': inferenceCsv });
    runCli(`train a.csv -l price ${FAST_SEARCH_FLAGS} -o m.json`);
    const { stdout, stderr } = runCli('predict m.json b.csv');
    const records = [
      { town: 'Wem', size: 90 },
      { town: 'Oz', size: 100 },
      { town: 'Ely', size: null },
    ];
    const [first, second, third] = Predictor.fromJSON(String(readFile('m.json'))).predict(records);
    expect(stdout).toBe(
      `note,TOWN,size,prediction\nfirst,Wem,90,${first}\n,,,\nnew town,Oz,100,${second}\nno size,Ely,,${third}\n`,
    );
    expect(Math.abs(first - 370_000)).toBeLessThan(20_000);
    expect(stderr).toContain('1 row in "town"');
    expect(runCli('predict m.json b.csv --probabilities')).toMatchObject({ status: 2, stdout: '' });
    expect(runCli('predict m.json -', 'size\n1\n').stderr).toContain('"town"');
  });

  test('writes probabilities across batches and preserves an existing prediction column', () => {
    const { a, b, y } = createTwoClassColumns(20_000, 5);
    const { runCli } = createSandbox({
      'a.csv': formatCsv(createTwoClassColumns(200)),
      'b.csv': formatCsv({ b, a, prediction: y }),
    });
    runCli(`train a.csv -l y ${FAST_SEARCH_FLAGS} -o m.json`);
    const [header, ...rows] = parseCells(runCli('predict m.json b.csv --probabilities').stdout);
    expect(header.toSorted()).toEqual(['a', 'b', 'prediction', 'prediction (2)', 'probability_no', 'probability_yes']);
    expect(rows.map((row) => row[2])).toEqual(y);
    const positiveIndex = header.indexOf('probability_yes');
    expect(rows.filter((row) => (row[3] === 'yes') !== Number(row[positiveIndex]) > 0.5)).toEqual([]);
    expect(rows.filter((row) => row[2] === row[3]).length).toBeGreaterThan(0.85 * rows.length);
  });

  test('accepts an array with or without the id column that training excluded', () => {
    const { a, b, y } = createTwoClassColumns(100);
    const rows = createArray(100, (i) => [i, a[i], b[i]]);
    const [withIds, withoutIds] = [rows, rows.map((row) => row.slice(1))].map((x) => toNpy(x));
    const { runCli } = createSandbox({ 'a.npy': withIds, 'b.npy': withoutIds, 'y.csv': formatCsv({ y }) });
    runCli(`train a.npy --labels y.csv ${FAST_SEARCH_FLAGS} -o m.json`);
    const { stdout } = runCli('predict m.json a.npy --probabilities');
    expect(parseCells(stdout)).toHaveLength(101);
    expect(runCli('predict m.json b.npy --probabilities').stdout).toBe(stdout);
  });

  test('suggests sphering apply for a saved Preprocessor', () => {
    const { runCli } = createSandbox({ 'm.json': JSON.stringify(fit([[1], [2]], 'center')) });
    expect(runCli('predict m.json -', 'a\n1\n')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('sphering apply'),
    });
  });
});
