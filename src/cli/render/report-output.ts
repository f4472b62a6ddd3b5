import { resolve } from 'node:path';
import type { Report, Section } from '../../report/index.ts';
import { createError } from '../errors.ts';
import type { ReportFlags } from '../flags.ts';
import { context } from '../message-context.ts';
import { validateOutputPath, writeOutput } from '../output.ts';
import { logMessage, printJson, stdout } from '../terminal.ts';
import { renderTextReport } from './text.ts';

/** Throws if two outputs have the same destination, or if one is not writable or is one of `inputPaths`. */
export async function validateReportFlags(
  { json, html, output }: ReportFlags,
  inputPaths: (string | undefined)[] = [],
): Promise<void> {
  const destinations = Object.entries({ '--json': json ? '-' : undefined, '--html': html, '--output': output }).flatMap(
    ([flag, path]) => (path === undefined ? [] : [{ flag, path }]),
  );
  for (const [first, second] of Map.groupBy(destinations, ({ path }) => resolve(path)).values()) {
    if (second) throw createError('duplicateOutputPath', { path: first.path, flags: [first.flag, second.flag] });
  }
  for (const path of new Set([html, undefined])) await validateOutputPath(path, inputPaths);
}

let hasPrintedSections = false;

/** Prints `sections` to standard output, or to standard error if standard output carries JSON, HTML or a model. */
export function printSections(sections: readonly Section[], { json, html, output }: ReportFlags): void {
  const [stream, terminal] =
    json || html === '-' || output === '-' ? [process.stderr, process.stderr] : [stdout, process.stdout];
  stream.write((hasPrintedSections ? '\n' : '') + renderTextReport(sections, terminal));
  hasPrintedSections = true;
}

/** Writes the `--html` page, then prints `result` as JSON, or `terminalSections`. */
export async function emitReport(
  result: unknown,
  page: Report,
  terminalSections: readonly Section[],
  flags: ReportFlags,
): Promise<void> {
  const { json, html } = flags;
  if (html !== undefined) {
    const { renderHtmlReport } = await import('./html.ts');
    await writeOutput(html, renderHtmlReport(page, context.language));
  }
  if (json) printJson(result);
  else if (html !== '-') printSections(terminalSections, flags);
  if (html !== undefined && html !== '-') logMessage(context.translate(`Wrote ${html}`, `已写入“${html}”`));
}
