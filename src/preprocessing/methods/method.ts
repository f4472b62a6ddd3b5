import type { OptionSchema } from '../../utils/validation.ts';
import type { PassGenerator, StepInput } from '../fitting/passes.ts';
import type { StepStage } from '../pipeline/stages/stage.ts';
import type { ColumnStatistics } from '../statistics/column-statistics.ts';

/** The options that every method supports. */
export interface CommonOptions {
  /** The columns to transform, by name or input index. Others pass through. The default is all numeric columns. */
  columns?: readonly (string | number)[];
  /** Divides the step's output by its root mean square on the training rows. */
  unitRms?: boolean;
}

export type StepWith<Options> = { method: string } & CommonOptions & Options;

/** A stage without `method` and `constantColumns`, which `fitPipeline` sets. */
export type FittedParameters<Stage = StepStage> = Stage extends StepStage
  ? Omit<Stage, 'method' | 'constantColumns'>
  : never;

/** The interface that each method implements. */
export interface MethodDefinition<Options = object> {
  /**
   * - `scaler`: shifts and scales each column of the training rows, so the next step needs no additional pass.
   * - `elementwise`: applies any other function to each column independently.
   * - `basis`: mixes the columns linearly and requires their covariance.
   * - `row`: mixes the columns in any other way.
   */
  family: 'scaler' | 'elementwise' | 'basis' | 'row';
  /** Returns the schema of the method-specific options. It is a function so that unused methods are tree-shaken. */
  createSchema?(): Partial<OptionSchema<Options>>;
  /** Returns the fitted parameters, or a generator of passes if `statistics` is insufficient. */
  fit(
    step: StepWith<Options>,
    statistics: ColumnStatistics,
    rows: StepInput,
  ): FittedParameters | PassGenerator<FittedParameters>;
}
