/** The `data` section of `<sphering-lab>`. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { compare, inspect, train } from '../../src/analysis/index.ts';
import { fit, Preprocessor } from '../../src/index.ts';
import { loadTable, openTable } from '../../src/io/index.ts';
import { clickButton, createCsv, embedLab, getEvents, getText, uploadFile, waitForResult, waitUntil } from './lab.ts';

const DATA_SECTION_HTML = '<sphering-lab section="data"></sphering-lab>';
const REPRODUCIBLE = { reproducible: true };
const wineCsv = readFileSync('test/fixtures/data/wine.csv');
const createColumnNameReader = (page) => async () =>
  (await getEvents(page, 'result')).at(-1)?.result.inspection.columns.map(({ name }) => name);

async function readDownload(page, buttonName) {
  const [download] = await Promise.all([page.waitForEvent('download'), clickButton(page, buttonName)]);
  return readFileSync(await download.path(), 'utf8');
}

test('inspects, compares and fits a dropped file with the same results as Node and no network requests', async () => {
  const { page, errors } = await embedLab(DATA_SECTION_HTML);
  const requests = [];
  page.context().on('request', (request) => requests.push(request.url()));
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'wine.csv'));
    return transfer;
  }, wineCsv.toString());
  await page.locator('.drop').dispatchEvent('drop', { dataTransfer });

  const table = await openTable(wineCsv, { name: 'wine.csv', label: 'cultivar' });
  expect((await waitForResult(page, 'data')).inspection).toEqual(await inspect(table, REPRODUCIBLE));
  await clickButton(page, 'Compare methods');
  const { comparison } = await waitForResult(page, 'data', {}, 'comparison');
  expect(comparison).toEqual(await compare(table, REPRODUCIBLE));
  expect(await getText(page, '.stack li')).toContain(`is ${(100 * comparison.test.score.mean).toFixed(1)}%`);

  const { x, features } = await loadTable(table);
  const expectDownload = async (step) => {
    const preprocessor = Preprocessor.fromJSON(await readDownload(page, 'Download the preprocessor'));
    expect(preprocessor.columns).toEqual(features);
    expect([...preprocessor.transform(x).data]).toEqual(
      Array.from(fit(x, step).transform(x).data, (value) => expect.closeTo(value, 9)),
    );
  };
  await expectDownload(comparison.recommended);
  await page.getByRole('combobox', { name: 'Method' }).selectOption('min-max');
  await expectDownload('min-max');
  expect(requests.filter((url) => !url.startsWith('blob:'))).toEqual([]);
  expect(errors).toEqual([]);
});

test('infers the label column, which can be changed or unset', async () => {
  const { page } = await embedLab(DATA_SECTION_HTML);
  const getLastLabel = async () => (await getEvents(page, 'result')).at(-1)?.result.inspection.label;
  await uploadFile(page, 'a.csv', createCsv(['a', 'Target', 'c', 'kind']));
  await waitUntil(getLastLabel).toMatchObject({ name: 'Target', task: 'regression' });
  await page.getByRole('combobox', { name: 'Label' }).selectOption({ label: 'kind' });
  await waitUntil(getLastLabel).toMatchObject({ name: 'kind', task: 'classification' });
  await page.getByRole('combobox', { name: 'Label' }).selectOption('');
  await waitUntil(getLastLabel).toBeNull();
  expect(await page.getByRole('button', { name: 'Compare methods' }).count()).toBe(0);
});

test('announces the guessed label, which is not an id, a date or mostly distinct text', async () => {
  const { page } = await embedLab(DATA_SECTION_HTML);
  const lines = createCsv(['a', 'b', 'origin'])
    .split('\n')
    .map((line, i) => `${line},${i ? `model ${i % 50} GT,2024-03-${10 + (i % 20)},${7 * i}` : 'name,sold,order_id'}`);
  await uploadFile(page, 'cars.csv', lines.join('\n'));
  expect((await waitForResult(page, 'data')).inspection.label.name).toBe('origin');
  expect(await getText(page, '.label-notice')).toContain('guessed to be "origin"');
  await page.getByRole('combobox', { name: 'Label' }).selectOption({ label: 'a' });
  await waitUntil(() => getText(page, '.label-notice')).toBe('');
  await uploadFile(page, 'points.csv', createCsv(['x', 'y', 'label']));
  await waitUntil(() => getText(page, '.label-notice')).toContain('"label"');
});

test('skips a range of lines, and explains an invalid list in Chinese', async () => {
  const { page } = await embedLab('<sphering-lab section="data" lang="zh"></sphering-lab>');
  const getRowCount = async () => (await getEvents(page, 'result')).at(-1)?.result.inspection.rows;
  await uploadFile(page, 'a.csv', createCsv(['a', 'b', 'c']));
  await page.getByText('更多选项').click();
  const input = page.getByRole('textbox', { name: '要跳过的行' });
  const enterLines = (text) => input.fill(text).then(() => input.press('Enter'));
  await enterLines('2-4');
  await waitUntil(getRowCount).toBe(57);
  expect(await page.locator('.preview .skipped th').allTextContents()).toEqual(['2', '3', '4']);
  await enterLines('4-two');
  await waitUntil(() => getText(page, '.data .hint')).toMatch(/^请输入行号[^a-z]*$/);
  await enterLines('９，２～５');
  await waitUntil(getRowCount).toBe(55);
  expect([await input.inputValue(), await getText(page, '.data .hint')]).toEqual(['2-5, 9', '']);
  expect(await getEvents(page, 'error')).toEqual([]);
});

test.each([
  ['opens', ''],
  ['fails to open', 'cm,kg,\n'],
])('previews the table below 11 title lines of a file that %s', async (_, unitRow) => {
  const { page } = await embedLab(DATA_SECTION_HTML);
  const title = Array.from({ length: 11 }, (_, i) => `Title line ${i}\n`).join('');
  await uploadFile(page, 'a.csv', title + createCsv(['a', 'b', 'c']).replace('\n', `\n${unitRow}`));
  await waitUntil(() => page.locator('.preview tbody th').allTextContents()).toEqual(
    Array.from({ length: 10 }, (_, i) => String(10 + i)),
  );
  expect(await page.locator('.preview .skipped th').allTextContents()).toEqual(['10', '11']);
  expect(await getText(page, '.preview .marked th')).toBe('12');
  expect(await page.locator('[name=headerLine] option').allTextContents()).toContain('Line 1');
});

test('loads the example dataset without a file', async () => {
  const { page } = await embedLab(DATA_SECTION_HTML);
  await clickButton(page, 'Try it on example digits');
  expect((await waitForResult(page, 'data')).inspection).toMatchObject({ rows: 400, label: { name: 'digit' } });
});

test('escapes HTML in file, column and class names', async () => {
  const { page, errors } = await embedLab(DATA_SECTION_HTML);
  const names = ['<u>a</u>', '"><u>b</u>', '</option><u>c', '__proto__', '<u>kind'];
  await uploadFile(page, '<u>file.csv', `${createCsv(names, ['<u>no', '<u>yes'])}\n1,2,3,4,<u>rare`);
  await clickButton(page, 'Compare methods');
  await waitForResult(page, 'data', {}, 'comparison');
  await waitUntil(() => page.locator('.chart').count()).toBeGreaterThanOrEqual(3);
  expect(await page.getByRole('combobox', { name: 'Label' }).locator('option').allTextContents()).toEqual([
    ...names,
    '(none)',
  ]);
  expect(await page.locator('.chart').last().textContent()).toContain(names[1]);
  expect(await getText(page, '.board')).toMatch(/<u>file\.csv.*<u>a<\/u>.*<u>rare/s);
  expect(await page.locator('u').count()).toBe(0);
  expect(errors).toEqual([]);
});

test('suggests the encoding of a GBK file, and retains column roles when the encoding changes', async () => {
  const { page } = await embedLab('<sphering-lab section="data" lang="zh"></sphering-lab>');
  const rows = createCsv(['a', 'b', 'c', 'd']).replace(/.*/, '');
  // 身高,体重,z,类别
  await uploadFile(
    page,
    'gbk.csv',
    Buffer.concat([Buffer.from('c9edb8df2ccce5d6d82c7a2cc0e0b1f0', 'hex'), Buffer.from(rows)]),
  );
  expect(await page.getByRole('alert').innerText()).toContain('文件编码');
  await page.locator('[name=role]').nth(1).selectOption('ignore');
  await clickButton(page, '文件编码：GBK');
  await waitUntil(createColumnNameReader(page)).toEqual(['身高', 'z']);
});

