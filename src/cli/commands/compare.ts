import type { Command } from 'commander';
import { DATA_ARGUMENT } from '../flags.ts';
import { formatExamples } from '../localized-command.ts';
import { context } from '../message-context.ts';
import { addSearchFlags } from './search.ts';

const { translate } = context;

export function addCompareCommand(program: Command): void {
  const command = program
    .command('compare')
    .summary(translate('rank preprocessing methods by validation score', '按验证得分比较各种预处理方法'))
    .description(
      translate(
        'Train a small network for each preprocessing method, learning rate and fold, rank the methods, and recommend one. The method is selected on validation data, then evaluated once on the test set.',
        '对每种预处理方法、学习率和每一折各训练一个小型网络，给方法排名并推荐其中一种。方法只根据验证集选出，之后在测试集上评估一次。',
      ),
    )
    .argument('<data>', DATA_ARGUMENT);
  addSearchFlags(command)
    .addHelpText(
      'after',
      formatExamples(
        [['Select a preprocessing method', '选择预处理方法'], 'sphering compare wine.csv --label cultivar'],
        [
          ['Group rows by patient, and write an HTML report', '按患者分组，并生成HTML报告'],
          'sphering compare scans.csv --label diagnosis --group patient --html scans.html',
        ],
        [
          ['Use a separate test set', '使用单独的测试集'],
          'sphering compare train.npy --labels train-y.npy --test test.npy --test-labels test-y.npy',
        ],
      ),
    )
    .action(async (path, flags) => (await import('./compare-run.ts')).runCompare(path, flags));
}
