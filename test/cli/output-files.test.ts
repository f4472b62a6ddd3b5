import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { fit } from '../../src/index.ts';
import { toNpy } from '../../src/io/index.ts';
import { createSandbox } from './sandbox.ts';

const files = {
  'a.csv': 'a,b\n1,2\n3,\n5,7\n',
  'm.json': JSON.stringify(fit([[0, 0]], 'none', { columns: ['a', 'b'] })),
};

test('`train` saves its model and report after the reader of standard output exits', () => {
  const rows = Array.from({ length: 60 }, (_, i) => `${Math.sin(i)},${Math.sin(i) > 0 ? 'up' : 'down'}\n`);
  const { runShell, readFile } = createSandbox({ 'a.csv': `x,y\n${rows.join('')}` });
  const { stderr } = runShell(
    '(sphering train a.csv -l y --methods none --steps 20 -o m.json --html r.html; echo "status $?" >&2) | true',
  );
  expect(stderr).toMatch(/^status 0$/m);
  expect(JSON.parse(String(readFile('m.json'))).format).toBe('sphering.Predictor');
  expect(String(readFile('r.html'))).toContain('</html>');
});

test.each([
  ['apply m.json a.csv --missing drop', 'out.PNG'],
  ['apply m.json a.csv --missing drop', 'out.ndjson.gz'],
  ['fit a.csv -m none --missing drop', 'out.feather'],
])('`%s` rejects the output name %s', (commandLine, name) => {
  const { runCli, cwd } = createSandbox(files);
  expect(runCli(`${commandLine} -o ${name}`).status).toBe(2);
  expect(existsSync(join(cwd, name))).toBe(false);
});

test('the NPY header has the final row count in a file, a gzip file and a pipe', () => {
  const { runShell, readFile } = createSandbox(files);
  const command = 'sphering apply m.json a.csv --missing drop';
  runShell(`${command} -o x.npy; ${command} -o x.npy.gz; ${command} --format npy | cat > piped`);
  const expected = Buffer.from(
    toNpy([
      [1, 2],
      [5, 7],
    ]),
  );
  expect([readFile('x.npy'), gunzipSync(readFile('x.npy.gz')), readFile('piped')]).toEqual([
    expected,
    expected,
    expected,
  ]);
});

test('256-bit SIMD is requested for a large input, unless a flag prevents it', () => {
  const { runShell } = createSandbox({
    'large.npy': toNpy({ rows: 2 ** 16, cols: 2, data: new Float64Array(2 ** 17).map((_, i) => Math.sin(i)) }),
    'small.npy': toNpy([
      [1, 2],
      [3, 5],
    ]),
    'spy.cjs':
      "const v8 = require('v8'), { setFlagsFromString } = v8; v8.setFlagsFromString = (flag) => { console.error('set', flag); setFlagsFromString(flag); };",
  });
  const setsFlag = (args, nodeFlags = '') => {
    const { status, stderr } = runShell(`"$NODE" ${nodeFlags} -r ./spy.cjs "$CLI" fit -m center ${args}`);
    expect(status).toBe(0);
    return /^set .*revectorize/m.test(stderr);
  };
  expect(setsFlag('large.npy')).toBe(setsFlag('small.npy --wide'));
  expect([
    setsFlag('small.npy'),
    setsFlag('large.npy --no-wide'),
    setsFlag('large.npy', '--freeze-flags-after-init'),
  ]).toEqual([false, false, false]);
});

test('`apply` counts clipped values, but not empty rows', () => {
  const { runCli } = createSandbox({ 'a.csv': 'a,b\n10,20\n30,60\n', 'new.csv': 'a,b\n999,20\n,\n31,20\n' });
  runCli('fit a.csv -m clip --margin 0.5 -o m.json');
  const { stdout, stderr } = runCli('apply m.json new.csv');
  expect(stdout).toBe('a,b\n40,20\n,\n31,20\n');
  expect(stderr).toMatch(/\b1 row in "a" \(such as 999\)\./);
});
