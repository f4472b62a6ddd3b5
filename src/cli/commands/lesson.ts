import type { Command } from 'commander';
import { createIntegerValidator, nonNegativeNumberValidator, positiveNumberValidator } from '../../utils/validation.ts';
import { addReportFlags } from '../flags.ts';
import { formatExamples } from '../localized-command.ts';
import { context } from '../message-context.ts';
import { createChoiceOption, createOption } from '../option-factories.ts';
import type { LessonFlags } from './command-flags.ts';

const { translate } = context;

export function addLessonCommand(program: Command): void {
  const command = program
    .command('lesson')
    .summary(translate('run experiments on how preprocessing affects training', '用实验考察预处理对训练的影响'))
    .description(
      translate(
        'Run experiments that show when preprocessing improves a network, and when it degrades it.',
        '用实验说明预处理何时对网络有益，何时有害。',
      ),
    )
    .addOption(
      createChoiceOption(
        '--data <name>',
        ['synthetic or handwritten digits (default: glyphs)', '合成数字或手写数字（默认：glyphs）'],
        ['glyphs', 'digits'],
      ).default('glyphs'),
    )
    .addOption(
      createOption(
        '--seed <n>',
        ['the first random seed (default: 1)', '第一个随机种子（默认：1）'],
        createIntegerValidator(0),
      ),
    )
    .addOption(
      createOption(
        '--seeds <n>',
        [
          'the number of seeds; 2 or more give confidence intervals (default: 1, or 5 with --claims)',
          '随机种子的个数；多于1个时给出置信区间（默认：1，使用--claims时为5）',
        ],
        createIntegerValidator(1),
      ),
    )
    .addOption(
      createOption(
        '--epsilon <e>',
        [
          'the regularization term added to the eigenvalues in whitening (default: 1e-6)',
          '白化时加到特征值上的正则项（默认：1e-6）',
        ],
        nonNegativeNumberValidator,
      ),
    )
    .addOption(
      createOption(
        '--skew <factor>',
        ['the scale factor applied to every third pixel (default: 25)', '每三个像素中有一个乘以这个倍数（默认：25）'],
        positiveNumberValidator,
      ),
    )
    .addOption(
      createOption('--claims', [
        'test common claims about preprocessing instead of running the lesson',
        '不运行课程，改为检验关于预处理的常见说法',
      ]),
    );
  addReportFlags(command)
    .addHelpText(
      'after',
      formatExamples(
        [['Run the lesson, which takes a few seconds', '运行课程，只需几秒钟'], 'sphering lesson'],
        [
          ['Use handwritten digits, with confidence intervals', '使用手写数字，并给出置信区间'],
          'sphering lesson --data digits --seeds 12',
        ],
        [
          ['Test common claims, with the report in Chinese', '用中文检验常见说法'],
          'sphering lesson --claims --lang zh',
        ],
      ),
    )
    .action(async (flags: LessonFlags) => (await import('./lesson-run.ts')).runLessonCommand(flags));
}
