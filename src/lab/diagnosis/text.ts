import { formatNumber, formatPercent } from '../../i18n/format.ts';
import type { Localizer } from '../../i18n/localizer.ts';
import { toSentenceCase } from '../../lesson/text/lesson-localizer.ts';
import { getInitLabel } from '../components/terms.ts';
import type { Settings } from '../settings.ts';
import type { Diagnosis } from './diagnose-training.ts';
import { INACTIVE_THRESHOLDS, type InactiveFractions, type SettingsFix } from './hypotheses.ts';

/** Describes the saturated outputs or the dead units of the layer that `layerName` names, unless there are few. */
export function describeInactiveUnits(
  { saturated, dead }: InactiveFractions,
  layerName: string,
  { translate }: Localizer,
): string | false {
  const [saturatedText, deadText] = [saturated, dead].map((fraction) => formatPercent(fraction, 0));
  if (dead >= INACTIVE_THRESHOLDS.dead) {
    return translate(
      `In ${layerName}, ${deadText} of the units never activate: they are dead.`,
      `${layerName}有${deadText}的单元从不激活，成了死亡单元。`,
    );
  }
  return (
    saturated >= INACTIVE_THRESHOLDS.saturated &&
    translate(
      `In ${layerName}, ${saturatedText} of the outputs are saturated, and pass almost no gradient.`,
      `${layerName}有${saturatedText}的输出已经饱和，梯度几乎传不过去。`,
    )
  );
}

function describeCause(diagnosis: Diagnosis, localizer: Localizer): string {
  const { translate } = localizer;
  const { cause, lossRise, remedy, varianceKept = 1 } = diagnosis;
  const [from, to] = [lossRise?.from ?? NaN, lossRise?.to ?? NaN].map(formatNumber);
  const riseText =
    lossRise &&
    translate(
      `The loss rose from ${from} to ${to}, so the steps are too large.`,
      `损失曾从${from}升到${to}，说明步长过大。`,
    );
  const deadText = describeInactiveUnits({ ...diagnosis, saturated: 0 }, translate('one layer', '某一层'), localizer);
  const varianceText = formatPercent(varianceKept, 0);
  switch (cause) {
    case 'diverged':
      return translate(
        'Training diverged: the loss grew without bound, so the run was stopped.',
        '训练发散了：损失无限增大，训练已停止。',
      );
    case 'rate-too-high':
    case 'dead-units':
      return localizer.joinSentences(riseText, deadText);
    case 'saturated':
      return localizer.joinSentences(
        describeInactiveUnits(diagnosis, translate('the first layer', '第一层'), localizer),
      );
    case 'too-few-components':
      return translate(
        `Too few principal components are kept: they hold only ${varianceText} of the variance.`,
        `保留的主成分太少，只占总方差的${varianceText}。`,
      );
    case 'vanishing-gradient':
      return localizer.joinSentences(
        translate('The loss has hardly fallen, because the gradient vanishes.', '损失几乎没有下降，原因是梯度消失。'),
        remedy?.activation &&
          translate(
            'Each sigmoid layer passes back at most a quarter of it.',
            '每经过一层sigmoid，梯度最多只剩四分之一。',
          ),
        remedy?.init !== undefined && translate('The initial weights are too small.', '初始权重太小。'),
      );
    case 'still-learning':
      return remedy
        ? translate('The loss is still falling, but slowly.', '损失仍在下降，只是太慢。')
        : translate('Still learning: the loss is falling, so keep training.', '仍在学习：损失还在下降，请继续训练。');
  }
}

function describeRemedy(remedy: SettingsFix, currentRate: number, localizer: Localizer): string {
  const { translate } = localizer;
  const { rate, standardize, init, activation, components } = remedy;
  const initLabel = init === undefined ? '' : getInitLabel(init, localizer);
  const actions = [
    rate && rate < currentRate && translate(`lower the learning rate to ${rate}`, `把学习率调低到${rate}`),
    rate && rate > currentRate && translate(`raise the learning rate to ${rate}`, `把学习率调高到${rate}`),
    standardize && translate('standardize the input', '把输入标准化'),
    initLabel && translate(`use ${initLabel} initialization`, `改用${initLabel}初始化`),
    activation && translate(`use ${activation}`, `改用${activation}`),
    components && translate(`set k to ${components}`, `把k调到${components}`),
  ].filter((action): action is string => Boolean(action));
  return translate(toSentenceCase(localizer.formatList(actions)), actions.join('，并'));
}

/** Describes the diagnosis of the runs that `subject` names: its cause, its remedy, and the remedy's measured effect. */
export function describeDiagnosis(
  subject: string,
  diagnosis: Diagnosis,
  { rate }: Settings,
  localizer: Localizer,
): string {
  const { translate } = localizer;
  const { remedy, remedyLoss = NaN } = diagnosis;
  const [advice, loss] = [remedy && describeRemedy(remedy, rate, localizer), formatNumber(remedyLoss)];
  return localizer.joinSentences(
    translate(`${subject}:`, `${subject}：`),
    describeCause(diagnosis, localizer),
    advice && translate(`${advice}: the training loss is then ${loss}.`, `${advice}，训练损失可降到${loss}。`),
  );
}
