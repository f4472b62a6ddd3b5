import { styleText } from 'node:util';
import { escapeControlCharacters } from '../../i18n/format.ts';
import type { Block, Section } from '../../report/index.ts';
import { getDisplayWidth, wrapLines } from './line-wrapping.ts';
import { formatTable } from './table.ts';
import { renderFigureText } from './text-figures.ts';

const [MIN_LINE_WIDTH, MAX_LINE_WIDTH] = [20, 100];

function renderBlockText(block: Block, wrapText: (text: string, indent?: string) => string): string {
  if (typeof block === 'string') return wrapText(block);
  if ('conclusion' in block) return wrapText(block.conclusion);
  if ('table' in block) return formatTable(block.table.head, block.table.rows, block.table.align);
  if ('list' in block) return block.list.map((item) => `- ${wrapText(item, '  ')}`).join('\n');
  if ('command' in block) return `  ${block.command}`;
  if ('figures' in block)
    return block.figures.flatMap((figure) => renderFigureText(figure, wrapText) ?? []).join('\n\n');
  if (!('definitions' in block)) return '';
  const indent = ' '.repeat(Math.max(...block.definitions.map(([name]) => getDisplayWidth(name))) + 2);
  return block.definitions
    .map(([name, value]) => name + indent.slice(getDisplayWidth(name)) + wrapText(value, indent))
    .join('\n');
}

/** Renders `sections` as text for `stream`, omitting empty sections. Lines are wrapped only if `stream` is a TTY. */
export function renderTextReport(sections: readonly Section[], stream: NodeJS.WriteStream): string {
  const width = stream.isTTY ? Math.min(stream.columns || MAX_LINE_WIDTH, MAX_LINE_WIDTH) : Infinity;
  const wrapText = (text: string, indent = ''): string =>
    wrapLines(text, Math.max(MIN_LINE_WIDTH, width - indent.length)).join(`\n${indent}`);
  const applyBold = (text: string): string =>
    stream.isTTY && stream.hasColors() ? styleText('bold', text, { validateStream: false }) : text;
  const renderBlock = (block: Block): string => {
    const text = escapeControlCharacters(renderBlockText(block, wrapText));
    return typeof block === 'object' && 'conclusion' in block ? applyBold(text) : text;
  };
  return sections
    .flatMap(({ heading, blocks }) => {
      const body = blocks.map(renderBlock).filter(Boolean).join('\n\n');
      return body ? [heading ? `${applyBold(heading)}\n${body}\n` : `${body}\n`] : [];
    })
    .join('\n');
}
