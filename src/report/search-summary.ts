/** The report sections that are available before training starts: the data summary and the search plan. */
import type { Outline, Plan } from '../analysis/index.ts';
import type { MessageContext } from '../i18n/message-context.ts';
import { describeSteps } from '../preprocessing/index.ts';
import { type Block, createDefinitionsBlock, createListBlocks, type Section } from './blocks.ts';
import { describeLabel, describeUnusedColumns } from './columns.ts';
import { formatMethodName } from './methods.ts';
import { ScoreFormatter } from './score-formatter.ts';
import { describeSearchFinding, isPostTrainingFinding } from './search-findings.ts';

function createDataBlock({ data, plan, recipe }: Outline, context: MessageContext): Block {
  const { formatOption } = context;
  const label = describeLabel(data.label, context);
  const classificationOption = formatOption('task', 'classification');
  const unusedColumns = describeUnusedColumns(data.leftOut, context);
  const canKeepColumns = data.leftOut.some(({ reason }) => ['id', 'text', 'label-copy'].includes(reason));
  const group = data.group && context.quoteName(data.group);
  const time = data.time && context.quoteName(data.time);
  return createDefinitionsBlock(
    [
      context.translate('Shape', '规模'),
      `${context.formatCount(data.rows, 'row', '行')} × ${context.formatCount(recipe.columns.length, 'column', '列')}`,
    ],
    [
      context.translate('Label', '标签'),
      plan.metric === 'r2'
        ? context.translate(
            `${label}. If the values are classes, use ${classificationOption}.`,
            `${label}。如果它其实是类别，请用${classificationOption}。`,
          )
        : label,
    ],
    [
      context.translate('Groups', '分组'),
      group &&
        context.translate(`rows with the same ${group} are kept in the same fold`, `${group}相同的行始终分在同一折`),
    ],
    [
      context.translate('Time', '时间'),
      time &&
        context.translate(
          `Split by ${time}: validation and test rows are later than training rows. For a random split, use ${formatOption('time', false)}.`,
          `按${time}排序，只用较晚的行验证和测试。如需随机划分，请用${formatOption('time', false)}。`,
        ),
    ],
    [context.translate('Numeric', '数值列'), context.quoteNames(data.features)],
    [context.translate('Categorical', '类别列'), context.quoteNames(data.categorical.map(({ name }) => name))],
    [context.translate('Dates', '日期列'), context.quoteNames(data.dates)],
    [
      context.translate('Excluded', '已排除'),
      canKeepColumns
        ? context.translate(
            `${unusedColumns}. Use ${formatOption('keep')} to include one.`,
            `${unusedColumns}。如需使用，请用${formatOption('keep')}指定。`,
          )
        : unusedColumns,
    ],
  );
}

function describeSelectionProtocol(plan: Plan, metric: string, context: MessageContext): string {
  const { repeats, folds, trainingRows, independentRows } = plan;
  const [rows, runs] = [context.formatCount(trainingRows, 'row', '行'), context.formatCount(plan.runs, 'run', '次')];
  const independentCount = context.formatCount(independentRows, 'independent row', '行');
  const independentSuffix =
    independentRows < trainingRows
      ? context.translate(` (${independentCount})`, `（相互独立的有${independentCount}）`)
      : '';
  const validation = {
    folds: context.translate(`${repeats} × ${folds}-fold cross-validation`, `${repeats}轮${folds}折交叉验证`),
    split: context.translate('one validation split', '划分一次验证集'),
    later: context.translate('forward-chaining validation', '用较早的行训练，用较晚的行验证'),
  }[plan.validation];
  return context.translate(
    `by ${metric} on ${rows}${independentSuffix}: ${validation}, up to ${runs}`,
    `在${rows}${independentSuffix}上比较${metric}：${validation}，最多训练${runs}`,
  );
}

function createPlanBlock(plan: Plan, metric: string, context: MessageContext): Block {
  const [units, steps] = [context.formatList(plan.hidden), context.formatCount(plan.steps, 'step', '步')];
  const testRows = context.formatCount(plan.testRows, 'row', '行');
  const test = {
    given: context.translate(`${testRows} from the test file`, `测试文件中的${testRows}`),
    'held-out': context.translate(`${testRows} held out`, `预先留出的${testRows}`),
    latest: context.translate(`the latest ${testRows}`, `时间最晚的${testRows}`),
  }[plan.testSource];
  return createDefinitionsBlock(
    [
      context.translate('Methods', '方法'),
      context.formatTruncatedList(plan.methods.map((step) => formatMethodName(describeSteps(step), context))),
    ],
    [context.translate('Learning rates', '学习率'), context.formatTruncatedList(plan.learningRates.map(String))],
    [
      context.translate('Network', '网络'),
      context.translate(
        `${units} ReLU units, Adam, batch size ${plan.batchSize}, early stopping within ${steps}`,
        `隐藏层分别有${units}个ReLU单元，Adam，每批${plan.batchSize}行，最多${steps}，验证损失不再下降即停止`,
      ),
    ],
    [context.translate('Selection', '模型选择'), describeSelectionProtocol(plan, metric, context)],
    [
      context.translate('Test', '测试'),
      context.translate(`${test}, evaluated once after selection`, `${test}，选定之后只评估一次`),
    ],
  );
}

export function createSearchSummarySections(
  summary: Outline,
  context: MessageContext,
): Record<'data' | 'plan', Section> {
  const { plan, findings } = summary;
  const scoreFormatter = new ScoreFormatter(plan.metric, [], context);
  const descriptions = findings
    .filter((finding) => !isPostTrainingFinding(finding))
    .map((finding) => describeSearchFinding(finding, plan, scoreFormatter, context));
  return {
    data: {
      heading: context.translate('Data', '数据'),
      blocks: [createDataBlock(summary, context), ...createListBlocks(descriptions)],
    },
    plan: {
      heading: context.translate('Plan', '实验方案'),
      blocks: [createPlanBlock(plan, scoreFormatter.metricName, context)],
    },
  };
}
