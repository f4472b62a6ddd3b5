/** Greedy forward selection of ensemble members by validation loss. */

/** On large data each member costs whole epochs, and averaging has little variance left to remove. */
const MAX_MEMBER_COUNTS = { small: 4, large: 2 };
const LARGE_DATASET_ROW_COUNT = 100_000;
/** Averaging reduces variance by more than a small validation set shows, so a slight increase in loss is accepted. */
const MAX_LOSS_RATIO = 1.015;

export interface MemberCandidate {
  /** The number of validation folds that the candidate completed. */
  foldCount: number;
  /** A pruned candidate may be added to the ensemble, but cannot be its first member. */
  isPruned: boolean;
}

/**
 * Starts with the candidate of lowest loss, then repeatedly adds the one that most reduces the ensemble's loss.
 * `computeLoss` returns the validation loss of the averaged outputs of `members` on the first `foldCount` folds.
 */
export function selectEnsembleMembers<Candidate extends MemberCandidate>(
  candidates: readonly Candidate[],
  trainRowCount: number,
  computeLoss: (members: readonly Candidate[], foldCount: number) => number,
): Candidate[] {
  const members = candidates
    .filter(({ isPruned }) => !isPruned)
    .sort((a, b) => computeLoss([a], a.foldCount) - computeLoss([b], b.foldCount))
    .slice(0, 1);
  const computeLossRatio = (candidate: Candidate): number => {
    const extendedMembers = [...members, candidate];
    const commonFoldCount = Math.min(...extendedMembers.map(({ foldCount }) => foldCount));
    return computeLoss(extendedMembers, commonFoldCount) / computeLoss(members, commonFoldCount);
  };
  const maxMemberCount = trainRowCount > LARGE_DATASET_ROW_COUNT ? MAX_MEMBER_COUNTS.large : MAX_MEMBER_COUNTS.small;
  while (members.length < Math.min(maxMemberCount, candidates.length)) {
    const [bestCandidate] = candidates
      .filter((candidate) => !members.includes(candidate))
      .sort((a, b) => computeLossRatio(a) - computeLossRatio(b));
    if (!(computeLossRatio(bestCandidate) < MAX_LOSS_RATIO)) break;
    members.push(bestCandidate);
  }
  return members;
}
