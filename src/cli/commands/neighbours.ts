import type { Command } from 'commander';
import { createIntegerValidator } from '../../utils/validation.ts';
import { addDataFlags, DATA_ARGUMENT } from '../flags.ts';
import { formatExamples } from '../localized-command.ts';
import { context } from '../message-context.ts';
import { createChoiceOption, createOption } from '../option-factories.ts';

const { translate } = context;

export function addNeighboursCommand(program: Command): void {
  const command = program
    .command('neighbours')
    .alias('neighbors')
    .summary(translate('measure how well a transform preserves nearest neighbours', '衡量变换对最近邻的保持程度'))
    .description(
      translate(
        'Run an exact nearest-neighbour search for sampled rows before and after a saved transform, and report the fraction of neighbours that is preserved.',
        '对抽样的行在变换前后各做一次精确的最近邻搜索，报告保持不变的近邻所占的比例。',
      ),
    )
    .argument('<model>', translate('a model saved by `sphering fit`', '由 `sphering fit` 保存的模型'))
    .argument('<data>', DATA_ARGUMENT)
    .addOption(
      createOption(
        '-k, --neighbours <count>',
        ['the number of neighbours per query (default: 10)', '每个查询的近邻数（默认：10）'],
        createIntegerValidator(1),
      ),
    )
    .addOption(
      createOption(
        '--queries <count>',
        ['the number of rows to sample as queries (default: 1000)', '抽取多少行作为查询（默认：1000）'],
        createIntegerValidator(1),
      ),
    )
    .addOption(
      createChoiceOption(
        '--distance <name>',
        ['the distance metric (default: cosine)', '距离度量（默认：cosine）'],
        ['cosine', 'euclidean'],
      ),
    )
    .addOption(
      createOption(
        '--seed <number>',
        ['the random seed for sampling queries (default: 1)', '抽取查询所用的随机种子（默认：1）'],
        createIntegerValidator(0),
      ),
    )
    .addOption(createOption('--json', ['print the result as JSON', '以JSON格式输出结果']));
  addDataFlags(command)
    .addHelpText(
      'after',
      formatExamples([
        ['Measure the effect of a transform on vector search', '衡量变换对向量检索的影响'],
        'sphering neighbours model.json vectors.npy',
      ]),
    )
    .action(async (modelPath, dataPath, flags) =>
      (await import('./neighbours-run.ts')).runNeighbours(modelPath, dataPath, flags),
    );
}
