/** Ranks the candidates of a completed search. */
import { type Difference, mean } from '../../metrics/statistics.ts';
import { describeSteps } from '../../preprocessing/index.ts';
import { type CandidateSearch, hasDiverged, type SearchCandidate } from './candidate-search.ts';
import type { RankedMethod, Score } from './comparison.ts';

const MAX_CURVE_POINTS = 50;
/** Standardization is cheap, so raw input ties only if its mean is also within this margin of the best score. */
const RAW_INPUT_TIE_MARGIN = 0.01;

export interface RankedCandidate {
  summary: RankedMethod;
  candidate: SearchCandidate;
}

export function toScore({ mean, interval }: Difference): Score {
  return { mean, interval: interval ?? [mean, mean] };
}

/** Averages the training loss over runs and over blocks of steps, up to the length of the shortest run. */
function computeLossCurve({ runs }: SearchCandidate): RankedMethod['losses'] {
  const minStepCount = Math.min(...runs.map(({ losses }) => losses.length));
  const blockCount = Math.min(MAX_CURVE_POINTS, minStepCount);
  const steps = Array.from({ length: blockCount }, (_, k) => Math.ceil(((k + 1) * minStepCount) / blockCount));
  const values = steps.map((end, k) => mean(runs.map(({ losses }) => mean(losses.subarray(steps[k - 1] ?? 0, end)))));
  return { steps, values };
}

/** Sorts by descending score, with pruned candidates last. */
export function rankCandidates(search: CandidateSearch): RankedCandidate[] {
  const maxRunCount = Math.max(...search.candidates.map(({ runs }) => runs.length));
  const scoredCandidates = search.candidates
    .map((candidate) => ({
      candidate,
      score: toScore(search.evaluateCandidate(candidate).score),
      dropped: candidate.runs.length < maxRunCount,
    }))
    .sort((a, b) => Number(a.dropped) - Number(b.dropped) || b.score.mean - a.score.mean);

  return scoredCandidates.map(({ candidate, score, dropped }) => {
    const { step, learningRate, runs, learningRateCandidates } = candidate;
    const [{ candidate: leader, score: bestScore }] = scoredCandidates;
    const versusBest = toScore(search.computePairedDifference(candidate, leader));
    // The lower bound prevents a high-variance method from tying only because its own interval is wide.
    const minTiedScore = Math.max(
      bestScore.interval[0],
      step === 'none' ? bestScore.mean - RAW_INPUT_TIE_MARGIN : Number.NEGATIVE_INFINITY,
    );
    const summary: RankedMethod = {
      step,
      name: describeSteps(step) + (candidate.scalesByRelevance ? ' + relevance' : ''),
      learningRate,
      score,
      versusBest,
      tied: !dropped && versusBest.interval[1] >= 0 && score.mean >= minTiedScore,
      runs: runs.length,
      dropped,
      stillImproving: 2 * runs.filter(({ stillImproving }) => stillImproving).length > runs.length,
      losses: computeLossCurve(candidate),
      sweep: learningRateCandidates.map((rateCandidate) => ({
        learningRate: rateCandidate.learningRate,
        score: hasDiverged(rateCandidate)
          ? null
          : toScore(search.evaluateCandidate(rateCandidate, search.initialFoldCount).score),
      })),
    };
    return { summary, candidate };
  });
}
