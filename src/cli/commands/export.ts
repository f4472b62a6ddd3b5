import type { Command } from 'commander';
import { formatExamples } from '../localized-command.ts';
import { context } from '../message-context.ts';
import { createChoiceOption, createOption } from '../option-factories.ts';
import { DTYPES } from './command-flags.ts';

const { translate } = context;

export function addExportCommand(program: Command): void {
  program
    .command('export')
    .summary(translate('export a saved model to ONNX', '把已保存的模型导出为ONNX'))
    .description(
      translate(
        'Export a saved model, transform or network as an ONNX graph. Its input is one vector for each column or, for a numeric transform or a network, the matrix `x`.',
        '把已保存的模型、变换或网络导出为ONNX计算图。每列对应一个输入向量；纯数值变换和网络的输入则是矩阵 `x`。',
      ),
    )
    .argument(
      '<models...>',
      translate(
        'one model saved by `sphering train`; or models saved by `sphering fit` and saved Mlp networks, in execution order',
        '由 `sphering train` 保存的一个模型；或由 `sphering fit` 保存的模型和已保存的Mlp网络，按执行顺序排列',
      ),
    )
    .addOption(
      createOption('-o, --output <file>', ['the .onnx file to write', '要写入的 .onnx文件']).makeOptionMandatory(),
    )
    .addOption(
      createChoiceOption(
        '--dtype <type>',
        [
          'the floating-point type of inputs and outputs (default: float32 for `x`, otherwise float64)',
          '输入和输出的浮点类型（默认：`x` 为float32，其余为float64）',
        ],
        DTYPES,
      ),
    )
    .addOption(
      createChoiceOption(
        '--arithmetic <type>',
        ['the data type of intermediate values (default: float64)', '中间计算的数据类型（默认：float64）'],
        DTYPES,
      ),
    )
    .addHelpText(
      'after',
      formatExamples(
        [
          ['Export a trained model or a transform', '导出训练好的模型或变换'],
          'sphering export model.json -o model.onnx',
        ],
        [
          ['Export a transform followed by a network', '导出变换及其后的网络'],
          'sphering export model.json network.json -o both.onnx',
        ],
      ),
    )
    .action(async (paths, flags) => (await import('./export-run.ts')).runExport(paths, flags));
}
