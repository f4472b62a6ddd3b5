import { basename } from 'node:path';
import { compare } from '../../analysis/index.ts';
import { createComparisonSections } from '../../report/comparison.ts';
import { context } from '../message-context.ts';
import { emitReport } from '../render/report-output.ts';
import { formatFitCommand } from './fit-command.ts';
import type { SearchFlags } from './search.ts';
import { runSearchCommand } from './search-run.ts';

export async function runCompare(path: string, flags: SearchFlags): Promise<void> {
  const { table, result } = await runSearchCommand(path, flags, compare);
  const { verdict, data, ranking, training, plan } = createComparisonSections(result, context);
  const command = formatFitCommand(result, table, path, flags);
  if (command) verdict.blocks.push({ command });
  const page = {
    title: basename(table.name),
    subtitle: context.translate('Comparison of preprocessing methods', '预处理方法比较'),
    sections: [verdict, data, ranking, training, plan],
  };
  await emitReport(result, page, [ranking, verdict], flags);
}
