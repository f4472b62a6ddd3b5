import { compute, getThreadCount } from './compute.ts';
import { detectAvx2, getSimd256FallbackReason, isSimd256Enabled, NO_AVX2_REASON } from './wasm/simd256.ts';

export interface EngineDescription {
  /** The number of threads that a large call uses. */
  threads: number;
  /** Whether the kernels use fused multiply-add. */
  fused: boolean;
  /** Whether the kernels run on 256-bit vectors. */
  wide: boolean;
  /** The reason for using 128-bit vectors. Present only if `wideVectors` was requested and is unsupported. */
  whyNarrow?: string;
}

/** A runtime that accepts the FMA build may still round each product, so this tests a result. */
function isMultiplyAddFused(reproducible?: boolean): boolean {
  return compute({ flops: 0, reproducible }, (workspace) => {
    // (1 + 2⁻³⁰)² − (1 + 2⁻²⁹) is 2⁻⁶⁰, or 0 if the product is rounded.
    const factor = 1 + 2 ** -30;
    const sum = workspace.copyIn([-1 - 2 ** -29]);
    workspace.kernels.addScaled(sum, factor, workspace.copyIn([factor]), 1);
    return workspace.getView(sum, 1)[0] !== 0;
  });
}

/** Returns the engine configuration that the next call will use under the current settings. */
export function describeEngine(): EngineDescription {
  // FMA stands in for AVX2 where the CPU's features are not listed: the two extensions were introduced together.
  const lacksAvx2 = isSimd256Enabled() && !(detectAvx2() ?? isMultiplyAddFused(false));
  const reason = lacksAvx2 ? NO_AVX2_REASON : getSimd256FallbackReason();
  return {
    threads: getThreadCount(),
    fused: isMultiplyAddFused(),
    wide: isSimd256Enabled() && !lacksAvx2,
    ...(reason && { whyNarrow: reason }),
  };
}
