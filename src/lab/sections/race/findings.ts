/** Describes a race result: the best runs, each accuracy deficit, and the diagnoses. */

import { formatNumber, formatPercent, subtractPercentages } from '../../../i18n/format.ts';
import type { Localizer } from '../../../i18n/localizer.ts';
import { SEED_NOISE_THRESHOLD } from '../../../lesson/contrast.ts';
import { formatPoints } from '../../../lesson/text/lesson-localizer.ts';
import { getMethodLabel } from '../../components/terms.ts';
import { CONVERGED_LOSS } from '../../diagnosis/hypotheses.ts';
import { describeDiagnosis, describeInactiveUnits } from '../../diagnosis/text.ts';
import type { Settings } from '../../settings.ts';
import type { RaceResult } from './jobs.ts';
import type { RunMetrics } from './training-run.ts';

function formatRunNames(runs: readonly RunMetrics[], localizer: Localizer): string {
  return localizer.formatList(
    runs.map(({ method }) =>
      localizer.translate(getMethodLabel(method, localizer), `“${getMethodLabel(method, localizer)}”`),
    ),
  );
}

/** Explains a deficit in test accuracy that is not due to a fault in training, or returns false if nothing does. */
function describeGeneralization(
  run: RunMetrics,
  isDegradedBySkew: boolean,
  { components, skew }: Settings,
  localizer: Localizer,
): string | false {
  const { translate } = localizer;
  if (run.varianceKept < 1 && isDegradedBySkew && skew > 1) {
    return translate(
      `PCA keeps the ${components} principal components of greatest variance, which the rescaled pixels now dominate.`,
      `PCA只保留方差最大的${components}个主成分，而它们现在由被放大的像素主导。`,
    );
  }
  const loss = formatNumber(run.loss);
  return (
    run.loss < CONVERGED_LOSS &&
    localizer.joinSentences(
      translate(`Its training loss is only ${loss}, so it overfits.`, `它的训练损失只有${loss}，可见是过拟合。`),
      isDegradedBySkew && describeInactiveUnits({ ...run, dead: 0 }, translate('the first layer', '第一层'), localizer),
      ['zca', 'pca-whiten'].includes(run.method) &&
        translate('Whitening amplifies noise along with the strokes.', '白化把噪声和笔画一起放大了。'),
    )
  );
}

function describeDeficit(
  run: RunMetrics,
  bestRun: RunMetrics,
  settings: Settings,
  localizer: Localizer,
): string | false {
  const { translate } = localizer;
  const { accuracy, unskewedAccuracy = NaN } = run;
  const isDegradedBySkew = unskewedAccuracy - accuracy >= SEED_NOISE_THRESHOLD;
  if (!isDegradedBySkew && bestRun.accuracy - accuracy < SEED_NOISE_THRESHOLD) return false;
  const referenceAccuracy = isDegradedBySkew ? unskewedAccuracy : bestRun.accuracy;
  const [name, points] = [
    formatRunNames([run], localizer),
    formatPoints(subtractPercentages(referenceAccuracy, accuracy)),
  ];
  const [referenceText, accuracyText] = [formatPercent(referenceAccuracy), formatPercent(accuracy)];
  return localizer.joinSentences(
    isDegradedBySkew
      ? translate(
          `The feature scale costs ${name} ${points} percentage points, from ${referenceText} down to ${accuracyText}.`,
          `特征尺度的差异让${name}掉了${points}个百分点，从${referenceText}降到${accuracyText}。`,
        )
      : translate(`${name} is ${points} percentage points behind.`, `${name}落后${points}个百分点。`),
    describeGeneralization(run, isDegradedBySkew, settings, localizer),
  );
}

/** Returns one sentence per distinct diagnosis, so that runs with the same one are named together. */
function describeDiagnoses(
  { standings, diagnoses = [] }: RaceResult,
  settings: Settings,
  localizer: Localizer,
): string[] {
  const diagnosedRuns = standings.flatMap((run, i) => (diagnoses[i] ? [{ run, diagnosis: diagnoses[i] }] : []));
  const groups = Map.groupBy(diagnosedRuns, ({ diagnosis }) => describeDiagnosis('', diagnosis, settings, localizer));
  return Array.from(groups.values(), (group) =>
    describeDiagnosis(
      formatRunNames(
        group.map(({ run }) => run),
        localizer,
      ),
      group[0].diagnosis,
      settings,
      localizer,
    ),
  );
}

function describeBestRuns(step: number, runs: readonly RunMetrics[], localizer: Localizer): string {
  const { translate } = localizer;
  const [maxAccuracy, minLoss] = [
    Math.max(...runs.map(({ accuracy }) => accuracy)),
    Math.min(...runs.map(({ loss }) => loss)),
  ];
  const maxAccuracyNames = formatRunNames(
    runs.filter(({ accuracy }) => accuracy === maxAccuracy),
    localizer,
  );
  const minLossNames = formatRunNames(
    runs.filter(({ loss }) => loss === minLoss),
    localizer,
  );
  const tiedRuns = runs.filter(
    ({ accuracy }) => accuracy < maxAccuracy && maxAccuracy - accuracy < SEED_NOISE_THRESHOLD,
  );
  const [steps, loss, accuracy] = [
    localizer.formatCount(step, 'step', '步'),
    formatNumber(minLoss),
    formatPercent(maxAccuracy),
  ];
  return localizer.joinSentences(
    translate(
      `After ${steps}, the lowest training loss is ${loss} (${minLossNames}), and the highest test accuracy is ${accuracy} (${maxAccuracyNames}).`,
      `训练${steps}后，训练损失最低的是${minLossNames}（${loss}），测试准确率最高的是${maxAccuracyNames}（${accuracy}）。`,
    ),
    tiedRuns.length > 0 &&
      translate(
        `The lead over ${formatRunNames(tiedRuns, localizer)} is too small for one seed to settle.`,
        `它对${formatRunNames(tiedRuns, localizer)}的领先太小，单凭一个种子说明不了问题。`,
      ),
  );
}

export function describeRace(result: RaceResult, settings: Settings, localizer: Localizer): string[] {
  const { step, standings } = result;
  const successfulRuns = standings.filter(({ failure }) => !failure);
  const [bestRun] = successfulRuns.toSorted((a, b) => b.accuracy - a.accuracy);
  return [
    bestRun &&
      describeBestRuns(
        step,
        standings.filter(({ failure }) => failure !== 'diverged'),
        localizer,
      ),
    ...successfulRuns.map((run) => describeDeficit(run, bestRun, settings, localizer)),
    ...describeDiagnoses(result, settings, localizer),
  ].filter((sentence): sentence is string => Boolean(sentence));
}
