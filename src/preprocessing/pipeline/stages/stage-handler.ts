/** The interface implemented for each stage kind. A stage itself is plain, serializable data. */
import type { Operation } from '../operations.ts';

/** The fields common to all stages that are fitted from a step. */
export interface StepFields {
  method: string;
  /** The indices of the selected input columns. Omitted if all columns are selected. */
  columns?: number[];
  /** The output divisor for `unitRms`. */
  rms?: number;
  /** Indices into the selected columns. */
  constantColumns: number[];
}

/** The role of an output column. By default, a step selects the roles `value`, `component` and `ramp`. */
export type OutputRole = 'value' | 'component' | 'ramp' | 'category' | 'cycle' | 'flag' | 'target';

/** A column that a stage outputs. */
export interface GeneratedColumn {
  /** The source column that it replaces, as an index into the selected columns. */
  sourceIndex: number;
  /** Defaults to the role of the source column. */
  role?: OutputRole;
  /** The suffix appended to the source column's name or, for a component, the full name. */
  label?: string;
}

/** In every method, `width` is the number of columns that the stage selects. */
export interface StageHandler<Stage> {
  /** Omitted, or returns undefined, if every column retains its index and name. */
  getGeneratedColumns?(stage: Stage, width: number): GeneratedColumn[] | undefined;
  compileForward(stage: Stage, width: number, reproducible?: boolean): Operation[];
  /** Omitted if the stage is not invertible. */
  compileInverse?(stage: Stage, width: number, reproducible?: boolean): Operation[];
}
