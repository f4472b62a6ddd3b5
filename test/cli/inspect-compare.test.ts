import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { parseHTML } from 'linkedom';
import { describe, expect, test } from 'vitest';
import { compare, inspect } from '../../src/analysis/index.ts';
import { fit, Preprocessor } from '../../src/index.ts';
import { createArray, createTwoClassColumns, formatCsv, openFixtureTable, sampleNormal } from '../analysis/tables.ts';
import { createSandbox } from './sandbox.ts';

const wineCsv = readFileSync('test/fixtures/data/wine.csv');
const FAST_SEARCH_FLAGS = '--methods none,standardize --learning-rates 0.01 --steps 100';

/** Runs `sphering compare`, then runs the `sphering fit` command on its last output line in a shell. */
function runSuggestedCommand(
  { runCli, runShell, readFile }: ReturnType<typeof createSandbox>,
  commandLine: string,
  dataPath: string,
) {
  const { recipe } = JSON.parse(runCli(`${commandLine} --json -- ${dataPath}`).stdout);
  const { status, stderr } = runShell(runCli(`${commandLine} -- ${dataPath}`).stdout.trim().split('\n').at(-1));
  expect(status, stderr).toBe(0);
  return { recipe, model: Preprocessor.fromJSON(String(readFile('model.json'))) };
}

describe('sphering inspect', () => {
  test('prints the shape, the condition numbers and the findings', () => {
    const { stdout, stderr, status } = createSandbox({ 'wine.csv': wineCsv }).runCli(
      'inspect wine.csv --label cultivar',
    );
    expect([status, stderr]).toEqual([0, '']);
    expect(stdout).toContain('178 rows × 13 numeric columns');
    expect(stdout).toMatch(/condition number +1.21×10⁷ +45.5/);
    expect(stdout).toMatch(/standard deviation of "proline"/);
  });

  test('--json matches the library result for data on standard input', async () => {
    const { stdout } = createSandbox().runCli('inspect - --label cultivar --json', wineCsv);
    expect(JSON.parse(stdout)).toEqual(await inspect(await openFixtureTable('wine', 'cultivar')));
  });

  test('lists non-numeric columns separately from excluded columns', () => {
    const { stdout } = createSandbox().runCli('inspect - --ignore b', formatCsv(createTwoClassColumns()));
    expect(stdout).toMatch(/Non-numeric +"y" \(text\).*\nExcluded +"b" \(ignored\)\n/);
  });

  test('reports missing values, constant columns and linearly dependent columns', () => {
    const { stdout } = createSandbox({
      'a.csv': 'a,k,b,sum\n1,7,2,3\n2,7,1,3\n4,7,4,8\n3,7,,9\n0,7,5,5\n6,7,1,7\n',
    }).runCli('inspect a.csv');
    expect(stdout).toMatch(/Missing +1 value in 1 row: "b" \(1\)/);
    expect(stdout).toMatch(/Constant +"k"\nDependent +"sum"/);
  });
});

