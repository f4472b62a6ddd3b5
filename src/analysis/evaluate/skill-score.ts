import type { TestResult } from './evaluation.ts';

/**
 * Returns the score that decides whether a model beats the baseline, and the baseline's value. For classes it is the
 * ROC AUC, because an informative model may never predict a rare class.
 */
export function getSkillScore({ probabilities, score, baseline }: TestResult): Pick<TestResult, 'score' | 'baseline'> {
  return probabilities?.rocAuc ? { score: probabilities.rocAuc, baseline: 0.5 } : { score, baseline };
}
