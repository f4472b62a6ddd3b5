import { basename } from 'node:path';
import { runEvaluation } from '../../analysis/evaluate/evaluate.ts';
import { InputIssueCounter } from '../../analysis/train/input-issues.ts';
import { Predictor } from '../../ensemble/index.ts';
import { textValue } from '../../io/index.ts';
import { createEvaluationSections } from '../../report/evaluation.ts';
import { describeInputIssues } from '../../report/predictions.ts';
import { openDataFile } from '../input.ts';
import { context } from '../message-context.ts';
import { readModel } from '../models.ts';
import { withProgress } from '../progress.ts';
import { emitReport, validateReportFlags } from '../render/report-output.ts';
import { logMessage } from '../terminal.ts';
import type { EvaluateFlags } from './command-flags.ts';

const { translate } = context;

/** The label defaults to the model's. If a class is named like a missing value, such as NA, it is read as text. */
function addLabelFlags(flags: EvaluateFlags, model: Predictor): EvaluateFlags {
  if (flags.labels !== undefined) return flags;
  const { label = model.label, text = [] } = flags;
  const isLiteral = model.classes.some((name) => textValue(String(name)) === null);
  return { ...flags, label, text: isLiteral ? [...text, label] : flags.text };
}

export async function runEvaluate(modelPath: string, dataPath: string, flags: EvaluateFlags): Promise<void> {
  const { positive, threshold } = flags;
  await validateReportFlags(flags, [modelPath, dataPath, flags.labels]);
  const model = await readModel(modelPath, { Predictor });
  const table = await openDataFile(dataPath, addLabelFlags(flags, model), model.forms);
  const issueCounter = new InputIssueCounter(model);
  const evaluation = await withProgress(translate('Evaluating', '正在评估'), (onProgress) =>
    runEvaluation(model, table, { positive, threshold, onProgress }, issueCounter),
  );
  const warnings = describeInputIssues(issueCounter.getIssues(), context);
  if (flags.json) for (const warning of warnings) logMessage(warning);
  const { verdict, metrics, errors } = createEvaluationSections(evaluation, warnings, context);
  const label = context.quoteName(model.label);
  const page = {
    title: basename(table.name),
    subtitle: translate(`Model evaluation for ${label}`, `${label}的预测模型评估`),
    sections: [verdict, metrics, errors],
  };
  await emitReport(evaluation, page, [metrics, errors, verdict], flags);
}
