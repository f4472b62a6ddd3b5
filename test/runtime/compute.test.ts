import { execFileSync } from 'node:child_process';
import { buildSync } from 'esbuild';
import { describe, expect, test } from 'vitest';

const PRELUDE = `
  import { configure, describeEngine, matmul, runExperiment } from './src/index.ts';
  import { glyphs } from './src/datasets/index.ts';
  import { compute } from './src/runtime/compute.ts';
  const createMatrix = (rows, cols) => ({ rows, cols, data: new Float64Array(rows * cols).map((_, i) => (i * i) % 101) });
  const allocateBytes = (bytes, flops = 0) => compute({ flops }, (workspace) => workspace.allocZeros(bytes / 8));
  const captureError = (call) => { try { call(); } catch ({ code, problem }) { return { code, problem }; } };
  const printJson = (value) => console.log(JSON.stringify(value));
  configure({ threads: 2 });`;

/**
 * Bundles `program` first, because Node's type stripping allocates a WebAssembly memory that counts against the limit.
 */
function runInSubprocess(program, gibibytes?) {
  const stdin = { contents: PRELUDE + program, resolveDir: '.' };
  const input = buildSync({ stdin, bundle: true, format: 'esm', write: false }).outputFiles[0].text;
  const command = `${gibibytes ? `ulimit -v ${gibibytes * 2 ** 20} && ` : ''}exec "$0" --input-type=module`;
  return JSON.parse(execFileSync('sh', ['-c', command, process.execPath], { input, encoding: 'utf8' }));
}

describe('compute', () => {
  test('releases large unshared and shared memories while small calls continue', () => {
    const { peakBytes, remainingBytes, product } = runInSubprocess(`
      const initialRss = process.memoryUsage.rss();
      const getRssGrowth = () => process.memoryUsage.rss() - initialRss;
      allocateBytes(3e8);
      allocateBytes(3e8, 1e9);
      const peakBytes = getRssGrowth();
      for (let call = 0; call < 600 && getRssGrowth() > 1e8; call++) {
        allocateBytes(800);
        await new Promise((resolve) => setTimeout(resolve, 50));
      }
      printJson({ peakBytes, remainingBytes: getRssGrowth(), product: matmul([[2]], [[3]]).data[0] });`);
    expect(peakBytes).toBeGreaterThan(5e8);
    expect(remainingBytes).toBeLessThan(1e8);
    expect(product).toBe(6);
  });

  test('throws TOO_LARGE with the limit when a call exceeds the maximum memory size', () => {
    expect(runInSubprocess('printJson(captureError(() => allocateBytes(3e9)));')).toMatchObject({
      code: 'TOO_LARGE',
      problem: { id: 'callTooLarge', values: { limit: 2 ** 31 - 2 ** 16 } },
    });
  });

  describe.runIf(process.platform === 'linux')('under ulimit -v', () => {
    const WORKLOAD = `
      const x = createMatrix(700, 700);
      const { cells } = await runExperiment({ data: glyphs(), preprocess: ['none', 'zca'], seeds: 2, steps: 30 });
      const products = [false, true, false].map((reproducible) => (configure({ reproducible }), matmul(x, x).data.at(-1)));
      printJson({ threads: describeEngine().threads, results: [products, cells.map(({ score }) => score.mean)] });`;
    let unlimitedRun: { results: unknown };

    // At 16 GiB and above, Node reserves a guard region around each memory.
    test.each([
      [2, 1],
      [8, 1],
      [16, 1],
      [32, 1],
      [60, 2],
    ])('returns the same results with a %i GiB limit, using %i threads', (gibibytes, threads) => {
      unlimitedRun ??= runInSubprocess(WORKLOAD);
      expect(runInSubprocess(WORKLOAD, gibibytes)).toEqual({ threads, results: unlimitedRun.results });
    });

    test.each([
      ['a workspace allocation', 'allocateBytes(1e9)'],
      ['a result', 'matmul(createMatrix(12000, 1), createMatrix(1, 12000))'],
    ])('reports the address space limit when %s exceeds it, and the next call succeeds', (_, call) => {
      const [error, product] = runInSubprocess(
        `printJson([captureError(() => ${call}), matmul([[2]], [[3]]).data[0]]);`,
        2,
      );
      expect(error).toMatchObject({ code: 'TOO_LARGE', problem: { id: 'addressLimit', values: { limit: 2 ** 31 } } });
      expect(product).toBe(6);
    });
  });
});
