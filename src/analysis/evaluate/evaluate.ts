/** Scores a trained model on labelled data. */
import { type DecisionOptions, decisionOptionSchema, resolvePositiveIndex } from '../../ensemble/decision.ts';
import { createError } from '../../ensemble/errors.ts';
import { Predictor } from '../../ensemble/index.ts';
import { createInt32Range } from '../../utils/index-arrays.ts';
import { createValidator, validateOption, validateOptions } from '../../utils/validation.ts';
import type { Data } from '../columns/input-conversion.ts';
import { type SharedOptions, sharedOptionSchema } from '../options.ts';
import type { InputIssueCounter } from '../train/input-issues.ts';
import type { Evaluation } from './evaluation.ts';
import { readLabelledBatches, TargetDecoder } from './labelled-batches.ts';
import { PredictionCollector } from './prediction-collector.ts';
import { createTestResult } from './test-result.ts';

/** `label` defaults to the model's label. `positive` also selects the class of the curves. */
export interface EvaluateOptions extends DecisionOptions, Pick<SharedOptions, 'label' | 'onProgress' | 'signal'> {}

/** Computes the metrics of `model` on `data`. Rows whose label is missing or is not a class of the model are skipped. */
export async function evaluate(model: Predictor, data: Data, options: EvaluateOptions = {}): Promise<Evaluation> {
  const { label, onProgress, signal } = sharedOptionSchema;
  const modelValidator = createValidator(['a Predictor', '一个 Predictor'], (value) => value instanceof Predictor);
  validateOption('evaluate', 'model', model, modelValidator);
  validateOptions('evaluate', options, { ...decisionOptionSchema, label, onProgress, signal });
  return runEvaluation(model, data, options);
}

/** `evaluate` without validation. It adds every batch to `issueCounter`. */
export async function runEvaluation(
  model: Predictor,
  data: Data,
  options: EvaluateOptions,
  issueCounter?: InputIssueCounter,
): Promise<Evaluation> {
  const caller = 'evaluate';
  const ensemble = model.getEnsemble();
  const collector = new PredictionCollector(ensemble, caller, options);
  const decoder = new TargetDecoder(model);
  for await (const { frame, labels } of readLabelledBatches(model, data, options)) {
    issueCounter?.addBatch(frame);
    await collector.addBatch(frame, decoder.decodeLabels(labels));
  }
  const { rowCount } = collector;
  const { unlabelledCount: unlabelledRows, unknownClasses } = decoder;
  if (rowCount < 2) {
    const unknownLabels = unknownClasses.map(({ name }) => name);
    throw createError('tooFewRowsToEvaluate', { caller, rowCount, unlabelledRows, unknownLabels });
  }
  const positiveIndex = resolvePositiveIndex(ensemble, options, caller);
  const result = createTestResult(collector.getPredictions(), ensemble, createInt32Range(0, rowCount), positiveIndex);
  options.onProgress?.(1);
  return { rows: rowCount, ...result, unlabelledRows, unknownClasses };
}
