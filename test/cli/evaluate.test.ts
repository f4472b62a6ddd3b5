import { parseHTML } from 'linkedom';
import { describe, expect, test } from 'vitest';
import { evaluate, train } from '../../src/analysis/index.ts';
import { createArray, createTable, FAST_OPTIONS, formatCsv, sampleNormal } from '../analysis/tables.ts';
import { createSandbox } from './sandbox.ts';

/** 10% positives, with a ROC AUC of 0.82. */
function createImbalancedColumns(rowCount: number, seed: number) {
  const y = createArray(rowCount, (i) => (i % 10 ? 'ok' : 'fraud'));
  const a = sampleNormal(rowCount, seed).map((value, i) => value + 1.3 * Number(y[i] === 'fraud'));
  return { a, '<b>': sampleNormal(rowCount, seed + 100), y };
}

const columns = createImbalancedColumns(300, 2);
const model = await train(await createTable(createImbalancedColumns(400, 1)), FAST_OPTIONS);
const files = { 'm.json': JSON.stringify(model), 'a.csv': formatCsv(columns) };
const listFigures = (html: Buffer) =>
  Array.from(parseHTML(String(html)).document.querySelectorAll('figure'), ({ textContent }) => textContent).join();

test('sphering train reports the skill on a rare class, the ways to predict it, and the importances', () => {
  const { runCli, readFile } = createSandbox({ 'a.csv': formatCsv(createImbalancedColumns(1000, 1)) });
  const { stdout } = runCli('train a.csv -l y --methods standardize --learning-rates 0.03 --steps 60 --html a.html');
  expect(stdout).toMatch(/clearly outperforms the baseline.*--balanced.*--positive fraud --threshold 0\.1\n/s);
  expect(stdout).toMatch(/increase in log loss +95% interval\na +0\.\d+ .*\n<b> /);
  expect(listFigures(readFile('a.html'))).toMatch(
    /ROC curve.*Precision-recall.*Calibration.*Permutation importance.*<b>/s,
  );
});

describe('sphering evaluate', () => {
  test("prints the library's result as JSON, with the model's label and at a threshold", async () => {
    const { stdout } = createSandbox(files).runCli('evaluate m.json a.csv --json --positive fraud --threshold 0.2');
    const options = { positive: 'fraud', threshold: 0.2 };
    expect(JSON.parse(stdout)).toEqual(await evaluate(model, await createTable(columns), options));
  });

  test('writes a Chinese report with curves', () => {
    const { runCli, readFile } = createSandbox(files);
    const { stdout } = runCli('evaluate m.json a.csv --lang zh --html a.html');
    expect(stdout).toContain('平衡准确率');
    expect(stdout.replace(/fraud|--positive|--threshold/g, '')).not.toMatch(/[a-z]{3}/);
    expect(listFigures(readFile('a.html'))).toMatch(/ROC 曲线.*召回率曲线.*校准曲线.*混淆矩阵/s);
  });
});

describe('sphering predict', () => {
  test('applies --positive and --threshold', () => {
    const { runCli } = createSandbox(files);
    const { stdout } = runCli('predict m.json a.csv --probabilities --positive fraud --threshold 0.1');
    const rows = stdout
      .trimEnd()
      .split('\n')
      .slice(1)
      .map((line) => line.split(','));
    expect(rows.map((cells) => cells[3])).toEqual(rows.map((cells) => (Number(cells[4]) >= 0.1 ? 'fraud' : 'ok')));
    expect(runCli('predict m.json a.csv --threshold 0.1')).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(/--positive.*"fraud", "ok"/),
    });
  });

  test('counts out-of-range, blank and missing cells by column, but not empty rows', () => {
    const { runCli } = createSandbox(files);
    expect(runCli('predict m.json -', 'a,<b>,note\n99999,,x\n,,\n-500,,y\n1,,z\n,,w\n').stderr).toMatch(
      /training range: 2 rows in "a" \(such as 99999\).*every row: 4 rows in "<b>".*none in training: 1 row in "a"/s,
    );
    expect(runCli('predict m.json a.csv').stderr).toBe('');
  });
});
