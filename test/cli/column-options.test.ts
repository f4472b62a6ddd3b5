import { expect, test } from 'vitest';
import { parseMissingCodeFlag } from '../../src/cli/flags.ts';
import { createSandbox } from './sandbox.ts';

test('parseMissingCodeFlag distinguishes COLUMN=CODE from codes that contain "="', () => {
  expect(parseMissingCodeFlag(['-', '剂量=无', '2=a=b', '<=5', '=', '=a=b'])).toEqual([
    '-',
    { 剂量: ['无'] },
    { 2: ['a=b'] },
    '<=5',
    '=',
    'a=b',
  ]);
});

test('sphering fit saves --na for one column, and apply passes other columns through unchanged', () => {
  const { runCli } = createSandbox({ 'a.csv': 'w,b,choices\n1.250,-1,"1,5"\n-1,4,2\n1.750,9,"3,4"\n' });
  runCli('fit a.csv -m none --na w=-1 --missing mean --ignore choices -o m.json');
  expect(runCli('apply m.json a.csv').stdout).toBe('w,b,choices\n1.25,-1,"1,5"\n1.5,4,2\n1.75,9,"3,4"\n');
});

test('sphering fit --encode matches the categories of a numeric column by value', () => {
  const { runCli } = createSandbox({ 'a.csv': 'c\n1\n2\n2.5\n', 'b.csv': 'c\n1.0\n2.00\n2.50\n' });
  runCli('fit a.csv -m none --encode c -o m.json');
  expect(runCli('apply m.json b.csv').stdout).toMatch(/\n1,0,0\n0,1,0\n0,0,1\n$/);
});

test('--encode rejects two spellings of one number in training, and matches both afterwards', () => {
  const { runCli } = createSandbox({ 'a.csv': 'c\n1.1\n1.2\n1.10\n' });
  const { status, stderr } = runCli('fit a.csv -m none --encode c');
  expect([status, stderr]).toEqual([1, expect.stringMatching(/1\.10.*--text c.*--keep c/s)]);
  runCli('fit a.csv -m none --encode c --keep c -o m.json');
  expect(runCli('apply m.json a.csv').stdout).toMatch(/\n1,0\n0,1\n1,0\n$/);
});
