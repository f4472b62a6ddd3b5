/**
 * The saved format of a `Preprocessor`, as documented in docs/saved-formats.md. Every key is public, so these types are
 * independent of the in-memory stages. Each version only adds fields and stage kinds.
 */
import type { SavedFormat } from '../../../utils/serialization.ts';

export const PREPROCESSOR_FORMAT: SavedFormat = {
  kind: 'Preprocessor',
  version: 3,
  tooLargeHint: [
    'Retain fewer components, or save the result of toFloat32().',
    '请减少保留的主成分，或保存 toFloat32() 的结果。',
  ],
};

/** `Weights` is the array type of the basis matrices. They may be written as float32, and always load as float64. */
export interface SavedPreprocessor<Weights = Float64Array> {
  inputWidth: number;
  columns?: string[];
  forms?: SavedColumnForm[];
  stages: SavedStage<Weights>[];
  reproducible?: boolean;
  singlePrecision?: boolean;
  encoding?: SavedEncoder[];
  fill?: Float64Array;
  missing?: 'mean' | 'median';
  flagged?: number[];
}

/** The same keys as the public `ColumnForm`, so forms are saved without conversion. */
export interface SavedColumnForm {
  name: string;
  kind: 'number' | 'date' | 'text' | 'boolean';
  unit?: string;
  missingCodes?: string[];
  literal?: boolean;
  decimal?: '.' | ',';
  dateOrder?: 'ymd' | 'dmy' | 'mdy';
}

export type SavedEncoder =
  | { kind: 'number' }
  | { kind: 'blank' }
  | { kind: 'date'; first: number; last: number; cycles: ('day' | 'week' | 'year')[] }
  | {
      kind: 'category';
      values: string[];
      matchesVariants?: boolean;
      rare: boolean;
      rareHashes?: number[];
      flagged: boolean;
      targetEncoding?: { values: string[]; width: number; table: Float64Array };
    };

export type SavedStage<Weights = Float64Array> = SavedStepFields & SavedStageParameters<Weights>;

interface SavedStepFields {
  method: string;
  columns?: number[];
  constantColumns: number[];
  rms?: number;
}

export type SavedStageParameters<Weights = Float64Array> =
  | { kind: 'affine'; mean: Float64Array; scale?: Float64Array; divides?: boolean; basis?: SavedBasis<Weights> }
  | { kind: 'clip'; lower: Float64Array; upper: Float64Array }
  | { kind: 'normal-scores'; knots: Float64Array }
  | {
      kind: 'power';
      lambdas: Float64Array;
      origins: Float64Array;
      mean: Float64Array;
      scale: Float64Array;
      min?: Float64Array;
      max?: Float64Array;
    }
  | { kind: 'ramps'; edges: Float64Array[] }
  | { kind: 'row-standardize' }
  | { kind: 'unit-length' };

export interface SavedBasis<Weights = Float64Array> {
  rank?: number;
  unresolved?: number;
  axes: Weights;
  /** k×d or, if there are `pivots` and 2k ≤ d, only the k×k pivot columns. */
  projectors?: Weights;
  divisors?: Float64Array;
  turnsBack?: boolean;
  nullDivisor?: number;
  pivots?: number[];
  deviations?: Float64Array;
  shares?: Float64Array;
  shrinkage?: number;
  convergence?: { iterations: number; converged: boolean };
  refinement?: { mean: Float64Array; matrix: Weights; inverse: Weights };
}
