import type { Command } from 'commander';
import { addDataFlags, addReportFlags, DATA_ARGUMENT } from '../flags.ts';
import { formatExamples } from '../localized-command.ts';
import { context } from '../message-context.ts';
import { addDecisionFlags } from './decision-flags.ts';

const { translate } = context;

export function addEvaluateCommand(program: Command): void {
  const command = program
    .command('evaluate')
    .summary(translate('score a trained model on labelled data', '用带标签的数据评估已训练的模型'))
    .description(
      translate(
        "Compute a saved model's metrics on a labelled file. Columns are matched by name, and the label defaults to the model's.",
        '在带标签的文件上计算已保存模型的各项指标。各列按列名匹配，标签列默认与训练时相同。',
      ),
    )
    .argument('<model>', translate('a model saved by `sphering train`', '由 `sphering train` 保存的模型'))
    .argument('<data>', DATA_ARGUMENT);
  addDataFlags(addReportFlags(addDecisionFlags(command)))
    .addHelpText(
      'after',
      formatExamples(
        [
          ['Score a model, and write an HTML report', '评估模型，并生成HTML报告'],
          'sphering evaluate model.json labelled.csv --html report.html',
        ],
        [
          ['Score it at another threshold', '用另一个阈值评估'],
          'sphering evaluate model.json labelled.csv --positive yes --threshold 0.3',
        ],
      ),
    )
    .action(async (modelPath, dataPath, flags) =>
      (await import('./evaluate-run.ts')).runEvaluate(modelPath, dataPath, flags),
    );
}
