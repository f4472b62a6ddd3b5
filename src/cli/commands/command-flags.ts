/** The parsed flags of each command, shared by its definition and its lazily imported implementation. */
import type { NeighbourOptions } from '../../analysis/neighbours/neighbours-kept.ts';
import type { DecisionOptions } from '../../ensemble/index.ts';
import type { StepOptions } from '../../preprocessing/index.ts';
import type { DataFlags, OutputFlags, ReportFlags } from '../flags.ts';
import type { MissingStrategy } from '../missing-values.ts';
import type { SearchFlags } from './search.ts';

export interface ApplyFlags extends DataFlags, OutputFlags {
  float32?: boolean;
  inverse?: boolean;
  keepShape?: boolean;
  outlierScores?: boolean;
  missing?: MissingStrategy;
}

export const APPLY_FORMATS = ['csv', 'tsv', 'npy', 'png'] as const;

export const DTYPES = ['float32', 'float64'] as const;

export type EvaluateFlags = DataFlags & ReportFlags & DecisionOptions;

export interface ExportFlags {
  output: string;
  dtype?: (typeof DTYPES)[number];
  arithmetic?: (typeof DTYPES)[number];
}

export interface FitFlags extends DataFlags, Omit<StepOptions, 'columns'> {
  method: string;
  columns?: string[];
  output?: string;
  encode?: string[];
  maxCategories?: number;
  missing: MissingStrategy;
  flagMissing?: boolean;
  float32?: boolean;
  reproducible?: boolean;
}

export interface LabFlags {
  port?: number;
  output?: string;
}

export const DEFAULT_PORT = 4173;

export interface LessonFlags extends ReportFlags {
  data: 'glyphs' | 'digits';
  seed?: number;
  seeds?: number;
  epsilon?: number;
  skew?: number;
  claims?: boolean;
}

export type NeighboursFlags = DataFlags & NeighbourOptions & { json?: boolean };

export type PredictFlags = DataFlags & OutputFlags & DecisionOptions & { probabilities?: boolean };

export const PREDICT_FORMATS = ['csv', 'tsv'] as const;

export type TrainFlags = SearchFlags & { balanced?: boolean; importances?: boolean };
