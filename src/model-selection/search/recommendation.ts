/** Selects the recommended method from a ranking, and reports caveats about it. */

import type { Label } from '../../ensemble/index.ts';
import { isAboveChance } from '../../metrics/baseline-significance.ts';
import { sum } from '../../metrics/statistics.ts';
import { describeSteps } from '../../preprocessing/index.ts';
import { concatArrays, countOccurrences } from '../../utils/index-arrays.ts';
import type { CandidateSearch } from './candidate-search.ts';
import type { CompareFinding, Plan, Verdict } from './comparison.ts';
import type { RankedCandidate } from './ranking.ts';

/** A tie is reported as 'loose-tie' if its interval admits a larger score difference than this. */
const MAX_TIE_DIFFERENCE = 0.1;

/** Scores a majority-class or mean predictor on the validation rows of the best candidate. */
export function computeBaseline(
  search: CandidateSearch,
  [best]: RankedCandidate[],
  classes: readonly Label[],
): Verdict['baseline'] {
  if (classes.length === 0) return { score: 0, majority: null };
  const classSizes = countOccurrences(
    new Int32Array(concatArrays(search.getFoldEvaluator(best?.summary.runs ?? search.initialFoldCount).foldTargets)),
  );
  const majorityIndex = classSizes.reduce(
    (maxIndex, size, index) => (size > classSizes[maxIndex] ? index : maxIndex),
    0,
  );
  const majority = { name: String(classes[majorityIndex]), share: classSizes[majorityIndex] / sum(classSizes) };
  return { score: 1 / sum(classSizes.map(Math.sign)), majority };
}

/** Returns the simplest candidate that ties with the best, or undefined if the best is not above the baseline. */
export function selectRecommendation(
  search: CandidateSearch,
  ranking: RankedCandidate[],
  baseline: Verdict['baseline'],
): RankedCandidate | undefined {
  const exceedsBaseline = ({ summary }: RankedCandidate): boolean => summary.score.interval[0] > baseline.score;
  const [best] = ranking;
  if (!best || !exceedsBaseline(best)) return undefined;
  const { recalls } = search.evaluateCandidate(best.candidate);
  if (
    baseline.majority &&
    !isAboveChance(recalls, search.getFoldEvaluator(best.summary.runs).evaluator.effectiveClassSizes)
  )
    return undefined;
  const getComplexityRank = ({ candidate }: RankedCandidate): number => search.candidates.indexOf(candidate);
  return ranking
    .filter((rankedCandidate) => rankedCandidate.summary.tied && exceedsBaseline(rankedCandidate))
    .sort((a, b) => getComplexityRank(a) - getComplexityRank(b))[0];
}

export function collectSearchFindings(
  plan: Plan,
  ranking: RankedCandidate[],
  recommendation?: RankedCandidate,
): CompareFinding[] {
  const summaries = ranking.map(({ summary }) => summary);
  const improvingMethods = summaries
    .filter((summary) => summary.stillImproving && !summary.dropped)
    .map(({ name }) => name);
  const divergedMethods = plan.methods
    .filter((step) => !summaries.some((summary) => summary.step === step))
    .map((step) => describeSteps(step));
  const maxScoreDifference = -(recommendation?.summary.versusBest.interval[0] ?? 0);
  const findings: CompareFinding[] = [];
  if (improvingMethods.length > 0) findings.push({ code: 'still-improving', methods: improvingMethods });
  if (divergedMethods.length > 0) findings.push({ code: 'diverged', methods: divergedMethods });
  if (maxScoreDifference > MAX_TIE_DIFFERENCE)
    findings.push({ code: 'loose-tie', best: summaries[0].name, gap: maxScoreDifference });
  return findings;
}
