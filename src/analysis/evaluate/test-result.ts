/** Summarizes a model's predictions on labelled rows, for `train`, `compare` and `evaluate`. */
import type { Ensemble } from '../../ensemble/index.ts';
import { computeBinaryCurves } from '../../metrics/binary-curves.ts';
import { Evaluator } from '../../metrics/evaluator.ts';
import {
  computeClassificationMetrics,
  computeRegressionMetrics,
  computeRowLogLosses,
} from '../../metrics/prediction-metrics.ts';
import { estimateRocAuc } from '../../metrics/roc-auc.ts';
import { scorePredictions } from '../../metrics/scores.ts';
import { mean, sum } from '../../metrics/statistics.ts';
import { toScore } from '../../model-selection/search/ranking.ts';
import type { Preprocessor } from '../../preprocessing/index.ts';
import type { ProbabilityScores, TestResult } from './evaluation.ts';
import type { Predictions } from './prediction-collector.ts';

const MAX_RESIDUAL_COUNT = 1000;
const MAX_CONFUSION_CLASSES = 100;

type TaskResult = Omit<TestResult, 'metric' | 'score'>;

function summarizeRegression({ yTrue, yPred }: Predictions, targetScaler: Preprocessor): TaskResult {
  const stride = Math.ceil(yTrue.length / MAX_RESIDUAL_COUNT);
  // Adding 0 turns −0, which JSON cannot represent, into 0.
  const subsampleValues = (values: Float64Array): number[] =>
    Array.from(
      values.filter((_, i) => i % stride === 0),
      (value) => value + 0,
    );
  const [trainingMean] = targetScaler.steps[0].mean;
  const metrics = computeRegressionMetrics(yTrue, yPred);
  const residuals = {
    actual: subsampleValues(yTrue),
    predicted: subsampleValues(yPred),
    meanError: metrics.mae,
    guessError: computeRegressionMetrics(
      yTrue,
      yTrue.map(() => trainingMean),
    ).mae,
  };
  return { baseline: 0, metrics, probabilities: null, confusion: null, residuals };
}

function computeConfusionMatrix({ yTrue, yPred }: Predictions, classes: string[]): TestResult['confusion'] {
  if (classes.length > MAX_CONFUSION_CLASSES) return null;
  const counts = classes.map(() => classes.map(() => 0));
  for (const [i, actual] of yTrue.entries()) counts[actual][yPred[i]]++;
  return { classes, counts };
}

function computeCurves(
  { yTrue, probabilities }: Predictions,
  { classes, classSizes }: Ensemble,
  positiveIndex = classSizes[0] < classSizes[1] ? 0 : 1,
): ProbabilityScores['curves'] {
  if (probabilities?.cols !== 2 || !yTrue.includes(0) || !yTrue.includes(1)) return null;
  return {
    positive: String(classes[positiveIndex]),
    balancedThreshold: classSizes[positiveIndex] / sum(classSizes),
    ...computeBinaryCurves(
      yTrue.map((k) => Number(k === positiveIndex)),
      yTrue.map((_, i) => probabilities.data[2 * i + positiveIndex]),
    ),
  };
}

function summarizeClassification(
  predictions: Predictions,
  ensemble: Ensemble,
  groupIds: Int32Array,
  positiveIndex?: number,
): TaskResult {
  const { yTrue, balancedPredictions, probabilities } = predictions;
  const classNames = ensemble.classes.map(String);
  const trainRowCount = sum(ensemble.classSizes);
  const rocAuc = probabilities ? estimateRocAuc(yTrue, probabilities, groupIds) : null;
  const metrics = computeClassificationMetrics(predictions, classNames, rocAuc?.mean ?? null);
  return {
    baseline: 1 / metrics.classes.filter(({ rows }) => rows > 0).length,
    metrics,
    probabilities: {
      rocAuc,
      baselineLogLoss: mean(computeRowLogLosses(yTrue.map((k) => ensemble.classSizes[k] / trainRowCount))),
      balancedScore: scorePredictions('balanced-accuracy', yTrue, balancedPredictions, 1).score,
      curves: computeCurves(predictions, ensemble, positiveIndex),
    },
    confusion: computeConfusionMatrix(predictions, classNames),
    residuals: null,
  };
}

/** Rows with equal `groupIds`, which are zero-based, count as one observation in the intervals. */
export function createTestResult(
  predictions: Predictions,
  ensemble: Ensemble,
  groupIds: Int32Array,
  positiveIndex?: number,
): TestResult {
  const { yTrue, yPred } = predictions;
  const metric = ensemble.target ? 'r2' : 'balanced-accuracy';
  return {
    metric,
    score: toScore(new Evaluator(metric, [{ yTrue, groupIds }]).evaluatePredictions([yPred]).score),
    ...(ensemble.target
      ? summarizeRegression(predictions, ensemble.target)
      : summarizeClassification(predictions, ensemble, groupIds, positiveIndex)),
  };
}