describe('sphering compare', () => {
  test('prints the plan, the ranking and the recommendation in that order', () => {
    const { stdout, stderr, status } = createSandbox({ 'wine.csv': wineCsv }).runCli(
      `compare wine.csv -l cultivar ${FAST_SEARCH_FLAGS}`,
    );
    expect([status, stderr]).toEqual([0, '']);
    expect(stdout).toMatch(/Plan\n.*\d+ runs.*\nstandardize .* best .*\nnone .* (worse|pruned) .*\nbaseline +33.3%/s);
    expect(stdout).toMatch(/Recommended: standardize.*outperforms raw input.*On the 36 test rows/s);
    expect(stdout).toMatch(/sphering fit wine.csv --label cultivar --method standardize .*-o model.json\n$/);
  });

  test('--json matches the library result and moves the plan to standard error', async () => {
    const { stdout, stderr } = createSandbox().runCli(
      `compare - -l cultivar ${FAST_SEARCH_FLAGS} --seed 3 --json`,
      wineCsv,
    );
    const options = { methods: ['none', 'standardize'], learningRates: [0.01], steps: 100, seed: 3 } as const;
    expect(JSON.parse(stdout)).toEqual(await compare(await openFixtureTable('wine', 'cultivar'), options));
    expect(stderr).toMatch(/Plan\n.*\d+ runs/s);
  });

  test('exits with code 0 and no recommendation for uninformative features', () => {
    const { b, y } = createTwoClassColumns();
    const { stdout, status } = createSandbox({ 'a.csv': formatCsv({ b, y }) }).runCli(
      `compare a.csv -l y ${FAST_SEARCH_FLAGS}`,
    );
    expect(status).toBe(0);
    expect(stdout).toContain('No recommendation');
    expect(stdout).not.toContain('sphering fit');
  });

  test('resolves a positional --label by name in a test file with reordered columns', () => {
    const { a, b, y } = createTwoClassColumns(40, 2);
    const { runCli } = createSandbox({ 'a.csv': formatCsv(createTwoClassColumns()), 'b.csv': formatCsv({ y, b, a }) });
    const { plan, test: testResult } = JSON.parse(
      runCli(`compare a.csv -l 3 --test b.csv ${FAST_SEARCH_FLAGS} --json`).stdout,
    );
    expect(plan).toMatchObject({ trainingRows: 100, testRows: 40 });
    expect(testResult.score.mean).toBeGreaterThan(0.7);
  });

  test('reads gzipped IDX files with their labels', () => {
    const encodeIdx = (shape: number[], bytes: number[]) =>
      gzipSync(Buffer.from([0, 0, 8, shape.length, ...shape.flatMap((size) => [0, 0, 0, size]), ...bytes]));
    const createImages = (rows: number, seed: number) =>
      encodeIdx(
        [rows, 2, 2],
        sampleNormal(4 * rows, seed).map((value, index) => Math.round(100 + 15 * value + 30 * ((index >> 2) % 2))),
      );
    const createLabels = (rows: number) =>
      encodeIdx(
        [rows],
        createArray(rows, (i) => i % 2),
      );
    const { runCli } = createSandbox({
      x: createImages(100, 1),
      y: createLabels(100),
      tx: createImages(40, 2),
      ty: createLabels(40),
    });
    const result = JSON.parse(
      runCli(`compare x --labels y --test tx --test-labels ty ${FAST_SEARCH_FLAGS} --json`).stdout,
    );
    expect(result).toMatchObject({ recommended: 'standardize', plan: { testRows: 40 } });
  });

  test('reports the detected group column, and excludes it with --no-group', () => {
    const { runCli } = createSandbox({
      'a.csv': formatCsv({ ...createTwoClassColumns(), patient_id: createArray(100, (i) => i % 20) }),
    });
    expect(runCli(`compare a.csv -l y ${FAST_SEARCH_FLAGS}`).stdout).toMatch(/Groups +.*"patient_id"/);
    expect(runCli(`compare a.csv -l y ${FAST_SEARCH_FLAGS} --no-group`).stdout).toMatch(/Excluded +"patient_id" \(id/);
  });
});

test.each([
  ['compare wine.csv', 2, /--label/],
  ['compare wine.csv -l kind', 2, /"kind"/],
  ['compare wine.csv -l cultivar --steps 0', 2, /--steps/],
  ['compare wine.csv -l cultivar --test-labels wine.csv', 2, /--test-labels .*--test\b/],
  ['compare wine.csv -l cultivar --test wine.csv', 1, /wine\.csv.*\b178\b/],
  ['compare wine.csv -l cultivar --html no/a.html', 1, /no.a\.html: no such file/],
  ['inspect wine.csv --html wine.csv', 2, /wine\.csv.*wine\.csv/],
  ['inspect wine.csv --json --html -', 2, /--json.*--html/],
])('%s fails before printing any result', (commandLine, code, message) => {
  const { stdout, stderr, status } = createSandbox({ 'wine.csv': wineCsv }).runCli(commandLine);
  expect([status, stdout]).toEqual([code, '']);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

describe('escaping of column names, labels and file names', () => {
  const markup = '</title><script>x()</script><b>&amp;';
  const escapes = '\u001b[2J\u009b31m\u0007';
  const shellSyntax = "id $(touch a) `touch b` '; touch c";
  const fileName = "-<b>&lt;'$(:>d).csv";
  const { a, b, y } = createTwoClassColumns();
  const files = {
    [fileName]: formatCsv({
      [markup]: a.map((value) => value + 1000),
      [`b${escapes}`]: b.map((value, i) => (i === 9 ? '' : value)),
      [shellSyntax]: createArray(100, (i) => i),
      [`id,${escapes}`]: createArray(100, (i) => 2 * i),
      '$y;': y.map((label) => (label === 'yes' ? markup : escapes)),
    }),
  };

  test.each(['inspect', `compare ${FAST_SEARCH_FLAGS}`])('%s escapes HTML and terminal output', (command) => {
    const sandbox = createSandbox(files);
    const { stdout, stderr } = sandbox.runCli(`${command} -l $y; --html a.html -- ${fileName}`);
    const { document } = parseHTML(sandbox.readFile('a.html').toString());
    expect(document.querySelectorAll('script, b')).toHaveLength(0);
    expect(document.querySelector('h1')?.textContent).toBe(fileName);
    expect(document.querySelector('main')?.textContent).toContain(markup);
    expect(stdout).toContain(markup);
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]/u);
  });

  test.each(['inspect --json', `compare ${FAST_SEARCH_FLAGS} --json`, 'fit -m center --missing mean'])(
    '%s escapes control characters in JSON',
    (command) => {
      const { stdout } = createSandbox(files).runCli(`${command} -l $y; -- ${fileName}`);
      expect(stdout).not.toMatch(/[^\P{Cc}\n]/u);
      expect(JSON.stringify(JSON.parse(stdout))).toContain(JSON.stringify(`b${escapes}`));
    },
  );

  test.skipIf(process.platform === 'win32')('the suggested command quotes shell metacharacters', () => {
    const sandbox = createSandbox(files);
    const { recipe, model } = runSuggestedCommand(sandbox, `compare ${FAST_SEARCH_FLAGS} -l $y;`, fileName);
    expect(model.columns).toEqual(recipe.columns);
    expect(model.columns).toContain(`b${escapes}`);
    expect([...'abcd'].filter((name) => existsSync(join(sandbox.cwd, name)))).toEqual([]);
  });
});

test.skipIf(process.platform === 'win32')('the suggested command reproduces the evaluated columns and steps', () => {
  const { a, y } = createTwoClassColumns();
  const columns = {
    row: createArray(100, (i) => i + 1),
    'a, in m': a.map((value, i) => (i % 10 ? value : -999)),
    'sex\\': createArray(100, (i) => 'fmm'[i % 3]),
    'port, first': createArray(100, (i) => 'SCQS'[i % 4 ? i % 3 : 0]),
    zip: createArray(100, (i) => 10_000 + (i % 5)),
    joined: createArray(100, (i) => `2024-0${1 + (i % 9)}-1${i % 7}`),
    unused: sampleNormal(100, 7),
    y,
  };
  const sandbox = createSandbox({ 'a.csv': formatCsv(columns) });
  const flags = '-l y --na -999 --text zip --ignore unused --no-time --methods quantile';
  const { recipe, model } = runSuggestedCommand(sandbox, `compare ${flags} --learning-rates 0.01 --steps 100`, 'a.csv');
  expect(recipe.columns).toEqual(['a, in m', 'sex\\', 'port, first', 'zip', 'joined']);

  const records = createArray(100, (i) => ({
    ...Object.fromEntries(recipe.columns.map((name) => [name, columns[name][i]])),
    'a, in m': i % 10 ? a[i] : null,
    zip: String(columns.zip[i]),
  }));
  const expectedModel = fit(records, 'quantile', { missing: recipe.missing, flagMissing: recipe.flagMissing });
  expect([model.outputColumns, model.transform(records)]).toEqual([
    expectedModel.outputColumns,
    expectedModel.transform(records),
  ]);
});

test('sphering compare rejects a label with 20,000 classes before training', () => {
  const rows = createArray(60_000, (i) => `${Math.sin(i).toFixed(4)},c${i % 20_000}\n`);
  const result = createSandbox().runCli('compare - -l y', `a,y\n${rows.join('')}`);
  expect(result).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(/"y".*--task regression/) });
});
