import { basename } from 'node:path';
import { type TrainingReport, train } from '../../analysis/index.ts';
import type { Block } from '../../report/blocks.ts';
import { formatBalancedThreshold, shouldSuggestBalancing } from '../../report/skill.ts';
import { createTrainingSections } from '../../report/training.ts';
import { context } from '../message-context.ts';
import { validateModelOutputPath, writeModel } from '../models.ts';
import { emitReport } from '../render/report-output.ts';
import { quoteShellPath, quoteShellWord } from '../shell.ts';
import { logMessage } from '../terminal.ts';
import type { TrainFlags } from './command-flags.ts';
import { getInputPaths, runSearchCommand } from './search-run.ts';

const { translate } = context;

/** Shows how to predict the rare class of a two-class model more often, without training again. */
function createThresholdBlocks({ test, beatsGuessing }: TrainingReport, modelPath = 'model.json'): Block[] {
  const curves = test.probabilities?.curves;
  if (!curves || !beatsGuessing || !shouldSuggestBalancing(test)) return [];
  const name = context.quoteName(curves.positive);
  const flags = `--positive ${quoteShellWord(curves.positive)} --threshold ${formatBalancedThreshold(curves.balancedThreshold)}`;
  return [
    translate(
      `To predict ${name} more often without training again, lower its threshold:`,
      `若想不重新训练就更多地预测出${name}，可以降低它的阈值：`,
    ),
    { command: `sphering predict ${quoteShellPath(modelPath)} new.csv ${flags}` },
  ];
}

export async function runTrain(path: string, flags: TrainFlags): Promise<void> {
  const { output, balanced, importances } = flags;
  if (output !== undefined) await validateModelOutputPath(output, getInputPaths(path, flags));
  else
    logMessage(
      translate(
        'No model will be saved: add -o model.json to keep it.',
        '模型不会保存；如需保存，请加上 -o model.json。',
      ),
    );
  const { table, result: model } = await runSearchCommand(path, flags, (data, options) =>
    train(data, { ...options, balanced, importances }),
  );
  if (output !== undefined) await writeModel(output, model);

  const { verdict, metrics, errors, importance, data, ranking, training, plan } = createTrainingSections(
    model.report,
    context,
  );
  if (output !== undefined && output !== '-') {
    verdict.blocks.push(
      translate(`Saved as ${output}. To use it on new rows:`, `模型已保存为“${output}”。预测新数据：`),
      {
        command: `sphering predict ${quoteShellPath(output)} new.csv -o predicted.csv`,
      },
    );
  }
  verdict.blocks.push(...createThresholdBlocks(model.report, output === '-' ? undefined : output));
  if (!importances) importance.blocks = [];
  const label = context.quoteName(model.label);
  const page = {
    title: basename(table.name),
    subtitle: translate(`Model evaluation for ${label}`, `${label}的预测模型评估`),
    sections: [verdict, metrics, errors, importance, data, ranking, training, plan],
  };
  await emitReport(model.report, page, [ranking, importance, metrics, errors, verdict], flags);
}
