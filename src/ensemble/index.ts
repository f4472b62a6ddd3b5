export type { DecisionOptions } from './decision.ts';
export type { Ensemble, Label } from './ensemble.ts';
export { Predictor, type PredictorInput } from './predictor.ts';
