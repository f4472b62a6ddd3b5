import { predictTable } from '../../analysis/train/predict-table.ts';
import { Predictor } from '../../ensemble/index.ts';
import { describeInputIssues } from '../../report/predictions.ts';
import { createError } from '../errors.ts';
import { openDataFile } from '../input.ts';
import { context } from '../message-context.ts';
import { readModel } from '../models.ts';
import { validateOutputPath } from '../output.ts';
import { withProgress } from '../progress.ts';
import { logRowsWritten, resolveOutputFormat, writeRows } from '../row-output.ts';
import { logMessage } from '../terminal.ts';
import { PREDICT_FORMATS, type PredictFlags } from './command-flags.ts';

const { translate } = context;

export async function runPredict(modelPath: string, dataPath: string, flags: PredictFlags): Promise<void> {
  const { output, probabilities, positive, threshold } = flags;
  const format = resolveOutputFormat(flags, PREDICT_FORMATS);
  await validateOutputPath(output, [modelPath, dataPath, flags.labels]);
  const model = await readModel(modelPath, { Predictor });
  if (probabilities && model.task === 'regression') {
    throw createError('probabilitiesFlagForRegression', { label: model.label });
  }
  const table = await openDataFile(dataPath, flags, model.forms);
  const { addedColumns, rowCount, issues } = await withProgress(
    translate('Predicting', '正在预测'),
    async (onProgress) => {
      const predictions = predictTable(model, table, {
        probabilities,
        positive,
        threshold,
        delimiter: format === 'tsv' ? '\t' : ',',
        onProgress,
      });
      await writeRows(predictions.csv, format, flags);
      return predictions;
    },
  );
  if (addedColumns[0] !== 'prediction') {
    const name = context.quoteName(addedColumns[0]);
    logMessage(
      translate(
        `The column "prediction" already exists, so the new column is named ${name}.`,
        `已有名为“prediction”的列，新的一列叫${name}。`,
      ),
    );
  }
  for (const warning of describeInputIssues(issues, context)) logMessage(warning);
  logRowsWritten(rowCount, flags);
}
