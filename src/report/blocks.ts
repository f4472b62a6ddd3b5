/** The plain-data document model that the terminal, HTML and lab renderers share. */
import type { ChartSpec } from '../charts/index.ts';

export interface Figure {
  title: string;
  /** Explains the chart, and serves as its accessible name. */
  caption: string;
  chart: ChartSpec;
}

export type Alignment = 'left' | 'right';

export interface TableBlock {
  head: string[];
  rows: string[][];
  /** Defaults to left for the first column and right for the others. */
  align?: Alignment[];
  /** Index of the row to highlight in HTML. */
  highlightedRow?: number;
}

/** A string is a paragraph. Text is never interpreted as markup. */
export type Block =
  | string
  | { conclusion: string }
  | { definitions: [name: string, value: string][] }
  | { table: TableBlock }
  | { list: string[] }
  | { command: string }
  /** HTML shows two figures per row. The terminal renders only confusion matrices and residual plots. */
  | { figures: Figure[] }
  /** A `<details>` element, initially collapsed. The terminal omits it. */
  | { disclosureTitle: string; blocks: Block[] };

/** A section without blocks is not rendered. */
export interface Section {
  heading?: string;
  blocks: Block[];
}

export interface Report {
  title: string;
  subtitle?: string;
  sections: Section[];
}

type OptionalText = string | false | null | undefined;

/** Creates a definition list, omitting entries whose value is falsy. */
export function createDefinitionsBlock(...entries: [name: string, value: OptionalText][]): Block {
  return { definitions: entries.filter((entry): entry is [string, string] => Boolean(entry[1])) };
}

/** Returns one list block with the truthy `items`, or no block if there are none. */
export function createListBlocks(items: readonly OptionalText[]): Block[] {
  const list = items.filter((item): item is string => Boolean(item));
  return list.length > 0 ? [{ list }] : [];
}