const VALID_CSV = createCsv(['a', 'b', 'c']);

test.each([
  ['blanks written as -', `${VALID_CSV}\n1,-,no`, /as missing/, 61],
  ['blanks written as 无', `${VALID_CSV}\n1,无,no`, /as missing/, 61],
  ['a row of units', VALID_CSV.replace('\n', '\ncm,kg,\n'), /Skip line 2/, 60],
  [
    'one id among numbers',
    VALID_CSV.split('\n')
      .map((line, i) => `${i === 0 ? 'code' : i === 51 ? '1051A' : 1000 + 7 * i},${line}`)
      .join('\n'),
    /Read as text/,
    60,
  ],
])('offers a fix button for a file with %s', async (_, contents, fixLabel, expectedRowCount) => {
  const { page } = await embedLab(DATA_SECTION_HTML);
  await uploadFile(page, 'messy.csv', contents);
  expect(await page.getByRole('alert').innerText()).not.toMatch(/`|--/);
  await page.locator('.fixes').getByRole('button', { name: fixLabel }).click();
  await waitUntil(createColumnNameReader(page)).toEqual(['a', 'b']);
  expect((await waitForResult(page, 'data')).inspection.rows).toBe(expectedRowCount);
});

test('applies the header row and missing codes, and excludes an id column unless its role is keep', async () => {
  const { page } = await embedLab(DATA_SECTION_HTML);
  const rows = VALID_CSV.split('\n').map((line, i) => `${i || 'id'},${line}`);
  await uploadFile(page, 'a.csv', ['title,of,this,table', ...rows, '61,1,-999,no'].join('\n'));
  await page.getByRole('combobox', { name: 'Header row' }).selectOption('2');
  await page.getByRole('textbox', { name: 'Missing-value codes' }).fill('-999, ?');
  await page.keyboard.press('Enter');
  await waitUntil(async () => (await getEvents(page, 'result')).at(-1)?.result.inspection.missing.cells).toBe(1);
  expect(await createColumnNameReader(page)()).toEqual(['a', 'b']);
  await page.getByRole('combobox', { name: 'Role of id' }).selectOption('keep');
  await waitUntil(createColumnNameReader(page)).toEqual(['id', 'a', 'b']);
});

test('reports an empty file and an image in Chinese, and opens XLSX and JSON files', async () => {
  const { page, errors } = await embedLab('<sphering-lab section="data" lang="zh"></sphering-lab>');
  for (const [name, contents] of [
    ['empty.csv', ''],
    ['lab.png', readFileSync('docs/lab.png')],
  ]) {
    await uploadFile(page, name, contents);
    await waitUntil(() => getText(page, '[role=alert]')).toContain(name);
    expect((await getText(page, '.failure')).replace(name, '')).not.toMatch(/GBK|[a-z]{3,} [a-z]{3,}/);
  }
  expect(await getEvents(page, 'error')).toMatchObject([{ section: 'data' }, { section: 'data' }]);
  await uploadFile(page, 'club.xlsx', readFileSync('test/fixtures/formats/club.xlsx'));
  await waitForResult(page, 'data');
  await uploadFile(page, 'a.json', JSON.stringify([1, 4, 2].map((p) => ({ p, q: p * p, kind: 'x' }))));
  await waitUntil(createColumnNameReader(page)).toEqual(['p', 'q']);
  expect(errors).toEqual([]);
});

test('trains on a copy of a file that was modified after selection, and predicts the same CSV as the CLI', async () => {
  const directory = mkdtempSync(join(tmpdir(), 'sphering-lab-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const [trainingPath, predictionPath] = ['first.csv', 'second.csv'].map((name) => join(directory, name));
  const lines = VALID_CSV.split('\n').map((line, i) => `${i ? ['north', 'south', 'east'][i % 3] : 'town'},${line}`);
  writeFileSync(trainingPath, lines.join('\n'));
  writeFileSync(predictionPath, 'note,b,a,town\n=1+1,10,0.5,north\n,,,\n"x, y",250,2,west\n');
  const model = await train(
    await openTable(readFileSync(trainingPath), { name: 'first.csv', label: 'c' }),
    REPRODUCIBLE,
  );

  const { page, errors } = await embedLab(DATA_SECTION_HTML);
  await page.locator('[name=table]').setInputFiles(trainingPath);
  await waitForResult(page, 'data');
  writeFileSync(trainingPath, 'something else');
  await clickButton(page, 'Train a model');
  expect((await waitForResult(page, 'data', {}, 'training')).training).toEqual(model.report);
  expect(await getText(page, '.facts')).not.toMatch(/Excluded\s+"town"/);
  expect(Preprocessor.fromJSON(await readDownload(page, 'Download the preprocessor')).outputColumns).toContain(
    'town=north',
  );
  writeFileSync(join(directory, 'model.json'), await readDownload(page, 'Download the model'));
  expect(readFileSync(join(directory, 'model.json'), 'utf8')).toBe(JSON.stringify(model));

  await page.locator('[name=new-rows]').setInputFiles(predictionPath);
  const cliOutput = execFileSync(
    'node',
    ['src/cli/index.ts', 'predict', join(directory, 'model.json'), predictionPath, '--bom'],
    {
      stdio: 'pipe',
    },
  );
  expect(await readDownload(page, 'Download the predictions')).toBe(String(cliOutput));
  expect(await getText(page, '.board')).toMatch(/not seen in training.*town/);
  expect(errors).toEqual([]);
});

async function trainOnValidCsv() {
  const lab = await embedLab(DATA_SECTION_HTML);
  await uploadFile(lab.page, 'a.csv', VALID_CSV);
  await clickButton(lab.page, 'Train a model');
  await waitForResult(lab.page, 'data', {}, 'training');
  return lab;
}

test('shows metrics, curves, importance, the biplot and clipped cells, and keeps them after a comparison', async () => {
  const { page, errors } = await trainOnValidCsv();
  await uploadFile(page, 'new.csv', 'a,b,备注\n0.5,10,北京\n1e9,200,上海\n', 'new-rows');
  const predictions = await readDownload(page, 'Download the predictions');
  expect(predictions).toMatch(/^\ufeffa,b,备注,prediction\n0.5,10,北京,no\n/);
  const model = await readDownload(page, 'Download the model');

  await clickButton(page, 'Compare methods');
  await waitUntil(() => page.locator('.stage').allTextContents()).toEqual([
    'Method comparison',
    'The model',
    'Predict new rows',
    'The shape of the data',
  ]);
  expect(await readDownload(page, 'Download the model')).toBe(model);
  expect(await readDownload(page, 'Download the predictions')).toBe(predictions);
  for (const title of ['ROC curve', 'Precision-recall curve', 'Calibration', 'Permutation importance', 'Biplot']) {
    const figure = page.locator('figure', { has: page.getByRole('heading', { name: title, exact: true }) });
    await figure.scrollIntoViewIfNeeded();
    await waitUntil(() => figure.locator('svg').count()).toBeGreaterThan(0);
  }
  const text = await getText(page, '.board');
  expect(text).toMatch(/ROC AUC.*Log loss.*outside the training range: 1 row in "a"/s);
  expect(text).toContain('learning rate is chosen by validation loss');
  expect(text).not.toContain('best learning rate');
  expect(errors).toEqual([]);
});

test('offers only effective fixes when predicting, and leaves a skipped line blank', async () => {
  const { page } = await trainOnValidCsv();
  await uploadFile(page, 'new.csv', 'a,b\n0.5,10\n0.1,20\n2.5,oops\n2,250\n', 'new-rows');
  await waitUntil(() => page.locator('.fixes button').allTextContents()).toEqual([
    'Treat "oops" as missing',
    'Skip line 4',
  ]);
  expect(await getText(page, '[role=alert]')).not.toMatch(/exclude|as text/i);
  await clickButton(page, 'Skip line 4');
  expect(await readDownload(page, 'Download the predictions')).toBe(
    '\ufeffa,b,prediction\n0.5,10,no\n0.1,20,no\n,,\n2,250,yes\n',
  );
  expect(await getText(page, '.board')).toContain('Skipped lines (4) are left blank');
});

test('recommends "no preprocessing" if raw input ties with the best method', async () => {
  const { page } = await embedLab(DATA_SECTION_HTML);
  const rows = Array.from({ length: 80 }, (_, i) => [(i % 2) * 4 - 2 + Math.sin(i) / 2, Math.cos(i * i), 'ny'[i % 2]]);
  await uploadFile(page, 'a.csv', ['a,b,c', ...rows].join('\n'));
  await clickButton(page, 'Compare methods');
  expect((await waitForResult(page, 'data', {}, 'comparison')).comparison.recommended).toBe('none');
  await waitUntil(() => getText(page, '.verdict')).toContain('Recommended: no preprocessing, at');
});

test('reports accuracy differences in percentage points', async () => {
  const { page } = await embedLab(DATA_SECTION_HTML);
  const lines = String(wineCsv).split('\n');
  await uploadFile(page, 'wine.csv', [lines[0], ...lines.slice(1).filter((_, i) => i % 4 === 0)].join('\n'));
  await clickButton(page, 'Compare methods');
  await waitForResult(page, 'data', {}, 'comparison');
  const reportText = await getText(page, '.stack li');
  expect(reportText).toMatch(/\d percentage points/);
  expect(reportText).not.toMatch(/(gap of|by) 0\.\d+(?![\d ]*percentage points)/);
});
