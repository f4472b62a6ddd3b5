import type { Command } from 'commander';
import { DATA_ARGUMENT } from '../flags.ts';
import { formatExamples } from '../localized-command.ts';
import { context } from '../message-context.ts';
import { createOption } from '../option-factories.ts';
import { addSearchFlags } from './search.ts';

const { translate } = context;

export function addTrainCommand(program: Command): void {
  const command = program
    .command('train')
    .summary(translate('train a model that predicts a column, and save it', '训练预测某一列的模型并保存'))
    .description(
      translate(
        'Select the preprocessing on validation data, train an ensemble of networks to predict the label, evaluate it once on the test set, and save it for `sphering predict`.',
        '根据验证集选择预处理方法，训练一组网络来预测标签，在测试集上评估一次，并保存为供 `sphering predict` 使用的集成模型。',
      ),
    )
    .argument('<data>', DATA_ARGUMENT)
    .addOption(
      createOption('-o, --output <model>', [
        'the model file to write (default: print only the report)',
        '要写入的模型文件（默认：只输出报告）',
      ]),
    )
    .addOption(
      createOption('--balanced', [
        'weight all classes equally, so that rare classes are also predicted',
        '各类别权重相同，使罕见类别也能被预测出来',
      ]),
    )
    .addOption(createOption('--no-importances', ['do not compute feature importances', '不计算特征重要性']));
  addSearchFlags(command)
    .addHelpText(
      'after',
      formatExamples(
        [['Train a classifier', '训练分类器'], 'sphering train wine.csv --label cultivar -o model.json'],
        [
          ['Train on imbalanced classes, and write an HTML report', '类别不平衡时训练，并生成HTML报告'],
          'sphering train payments.csv --label fraud --balanced --html report.html -o model.json',
        ],
        [
          ['Train on earlier rows and test on later rows', '用较早的行训练，用较晚的行测试'],
          'sphering train sales.csv --label units --time day -o model.json',
        ],
      ),
    )
    .action(async (path, flags) => (await import('./train-run.ts')).runTrain(path, flags));
}
