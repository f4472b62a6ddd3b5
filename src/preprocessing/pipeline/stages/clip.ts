import type { StageHandler, StepFields } from './stage-handler.ts';

/** Limits column j to [lower[j], upper[j]]. */
export interface ClipStage extends StepFields {
  kind: 'clip';
  lower: Float64Array;
  upper: Float64Array;
}

export const clipHandler: StageHandler<ClipStage> = {
  compileForward: ({ lower, upper }) => [{ kind: 'clip', lower, upper }],
  // The inverse retains the clipped values.
  compileInverse: () => [],
};
