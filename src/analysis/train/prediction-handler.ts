/** Predicts one batch of a table, on a worker or on the calling thread. */
import type { DataFrame } from '../../data/data-frame.ts';
import { createDecisionRule, type DecisionOptions } from '../../ensemble/decision.ts';
import type { Ensemble } from '../../ensemble/index.ts';
import { CompiledEnsemble } from '../../ensemble/inference.ts';
import { createZeroMatrix, type Matrix } from '../../linalg/matrix.ts';
import { concatArrays } from '../../utils/index-arrays.ts';
import type { Saved } from '../../utils/serialization.ts';

export interface PredictionOptions extends DecisionOptions {
  /** Whether to return the probability of each class. */
  probabilities?: boolean;
}

/** `model` and `options` are the same objects in every request, so a worker receives them once. */
export interface PredictionRequest {
  model: Saved;
  options: PredictionOptions;
  frame: DataFrame;
}

export interface BatchPredictions {
  /** The regression predictions, or the requested probabilities. */
  numbers: Matrix;
  /** The index of each row's predicted class. Undefined for regression. */
  classIndices?: Int32Array;
}

export type BatchPredictor = (frame: DataFrame) => BatchPredictions;

export function createBatchPredictor(ensemble: Ensemble, options: PredictionOptions): BatchPredictor {
  const compiledEnsemble = new CompiledEnsemble(ensemble);
  const decideClasses = createDecisionRule(ensemble, options, 'predict');
  return (frame) => {
    if (ensemble.target || options.probabilities) {
      const numbers = compiledEnsemble.computeOutputs(frame, 'predict');
      return { numbers, classIndices: ensemble.target ? undefined : decideClasses(numbers) };
    }
    // With many classes, the probabilities of a whole batch would be far larger than its input.
    const indexChunks = compiledEnsemble.computeOutputChunks(frame, 'predict').map(decideClasses);
    return {
      numbers: createZeroMatrix(frame.rowCount, 0),
      classIndices: concatArrays([new Int32Array(), ...indexChunks]),
    };
  };
}
