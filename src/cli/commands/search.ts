/** The model selection flags that `compare` and `train` share. */
import type { Command } from 'commander';
import type { CompareOptions } from '../../analysis/index.ts';
import { methods } from '../../preprocessing/index.ts';
import { createEnumValidator, createIntegerValidator, positiveNumberValidator } from '../../utils/validation.ts';
import { addDataFlags, addReportFlags, type DataFlags, type ReportFlags } from '../flags.ts';
import { OPTIONS_HEADING } from '../localized-command.ts';
import { context } from '../message-context.ts';
import { createChoiceOption, createListOption, createOption } from '../option-factories.ts';

const { translate } = context;

/** The `CompareOptions` keys that are set by flags of the same name. */
export const SEARCH_OPTIONS = [
  'group',
  'time',
  'keep',
  'task',
  'keepOutliers',
  'methods',
  'learningRates',
  'steps',
  'seed',
  'reproducible',
] as const;

export type SearchFlags = DataFlags &
  ReportFlags &
  Pick<CompareOptions, (typeof SEARCH_OPTIONS)[number]> & {
    test?: string;
    testLabels?: string;
    testSheet?: string;
    testSkip?: number;
    testSkipLines?: number[];
  };

export function addSearchFlags(command: Command): Command {
  addDataFlags(command)
    .optionsGroup(translate('Model selection:', '模型选择：'))
    .addOption(
      createOption('--test <file>', [
        'the test set, with columns matched by name (default: hold out 20% of the rows)',
        '测试集，各列按列名匹配（默认：留出20%的行）',
      ]),
    )
    .addOption(createOption('--test-labels <file>', ['--labels for the test file', '测试文件的--labels']))
    .addOption(createOption('--test-sheet <name>', ['--sheet for the test file', '测试文件的--sheet']))
    .addOption(
      createOption('--test-skip <lines>', ['--skip for the test file', '测试文件的--skip'], createIntegerValidator(0)),
    )
    .addOption(
      createListOption(
        '--test-skip-lines <numbers>',
        ['--skip-lines for the test file', '测试文件的--skip-lines'],
        createIntegerValidator(1),
      ),
    )
    .addOption(
      createOption('--group <column>', [
        'keep rows with the same value in the same fold (default: a detected key with repeated values)',
        '这一列取值相同的行分在同一折（默认：检测到的、取值有重复的键）',
      ]),
    )
    .addOption(
      createOption('--no-group', [
        'treat rows as independent even if an id repeats',
        '即使编号有重复，也把各行视为相互独立',
      ]),
    )
    .addOption(
      createOption('--time <column>', [
        'split by time: validate and test on later rows (default: the only column of dates or Unix times)',
        '按时间划分：用较晚的行验证和测试（默认：唯一的日期或时间戳列）',
      ]),
    )
    .addOption(createOption('--no-time', ['split randomly even if there is a date column', '即使有日期列，也随机划分']))
    .addOption(
      createChoiceOption(
        '--task <kind>',
        ['the task type (default: detected from the label)', '任务类型（默认：根据标签判断）'],
        ['classification', 'regression'],
      ),
    )
    .addOption(
      createOption('--keep-outliers', [
        'train on regression labels that would be excluded as mistyped',
        '疑似录入错误的回归标签也用于训练',
      ]),
    )
    .addOption(
      createListOption(
        '--methods <names>',
        ['the methods to evaluate instead of the defaults', '要评估的方法，取代默认列表'],
        createEnumValidator(methods),
      ),
    )
    .addOption(
      createListOption(
        '--learning-rates <rates>',
        ['the Adam learning rates to evaluate instead of the defaults', '要评估的Adam学习率，取代默认列表'],
        positiveNumberValidator,
      ),
    )
    .addOption(
      createOption(
        '--steps <count>',
        ['the maximum number of training steps per network', '每个网络的最大训练步数'],
        createIntegerValidator(1),
      ),
    )
    .addOption(
      createOption(
        '--seed <number>',
        [
          'the random seed for the split, the folds and the initial weights (default: 1)',
          '数据划分、分折和权重初始化所用的随机种子（默认：1）',
        ],
        createIntegerValidator(0),
      ),
    )
    .addOption(
      createOption('--reproducible', [
        'produce bit-identical results on every machine, at a small speed cost',
        '在所有机器上得到逐位相同的结果，速度略慢',
      ]),
    )
    .optionsGroup(OPTIONS_HEADING);
  return addReportFlags(command);
}
