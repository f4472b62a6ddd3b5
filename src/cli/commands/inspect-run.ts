import { basename } from 'node:path';
import { inspect } from '../../analysis/index.ts';
import { createInspectionSections } from '../../report/inspection.ts';
import type { DataFlags, ReportFlags } from '../flags.ts';
import { openDataFile } from '../input.ts';
import { context } from '../message-context.ts';
import { withProgress } from '../progress.ts';
import { emitReport, validateReportFlags } from '../render/report-output.ts';

const { translate } = context;

export async function runInspect(path: string, flags: DataFlags & ReportFlags): Promise<void> {
  await validateReportFlags(flags, [path, flags.labels]);
  const table = await openDataFile(path, flags);
  const inspection = await withProgress(translate('Inspecting', '正在分析'), (onProgress) =>
    inspect(table, { keep: flags.keep, onProgress }),
  );
  const { overview, advice, spectrum, components, columns } = createInspectionSections(inspection, context);
  if (inspection.rank > 0) {
    advice.blocks.push(
      translate(
        'These suggestions are heuristics. To measure the effect on a network, run sphering compare.',
        '以上建议只是经验判断。各方法对网络的实际效果，可以用sphering compare测量。',
      ),
    );
  }
  const { imageShape } = inspection;
  const imageSections =
    imageShape && flags.html !== undefined
      ? [await (await import('./inspect-images.ts')).createImageSection(table, inspection, imageShape)]
      : [];
  // The findings go near the top of the HTML page and last in the terminal, where each is read first.
  const page = {
    title: basename(table.name),
    subtitle: translate('Data summary and conditioning', '数据概况与条件数'),
    sections: [overview, advice, ...imageSections, spectrum, components, columns],
  };
  await emitReport(inspection, page, [overview, spectrum, advice], flags);
}
