import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { compareAccuracies } from '../lesson/reference.ts';
import { createSandbox } from './sandbox.ts';

const getDisplayWidth = (line: string) => line.replace(/[\p{sc=Han}（）]/gu, '  ').length;

test('sphering lesson --json matches the NumPy reference, and --html shows the same run', () => {
  const { runCli, readFile } = createSandbox();
  const { status, stdout, stderr } = runCli('lesson --data digits --seed 2 --json --html lesson.html');
  expect([status, stderr]).toEqual([0, 'Training 23 networks…\nWrote lesson.html\n']);
  const result = JSON.parse(stdout);
  expect(result.settings).toMatchObject({ data: 'digits', seeds: [2] });
  expect(compareAccuracies(result).map(({ agrees }) => agrees)).toEqual(Array(8).fill(true));

  const { document } = parseHTML(String(readFile('lesson.html')));
  expect(document.querySelectorAll('table')).toHaveLength(8);
  expect(document.querySelectorAll('figure svg').length).toBeGreaterThanOrEqual(7);
  expect(document.body.textContent).toContain(`${(100 * result.accuracy.inputs[4].accuracy.mean).toFixed(1)}%`);
});

test('sphering lesson --claims --lang zh prints aligned tables and applies --epsilon and --skew', () => {
  const { status, stdout } = createSandbox().runCli('lesson --claims --seeds 1 --lang zh --epsilon 0.5 --skew 7');
  expect(status).toBe(0);
  expect(stdout).toContain('白化取 ε = 0.5。');
  expect(stdout).toContain('有一个乘以了 7');
  const tables = stdout.split('\n\n').filter((block) => /^\S+ {2,}\S/.test(block) && !block.startsWith('梯度下降'));
  expect(tables).toHaveLength(10);
  for (const table of tables) expect(new Set(table.split('\n').map(getDisplayWidth)).size, table).toBe(1);
});

test.each([
  ['--data mnist', /--data.*"glyphs", "digits"/],
  ['--lang fr', /--lang.*"en", "zh"/],
  ['--seed 1.5', /--seed .*"1\.5"/],
  ['--seeds 201', /--seeds.*200/],
  ['--epsilon -1', /--epsilon .*"-1"/],
  ['--skew 1e13', /--skew.*1e12/],
  ['--json --html -', /--json.*--html/],
  ['--html nowhere/lesson.html', /nowhere/],
])('sphering lesson %s fails before training', (flags, message) => {
  const { status, stdout, stderr } = createSandbox().runCli(`lesson ${flags}`);
  expect(status).toBeGreaterThan(0);
  expect(stdout).toBe('');
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/Training|\n\s+at /);
});
