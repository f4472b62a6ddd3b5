import type { Command } from 'commander';
import { addDataFlags, addOutputFlags, DATA_ARGUMENT } from '../flags.ts';
import { formatExamples } from '../localized-command.ts';
import { context } from '../message-context.ts';
import { createChoiceOption, createOption } from '../option-factories.ts';
import { APPLY_FORMATS, type ApplyFlags } from './command-flags.ts';

const { translate } = context;

export function addApplyCommand(program: Command): void {
  const command = program
    .command('apply')
    .summary(translate('transform a file with a saved model', '用已保存的模型变换文件'))
    .description(
      translate(
        'Transform a file with a saved model. Columns are matched by name, and other columns are passed through.',
        '用已保存的模型变换文件。各列按列名匹配，其余的列原样输出。',
      ),
    )
    .argument('<model>', translate('a model saved by `sphering fit`', '由 `sphering fit` 保存的模型'))
    .argument('<data>', DATA_ARGUMENT);
  addOutputFlags(command, APPLY_FORMATS)
    .addOption(
      createOption('--float32', [
        'round the output to float32, which halves the size of an NPY file',
        '把输出舍入为float32，NPY文件的大小因此减半',
      ]),
    )
    .addOption(createOption('--inverse', ['apply the inverse transform', '执行逆变换']))
    .addOption(
      createOption('--keep-shape', [
        "write NPY in the input array's shape, such as (n, h, w) for images",
        '按输入数组的形状写出NPY，例如图像的 (n, h, w)',
      ]),
    )
    .addOption(
      createOption('--outlier-scores', [
        'add the columns mahalanobis and reconstruction_error, for the last PCA or whitening step',
        '根据最后一个PCA或白化步骤，添加mahalanobis和reconstruction_error两列',
      ]),
    )
    .addOption(
      createChoiceOption(
        '--missing <rule>',
        [
          "on missing values: fail, drop the row, or impute the fitted statistic (default: the model's strategy)",
          '遇到缺失值时报错、删除该行，或用拟合得到的统计量填补（默认：模型的策略）',
        ],
        ['error', 'drop', 'mean', 'median'],
      ),
    );
  addDataFlags(command)
    .addHelpText(
      'after',
      formatExamples(
        [['Transform new rows', '变换新数据'], 'sphering apply model.json new.csv -o whitened.csv'],
        [['Convert back to the original units', '还原为原始单位'], 'sphering apply model.json whitened.csv --inverse'],
        [
          ['Preview the first transformed images', '预览变换后的前几张图像'],
          'sphering apply model.json images.npy -o preview.png',
        ],
        [
          ['Read from a pipe and write a NumPy array', '从管道读取，写出NumPy数组'],
          'cat new.csv | sphering apply model.json - --float32 -o whitened.npy',
        ],
      ),
    )
    .action(async (modelPath: string, dataPath: string, flags: ApplyFlags) =>
      (await import('./apply-run.ts')).runApply(modelPath, dataPath, flags),
    );
}
