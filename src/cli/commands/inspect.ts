import type { Command } from 'commander';
import { addDataFlags, addReportFlags, DATA_ARGUMENT } from '../flags.ts';
import { formatExamples } from '../localized-command.ts';
import { context } from '../message-context.ts';

const { translate } = context;

export function addInspectCommand(program: Command): void {
  const command = program
    .command('inspect')
    .summary(translate('summarize a data set and its conditioning', '汇总数据集的概况和条件数'))
    .description(
      translate(
        'Report the shape, missing values, constant and linearly dependent columns, spectrum, rank and condition number of a data set, and suggest preprocessing.',
        '报告数据集的规模、缺失值、常数列、线性相关的列、特征值谱、秩和条件数，并给出预处理建议。',
      ),
    )
    .argument('<data>', DATA_ARGUMENT);
  addReportFlags(addDataFlags(command))
    .addHelpText(
      'after',
      formatExamples(
        [
          ['Summarize every column except the label', '汇总除标签外的所有列'],
          'sphering inspect wine.csv --label cultivar',
        ],
        [
          ['Plot the spectrum and the correlation matrix', '绘制特征值谱和相关系数矩阵'],
          'sphering inspect wine.csv --label cultivar --html wine.html',
        ],
        [['Print machine-readable output', '输出供程序读取的结果'], 'sphering inspect embeddings.npy --json'],
      ),
    )
    .action(async (path, flags) => (await import('./inspect-run.ts')).runInspect(path, flags));
}
