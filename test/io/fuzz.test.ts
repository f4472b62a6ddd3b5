import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

/** The limits can be loose, because superlinear parsing would take hours on these inputs. */
test('openTable parses fuzzed text or throws a SpheringError within 60 s and 256 MB', { timeout: 90_000 }, () => {
  const flags = ['--max-old-space-size=256', 'test/io/fuzz.ts'];
  const { status, stderr, stdout } = spawnSync(process.execPath, flags, { encoding: 'utf8', timeout: 60_000 });
  expect({ status, stderr }, stdout.slice(-200)).toEqual({ status: 0, stderr: '' });
});
