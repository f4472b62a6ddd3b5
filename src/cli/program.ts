import { createRequire } from 'node:module';
import type { Command } from 'commander';
import { languages } from '../i18n/localizer.ts';
import { addApplyCommand } from './commands/apply.ts';
import { addCompareCommand } from './commands/compare.ts';
import { addEvaluateCommand } from './commands/evaluate.ts';
import { addExportCommand } from './commands/export.ts';
import { addFitCommand } from './commands/fit.ts';
import { addInspectCommand } from './commands/inspect.ts';
import { addLabCommand } from './commands/lab.ts';
import { addLessonCommand } from './commands/lesson.ts';
import { addNeighboursCommand } from './commands/neighbours.ts';
import { addPredictCommand } from './commands/predict.ts';
import { addTrainCommand } from './commands/train.ts';
import { formatExamples, HELP_CONFIGURATION, LocalizedCommand } from './localized-command.ts';
import { context, setActiveCommand } from './message-context.ts';
import { createChoiceOption, createOption } from './option-factories.ts';
import { logMessage, stdout } from './terminal.ts';

const { translate } = context;

/**
 * Each function registers one command and its flags. The action imports the implementation dynamically,
 * so that `--help` does not load it.
 */
const COMMAND_REGISTRARS: ((program: Command) => void)[] = [
  addInspectCommand,
  addCompareCommand,
  addFitCommand,
  addApplyCommand,
  addTrainCommand,
  addPredictCommand,
  addEvaluateCommand,
  addNeighboursCommand,
  addExportCommand,
  addLessonCommand,
  addLabCommand,
];

/** Applies the flags that are common to all commands. */
async function applyCommonFlags(command: Command): Promise<void> {
  setActiveCommand(command);
  if (!command.options.some(({ long }) => long === '--wide')) return;
  const { wide } = command.opts();
  const { enableWideVectorsForInput, setWideVectors } = await import('./wide-vectors.ts');
  setWideVectors(wide);
  // The lesson reads no file, and trains many networks.
  if (command.name() === 'lesson') enableWideVectorsForInput(Infinity);
  if (!wide) return;
  const { describeEngine } = await import('../runtime/index.ts');
  const { whyNarrow } = describeEngine();
  if (whyNarrow)
    logMessage(context.translate(`--wide has no effect. ${whyNarrow}`, '--wide不起作用：这个处理器或Node版本不支持。'));
}

export function createProgram(): Command {
  const { version } = createRequire(import.meta.url)('sphering/package.json');
  const program = new LocalizedCommand('sphering')
    .description(
      translate(
        'Measure the conditioning of a data set; centre, scale or whiten it; and evaluate the effect on training.',
        '衡量数据集的条件数，对它做中心化、缩放或白化，并评估对训练的影响。',
      ),
    )
    .version(version, '-V, --version', translate('print the version', '显示版本号'))
    .helpOption('-h, --help', translate('print this help', '显示帮助'))
    .helpCommand('help [command]', translate('print the help for a command', '显示某个命令的帮助'))
    .exitOverride()
    .configureHelp(HELP_CONFIGURATION)
    .configureOutput({ writeOut: (text) => stdout.write(text) })
    .hook('preAction', (_, command) => applyCommonFlags(command))
    .addHelpText(
      'after',
      formatExamples(
        [
          ['Measure the conditioning of a data set', '衡量数据集的条件数'],
          'sphering inspect wine.csv --label cultivar',
        ],
        [['Select a preprocessing method', '选择预处理方法'], 'sphering compare wine.csv --label cultivar'],
        [
          ['Fit that method and save it', '拟合该方法并保存'],
          'sphering fit wine.csv --label cultivar --method zca-cor -o model.json',
        ],
        [['Transform new rows', '变换新数据'], 'sphering apply model.json new.csv -o whitened.csv'],
        [['Train a classifier', '训练分类器'], 'sphering train wine.csv --label cultivar -o predictor.json'],
        [['Predict labels for new rows', '预测新数据'], 'sphering predict predictor.json new.csv -o predicted.csv'],
        [['Print this help in Chinese', '显示中文帮助'], 'sphering --help --lang zh'],
      ),
    );
  for (const addCommand of COMMAND_REGISTRARS) addCommand(program);
  for (const command of program.commands) {
    command.addOption(
      createChoiceOption(
        '--lang <language>',
        ['the language of reports, messages and help (default: en)', '报告、消息和帮助所用的语言（默认：en）'],
        languages,
      ),
    );
    // These commands run no kernels, so --wide does not apply.
    if (['export', 'lab'].includes(command.name())) continue;
    command
      .addOption(
        createOption('--wide', [
          'use 256-bit SIMD, with bit-identical results (default: for inputs of 1 MB or more, where supported)',
          '使用256位SIMD，结果逐位相同（默认：输入达到1 MB且环境支持时启用）',
        ]),
      )
      .addOption(createOption('--no-wide', ['never use 256-bit SIMD', '不使用256位SIMD']));
  }
  return program;
}
