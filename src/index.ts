export { type DecisionOptions, type Label, Predictor, type PredictorInput } from './ensemble/index.ts';
export * from './linalg/index.ts';
export * from './model-selection/index.ts';
export * from './nn/index.ts';
export * from './preprocessing/index.ts';
export * from './runtime/index.ts';
export type { Saved } from './utils/serialization.ts';
export { type ErrorCode, type Problem, SpheringError } from './utils/sphering-error.ts';
