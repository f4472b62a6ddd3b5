export type { Evaluation } from './evaluation.ts';
export type { LayerReading } from './layer-statistics.ts';
export { Mlp, type Prediction } from './mlp.ts';
export type { LayerOperation } from './operations.ts';
export type {
  Activation,
  AsyncTrainOptions,
  BackwardOptions,
  Diverged,
  ForwardOptions,
  Init,
  Loss,
  LossOptions,
  MlpOptions,
  Normalization,
  Optimizer,
  OptimizerOptions,
  OutputGradient,
  Targets,
  TrainOptions,
  TrainProgress,
  TrainResult,
} from './options.ts';
export type { GradientUpdate } from './training/custom-loop.ts';
export type { Backward } from './training/gradient.ts';
