import type { Operation } from '../operations.ts';
import type { StageHandler, StepFields } from './stage-handler.ts';

/** Maps each value to its interpolated rank among the `knots` of its column, then to a standard normal score. */
export interface NormalScoresStage extends StepFields {
  kind: 'normal-scores';
  /** One row per column: its quantiles at evenly spaced ranks from 0 to 1. */
  knots: Float64Array;
}

function compileNormalScores(
  kernel: 'toNormalScores' | 'fromNormalScores',
  knots: Float64Array,
  cols: number,
): Operation[] {
  const knotCount = knots.length / cols;
  return [
    {
      kind: 'kernel',
      parameters: knots,
      run: ({ kernels }, { source, rows, parameters }) => kernels[kernel](source, rows, cols, parameters, knotCount),
    },
  ];
}

export const normalScoresHandler: StageHandler<NormalScoresStage> = {
  compileForward: ({ knots }, width) => compileNormalScores('toNormalScores', knots, width),
  compileInverse: ({ knots }, width) => compileNormalScores('fromNormalScores', knots, width),
};
