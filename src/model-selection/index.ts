export type { Metric } from '../metrics/scores.ts';
export { type Difference, type Estimate, type Interval, pairedDifference } from '../metrics/statistics.ts';
export type { Cell, ExperimentResult, Run } from './experiment/result.ts';
export { runExperiment } from './experiment/run-experiment.ts';
export type {
  ExperimentOptions,
  ExperimentProgress,
  ExperimentSpec,
  Preprocessing,
  SampleSplit as Split,
  Samples,
  Variant,
} from './experiment/spec.ts';
