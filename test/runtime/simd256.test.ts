import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';

const V8_FLAG = '--experimental-wasm-revectorize';
const [ENABLE_SIMD256, DISABLE_SIMD256] = ['{"wideVectors":true}', '{"wideVectors":false}'];
const runNode = (...args) => promisify(execFile)(process.execPath, args, { maxBuffer: 2 ** 28 });

/** Revectorization applies only to optimized code, so `--no-liftoff` disables the baseline compiler. */
async function runWorkload(flags, ...steps) {
  const traceFlags = ['--no-liftoff', '--trace-wasm-revectorize'];
  const { stdout, stderr } = await runNode(...traceFlags, ...flags, 'test/runtime/simd256-workload.ts', ...steps);
  const vectorizationTraces = stdout.match(/Decided to vectorize, \d+ revectorizable nodes.*?Finished/gs) ?? [];
  return { runs: stderr.trim().split('\n').map(JSON.parse), vectorizationTraces };
}

async function evaluateInSubprocess(flags, setupCode, expression) {
  const script = `${setupCode}; const { configure, describeEngine } = await import('./src/index.ts');
    console.log(JSON.stringify(await (async () => { ${expression} })()))`;
  return JSON.parse((await runNode(...flags, '--input-type=module', '--eval', script)).stdout);
}

describe.runIf(process.arch === 'x64')('wideVectors on x64', () => {
  test('gives results bit-identical to 128-bit SIMD when enabled at startup or at run time', async () => {
    const defaultResult = await runWorkload([], 'run');
    const [{ engine, digests }] = defaultResult.runs;
    expect([engine.wide, defaultResult.vectorizationTraces]).toEqual([false, []]);
    expect(digests[0]).not.toEqual(digests[1]);

    const startupFlagResult = await runWorkload([V8_FLAG], 'run');
    const runtimeToggleResult = await runWorkload([], 'run', ENABLE_SIMD256, 'run', DISABLE_SIMD256, 'run');
    const runs = [...startupFlagResult.runs, ...runtimeToggleResult.runs];
    expect(runs.map(({ engine }) => engine.wide)).toEqual([true, false, true, false]);
    for (const run of runs) expect(run.digests).toEqual(digests);

    // The largest tile's 24 multiply-adds become 12.
    expect(startupFlagResult.vectorizationTraces.some((trace) => trace.match(/F64x2Qfma/g)?.length === 12)).toBe(true);
    // The exponent shift in tanh and the square root in Adam: other compiler options can prevent their revectorization.
    for (const operation of ['I64x2Shl', 'F64x2Sqrt'])
      expect(startupFlagResult.vectorizationTraces.join()).toContain(operation);
    expect(runtimeToggleResult.vectorizationTraces.length).toBe(startupFlagResult.vectorizationTraces.length);
  });

  test('selects the 256-bit module for workers', async () => {
    const script = `const { getCompiledBuild } = await import('./src/runtime/wasm/modules.ts');
      const { instantiateKernels } = await import('./src/runtime/wasm/instantiate.ts');
      const memory = new WebAssembly.Memory({ initial: 1, maximum: 1 });
      const getVectorBits = () => instantiateKernels(getCompiledBuild().module, memory, () => {}).vectorBits.value;
      const initialBits = getVectorBits();
      configure(${ENABLE_SIMD256});
      return [initialBits, getVectorBits()];`;
    expect(await evaluateInSubprocess([], '', script)).toEqual([128, 256]);
  });

  test.each([
    [['--experimental_wasm_revectorize'], true],
    [[V8_FLAG, '--no-experimental-wasm-revectorize'], false],
  ])('parses the flags %j as V8 does', async (flags, wide) => {
    expect(await evaluateInSubprocess(flags, '', 'return describeEngine()')).toEqual({
      threads: expect.any(Number),
      fused: true,
      wide,
    });
  });
});

test.each([
  ["Object.defineProperty(process, 'arch', { value: 'arm64' })", /arm64/],
  ["Object.defineProperty(process.versions, 'v8', { value: '99.1.2' })", /V8 99\.1\.|x64/],
])('wideVectors falls back to 128 bits with a reason and sets no V8 flag after %s', async (platformStub, reason) => {
  const setupCode = `${platformStub}; process.getBuiltinModule('node:v8').setFlagsFromString = () => process.exit(1)`;
  const engine = await evaluateInSubprocess([], setupCode, `configure(${ENABLE_SIMD256}); return describeEngine()`);
  expect(engine).toMatchObject({ wide: false, whyNarrow: expect.stringMatching(reason) });
});

describe.runIf(process.arch === 'x64')('describeEngine', () => {
  // The oracle for `fused` is a product whose exact value is 2⁻⁶⁰, and whose value is 0 if its terms are rounded.
  const SCRIPT = `configure(${ENABLE_SIMD256});
    const { matmul } = await import('./src/index.ts');
    const [product] = matmul([[-1 - 2 ** -29, 1 + 2 ** -30]], [[1], [1 + 2 ** -30]]).data;
    return { ...describeEngine(), product };`;

  test.each([
    ['--no-enable-fma3', { fused: false, product: 0 }],
    ['--no-enable-avx2', { wide: false, whyNarrow: expect.stringContaining('avx2') }],
    ['--liftoff-only', { wide: false, fused: true, product: 2 ** -60 }],
    ['--freeze-flags-after-init', { wide: false, whyNarrow: expect.stringContaining('freeze') }],
  ])('reports the features in effect under %s', async (flag, expected) => {
    expect(await evaluateInSubprocess([flag], '', SCRIPT)).toMatchObject(expected);
  });

  test('reports a CPU without AVX2', async () => {
    const setupCode = `const fs = process.getBuiltinModule('node:fs'), { readFileSync } = fs;
      fs.readFileSync = (path, ...rest) => path === '/proc/cpuinfo' ? 'flags : sse2 avx' : readFileSync(path, ...rest)`;
    expect(await evaluateInSubprocess([], setupCode, SCRIPT)).toMatchObject({
      wide: false,
      whyNarrow: expect.stringContaining('AVX2'),
    });
  });
});
