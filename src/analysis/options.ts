/** The options that `inspect`, `compare` and `train` share. */
import {
  booleanValidator,
  createArrayValidator,
  functionValidator,
  type OptionSchema,
  signalValidator,
  stringValidator,
} from '../utils/validation.ts';

export interface SharedOptions {
  /** For records: the label field. The label of a table is set in `openTable`. */
  label?: string;
  /** Columns that are not features. */
  ignore?: readonly string[];
  /** Columns to use as features even if they are detected as ids, temporal leaks or label copies. */
  keep?: readonly string[];
  /** Receives the completed fraction of the work, from 0 to 1. */
  onProgress?: (fraction: number) => void;
  /** Aborting stops the work, and rejects with the signal's reason. */
  signal?: AbortSignal;
  reproducible?: boolean;
}

export const sharedOptionSchema: OptionSchema<SharedOptions> = {
  label: stringValidator,
  ignore: createArrayValidator(stringValidator, 0),
  keep: createArrayValidator(stringValidator, 0),
  onProgress: functionValidator,
  signal: signalValidator,
  reproducible: booleanValidator,
};
