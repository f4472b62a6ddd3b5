import { Predictor } from '../../ensemble/index.ts';
import { escapeControlCharacters } from '../../i18n/format.ts';
import { Mlp } from '../../nn/index.ts';
import { getInputNames } from '../../onnx/preprocessor.ts';
import { type ExportableModel, getNamedInputs, toOnnx } from '../../onnx/to-onnx.ts';
import { Preprocessor } from '../../preprocessing/index.ts';
import { context } from '../message-context.ts';
import { readModel } from '../models.ts';
import { validateBinaryOutput, validateOutputPath, writeOutput } from '../output.ts';
import { logMessage } from '../terminal.ts';
import type { ExportFlags } from './command-flags.ts';

export async function runExport(paths: string[], { output, dtype, arithmetic }: ExportFlags): Promise<void> {
  validateBinaryOutput(output, 'ONNX');
  await validateOutputPath(output, paths);
  const models: ExportableModel[] = [];
  for (const path of paths) models.push(await readModel<ExportableModel>(path, { Predictor, Preprocessor, Mlp }));
  await writeOutput(output, toOnnx(models, { dtype, arithmetic }));
  if (output !== '-') logMessage(context.translate(`Wrote ${output}`, `已写入“${output}”`));
  const forms = getNamedInputs(models[0]);
  const columns = forms ? getInputNames(forms) : models[0] instanceof Preprocessor && models[0].columns;
  if (!columns) return;
  // Unlike `quoteNames`, this shortens neither the list nor a name, because the user must reproduce both.
  const names = columns.map((name) => escapeControlCharacters(JSON.stringify(name))).join(', ');
  logMessage(
    forms
      ? context.translate(`The inputs, one vector for each column: ${names}.`, `每列对应一个输入向量：${names}。`)
      : context.translate(`The columns of x, in order: ${names}.`, `x的各列依次为：${names}。`),
  );
}
