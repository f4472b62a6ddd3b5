import { measureSample, runWarmUp } from './timer.ts';

const ITERATION_COUNT = 100_000;

/** Returns single-core GFLOP/s for `bytes`, the compiled `peak-kernel.ts`, or null if the runtime cannot validate it. */
export default async function measurePeakGflops(bytes: number[]): Promise<number | null> {
  const binary = Uint8Array.from(bytes);
  if (!WebAssembly.validate(binary)) return null;
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(binary));
  const runMultiplyAdds = exports.runMultiplyAdds as (iterationCount: number, factor: number) => number;
  const flops = ITERATION_COUNT * (exports.FLOPS_PER_ITERATION as WebAssembly.Global).value;
  const runKernel = (): number => runMultiplyAdds(ITERATION_COUNT, 1e-9);
  return flops / (await measureSample(runKernel, await runWarmUp(runKernel))).minMs / 1e6;
}
