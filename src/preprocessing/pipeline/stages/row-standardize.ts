import type { StageHandler, StepFields } from './stage-handler.ts';

/** Scales each row to mean 0 and standard deviation 1 (ddof 0). Not invertible, because both are discarded. */
export interface RowStandardizeStage extends StepFields {
  kind: 'row-standardize';
}

export const rowStandardizeHandler: StageHandler<RowStandardizeStage> = {
  compileForward: (_, width) => [
    {
      kind: 'kernel',
      parameters: new Float64Array(0),
      run: ({ kernels }, { source, rows }) => kernels.standardizeRows(source, rows, width),
    },
  ],
};
