import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { publint } from 'publint';
import { expect, inject, test } from 'vitest';
import { entries } from '../../scripts/entries.ts';
import { runCommand } from './install.ts';

const { tarball, project } = inject('packed');
const resolveExecutable = (name) => resolve('node_modules/.bin', name);

test('publint reports no warnings', async () => {
  const pack = { tarball: Uint8Array.from(readFileSync(tarball)).buffer };
  expect((await publint({ pack, level: 'warning' })).messages).toEqual([]);
});

test('the types resolve in Node and in bundlers', () => {
  expect(runCommand('.', resolveExecutable('attw'), tarball, '--format', 'table')).toContain('node16 (from ESM)');
});

test.each(['typed.mts', 'typed.cts'])("%s checks strictly against the types, without Node's", (file) => {
  const source = `import { fit, type Matrix, Mlp } from 'sphering';
    import { toOnnx } from 'sphering/onnx';
    ${entries.map(({ name }) => `import '${name}';`).join('\n')}
    export const z: Matrix = fit([[1], [2]], 'zca').transform([[3]]);
    toOnnx([fit([[1], [2]], 'zca'), new Mlp({ layers: [1, 1], loss: 'mse' })]);
    // @ts-expect-error
    fit([[1], [2]], 'no-such-method');`;
  writeFileSync(join(project, file), source);
  expect(runCommand(project, resolveExecutable('tsc'), '--noEmit', '--strict', '--module', 'nodenext', file)).toBe('');
});
