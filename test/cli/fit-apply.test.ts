import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fit, Preprocessor, toRows } from '../../src/index.ts';
import { toNpy } from '../../src/io/index.ts';
import { readTable } from '../io/helpers.ts';
import { createSandbox } from './sandbox.ts';

const wineCsv = readFileSync('test/fixtures/data/wine.csv', 'utf8');
const wineRows = wineCsv
  .trim()
  .split('\n')
  .slice(1)
  .map((line) => line.split(',').slice(0, -1).map(Number));
/** Both columns standardize to [-1, 1]. */
const TWO_COLUMN_CSV = 'a,b\n1,100\n3,300\n';
const createModelJson = (options = {}): string => {
  const rows = [
    [1, 100],
    [3, 300],
  ];
  return JSON.stringify(fit(rows, 'standardize', { columns: ['a', 'b'], ...options }));
};

function computeMaxDifference(actual: number[][], expected: number[][]): number {
  const values = actual.flat();
  expect(values).toHaveLength(expected.flat().length);
  return Math.max(...expected.flat().map((value, i) => Math.abs(values[i] - value)));
}

describe('sphering fit', () => {
  test.each([
    ['zca --epsilon 0.5 --ddof 0 --unit-rms', { method: 'zca', epsilon: 0.5, ddof: 0, unitRms: true }],
    ['pca-cor --shrinkage auto --components 0.9', { method: 'pca-cor', shrinkage: 'auto', components: 0.9 }],
    ['robust,pca,min-max --components 3', ['robust', { method: 'pca', components: 3 }, 'min-max']],
    ['{"method":"cholesky","shrinkage":0.1} --reproducible', { method: 'cholesky', shrinkage: 0.1 }],
  ])('--method %s matches the library result', (flags, steps) => {
    const { stdout, stderr } = createSandbox().runCli(`fit - --method ${flags}`, wineCsv);
    const savedModel = Preprocessor.fromJSON(stdout);
    expect(savedModel.columns).toEqual(wineCsv.split('\n')[0].split(',').slice(0, -1));
    const expected = fit(wineRows, steps as never).transform(wineRows);
    expect(computeMaxDifference(toRows(savedModel.transform(wineRows)), toRows(expected))).toBeLessThan(1e-9);
    expect(stderr).toContain('"cultivar" (text)');
  });

  test('reports, drops or imputes a missing value according to --missing', () => {
    const { runCli } = createSandbox({ 'a.csv': '\ufeffa,b\r\n1,2\r\n\r\n3,4\r\n5,\r\n' });
    const failedRun = runCli('fit a.csv -m center');
    expect([failedRun.status, failedRun.stdout]).toEqual([1, '']);
    expect(failedRun.stderr).toMatch(/line 5, column "b".*--missing drop.*--missing mean/);
    const fitMeans = (strategy: string) => [
      ...Preprocessor.fromJSON(runCli(`fit a.csv -m center --missing ${strategy}`).stdout).steps[0].mean,
    ];
    expect([fitMeans('drop'), fitMeans('mean')]).toEqual([
      [2, 3],
      [3, 3],
    ]);
  });
});

