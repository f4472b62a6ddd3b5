import type { Command } from 'commander';
import { addDataFlags, addOutputFlags, DATA_ARGUMENT } from '../flags.ts';
import { formatExamples } from '../localized-command.ts';
import { context } from '../message-context.ts';
import { createOption } from '../option-factories.ts';
import { PREDICT_FORMATS } from './command-flags.ts';
import { addDecisionFlags } from './decision-flags.ts';

const { translate } = context;

export function addPredictCommand(program: Command): void {
  const command = program
    .command('predict')
    .summary(translate("add a trained model's predictions to a file", '把已训练模型的预测结果添加到文件中'))
    .description(
      translate(
        'Append a `prediction` column to a file of any length. Columns are matched by name, and all are passed through.',
        '给任意长度的文件添加 `prediction` 列。各列按列名匹配，并全部原样输出。',
      ),
    )
    .argument('<model>', translate('a model saved by `sphering train`', '由 `sphering train` 保存的模型'))
    .argument('<data>', DATA_ARGUMENT)
    .addOption(createOption('--probabilities', ['also write the probability of each class', '同时输出每个类别的概率']));
  addDataFlags(addOutputFlags(addDecisionFlags(command), PREDICT_FORMATS))
    .addHelpText(
      'after',
      formatExamples(
        [['Predict labels for new rows', '预测新数据'], 'sphering predict model.json new.csv -o predicted.csv'],
        [
          ['Predict a class from a probability of 0.3', '概率达到0.3即预测为正类'],
          'sphering predict model.json new.csv --positive yes --threshold 0.3',
        ],
        [
          ['Write class probabilities in a CSV file for Excel', '输出类别概率，供Excel打开'],
          'sphering predict model.json new.xlsx --probabilities --bom -o predicted.csv',
        ],
      ),
    )
    .action(async (modelPath, dataPath, flags) =>
      (await import('./predict-run.ts')).runPredict(modelPath, dataPath, flags),
    );
}
