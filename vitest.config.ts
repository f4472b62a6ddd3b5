import { defineConfig } from 'vitest/config';

const shared = { testTimeout: 120_000, hookTimeout: 120_000, setupFiles: ['test/setup.ts'] };

/** The Node tests that start processes or workers, train many networks, or sweep large inputs. */
const INTEGRATION_TESTS = [
  'test/{analysis,cli,docs,lab,lesson,onnx}/*.test.ts',
  'test/io/{fuzz,npy-idx,open-table-inference,table}.test.ts',
  'test/linalg/{eigen,matmul,svd}.test.ts',
  'test/model-selection/run-experiment*.test.ts',
  'test/nn/mlp-train.test.ts',
  'test/preprocessing/{async,conformance,numerical-accuracy,rank,truncated}.test.ts',
  'test/runtime/{compute,jitless,simd256,thread-pool,worker-pool}.test.ts',
];

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          ...shared,
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/{browser,deployment,package}/**', ...INTEGRATION_TESTS],
        },
      },
      { test: { ...shared, name: 'integration', include: INTEGRATION_TESTS } },
      {
        // The kernel tests with 256-bit SIMD. V8 revectorizes only optimized code, so Liftoff is disabled.
        test: {
          ...shared,
          name: 'wide',
          include: [
            'test/linalg/**/*.test.ts',
            'test/nn/mlp-{backward,references}.test.ts',
            'test/preprocessing/conformance*.test.ts',
            'test/runtime/thread-pool.test.ts',
          ],
          execArgv: ['--experimental-wasm-revectorize', '--no-liftoff'],
        },
      },
      { test: { ...shared, name: 'deployment', include: ['test/deployment/*.test.ts'] } },
      { test: { ...shared, name: 'browser', include: ['test/browser/**/*.test.ts'] } },
      {
        test: {
          ...shared,
          name: 'package',
          include: ['test/package/**/*.test.ts'],
          globalSetup: 'test/package/setup.ts',
        },
      },
    ],
  },
});