describe('sphering apply', () => {
  test('matches columns by name', () => {
    const { runCli } = createSandbox({ 'ab.csv': TWO_COLUMN_CSV, 'ba.csv': 'B ,a\n100,3\n' });
    runCli('fit ab.csv -m standardize -o m.json');
    expect(runCli('apply m.json ba.csv').stdout).toBe('a,b\n1,-1\n');
    expect(runCli('apply m.json -', 'a,c\n1,2\n').stderr).toMatch(/^error: .*"b"/m);
  });

  test('passes unused columns through as text', () => {
    const data = ';a;name;b;y;\n0;1,0;=cmd();300;-1;\n1;3;"x, ""y""";100;0,5;\n2;2;NA;200;007;\n';
    const { stdout } = createSandbox({ 'm.json': createModelJson() }).runCli('apply m.json -', data);
    expect(stdout).toBe(`,a,name,b,y\n0,-1,'=cmd(),1,-1\n1,1,"x, ""y""",-1,"0,5"\n2,0,NA,0,007\n`);
  });

  test("writes the model's column names for NPY input, and a byte-order mark with --bom", () => {
    const { runCli } = createSandbox({ 'm.json': createModelJson(), 'x.npy': toNpy([[1, 300]]) });
    expect(runCli('apply m.json x.npy --bom').stdout).toBe('\ufeffa,b\n-1,1\n');
  });

  test('round-trips a German spreadsheet export with title lines, units and decimal commas', () => {
    const lines = [
      'Noten 7b;;;',
      ';;;',
      'Name;Datum;Größe;Punkte',
      'Ann;31.01.2024;1,5 m;1.000',
      'Bo;01.02.2024;1,75 m;fehlt',
    ];
    const text = [...lines, 'Cem;02.02.2024;2 m;3.000', ';;;', 'Stand: März;;;', ''].join('\r\n');
    const { runCli } = createSandbox({ 'a.csv': Buffer.from(text, 'latin1') });
    const parserFlags = '--encoding windows-1252 --na fehlt';
    expect(runCli(`fit a.csv -m min-max --missing mean -o m.json ${parserFlags}`).stderr).toContain(
      '"Größe", "Punkte"',
    );
    const { stdout } = runCli(`apply m.json a.csv ${parserFlags}`);
    expect(stdout).toBe('Name,Datum,Größe,Punkte\nAnn,31.01.2024,0,0\nBo,01.02.2024,0.5,0.5\nCem,02.02.2024,1,1\n');
    expect(runCli('apply m.json - --inverse', stdout).stdout).toContain('Bo,01.02.2024,1.75,2000\n');
  });

  test('writes CSV, gzipped TSV and NPY losslessly, and --inverse restores the input', async () => {
    const { runCli, readFile } = createSandbox({ 'wine.csv': wineCsv });
    runCli('fit wine.csv -m pca-whiten -o m.json');
    const expected = toRows(Preprocessor.fromJSON(readFile('m.json').toString()).transform(wineRows));
    for (const name of ['z.csv', 'z.tsv.gz', 'z.npy']) {
      runCli(`apply m.json wine.csv -o ${name}`);
      expect((await readTable(readFile(name))).rows).toEqual(expected);
      expect(
        computeMaxDifference((await readTable(runCli(`apply m.json ${name} --inverse`).stdout)).rows, wineRows),
      ).toBeLessThan(1e-9);
    }
    expect(readFile('z.csv').toString()).toMatch(/^pc1,pc2,.*,pc13,cultivar\n/);
  });

  test('reads IDX input with labels from a separate file', () => {
    const idx = Buffer.from('000008020000000200000002' + '0102ff04', 'hex');
    const { runCli } = createSandbox({ 'x.gz': gzipSync(idx), 'y.txt': 'cat\ndog\n', 'wide.npy': toNpy([[1, 2, 3]]) });
    runCli('fit x.gz -m center -o m.json');
    expect(runCli('apply m.json x.gz --labels y.txt').stdout).toBe('-127,-1,cat\n127,1,dog\n');
    expect(runCli('apply m.json wide.npy').stderr).toMatch(/^error: wide\.npy.*\b3\b.*\b2\b/m);
  });

  test('rejects, drops or imputes missing values', async () => {
    const { runCli, readFile } = createSandbox({
      'm.json': createModelJson(),
      'fills.json': createModelJson({ missing: 'mean' }),
      'a.csv': 'a,b,t\n1,,x\n3,300,y\n',
    });
    expect(runCli('apply m.json a.csv').stderr).toMatch(/line 2, column "b".*--missing drop/);
    expect(runCli('apply m.json a.csv --missing drop').stdout).toBe('a,b,t\n1,1,y\n');
    expect(runCli('apply fills.json a.csv').stdout).toBe('a,b,t\n-1,0,x\n1,1,y\n');
    runCli('apply m.json a.csv --missing drop -o z.npy');
    expect((await readTable(readFile('z.npy'))).rows).toEqual([[1, 1]]);
  });

  test('prints a one-line error or the correct result for a truncated or corrupted model', async () => {
    const { runCli } = createSandbox({ 'ab.csv': TWO_COLUMN_CSV });
    const validModel = Buffer.from(createModelJson());
    const offsetArbitrary = fc.nat(validModel.length - 1);
    const truncatedModels = offsetArbitrary.map((length) => validModel.subarray(0, length));
    const corruptedModels = fc
      .tuple(offsetArbitrary, fc.nat(255))
      .map(([offset, byte]) => Uint8Array.from(validModel).fill(byte, offset, offset + 1));
    await fc.assert(
      fc.property(fc.oneof(truncatedModels, corruptedModels), (invalidModel) => {
        const { status, stdout, stderr } = runCli('apply - ab.csv', invalidModel);
        if (status === 0) expect(stdout).toBe('a,b\n-1,-1\n1,1\n');
        else
          expect([status, stdout, stderr]).toEqual([1, '', expect.stringMatching(/^error: standard input[^\n]*\n$/)]);
      }),
      { numRuns: 16 },
    );
  });
});
