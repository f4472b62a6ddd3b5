import { readFileSync } from 'node:fs';
import { type CompareOptions, compare, type Data, type Outline } from '../../src/analysis/index.ts';
import { openTable, type TableOptions } from '../../src/io/index.ts';
import { Random } from '../../src/runtime/random.ts';

type Cell = string | number;
export type Columns = Record<string, Cell[]>;

/** One method, one learning rate and few steps, for tests that do not depend on the search. */
export const FAST_OPTIONS = { methods: ['standardize'], learningRates: [0.03], steps: 60 } as const;

export const createArray = <Item>(count: number, createItem: (i: number) => Item) =>
  Array.from({ length: count }, (_, i) => createItem(i));

export function sampleNormal(count: number, seed: number) {
  const random = new Random(seed);
  return createArray(count, () => random.nextNormal());
}

/** Two alternating classes. Column `a` separates them with some overlap; `b` is noise. */
export function createTwoClassColumns(rowCount = 100, seed = 1) {
  return {
    a: sampleNormal(rowCount, seed).map((value, i) => value + 2.5 * (i % 2)),
    b: sampleNormal(rowCount, seed + 1000),
    y: createArray(rowCount, (i): string => (i % 2 ? 'yes' : 'no')),
  };
}

export function formatCsv(columns: Columns) {
  const columnValues = Object.values(columns);
  const lines = [Object.keys(columns), ...columnValues[0].map((_, i) => columnValues.map((values) => values[i]))];
  const formatCell = (value: Cell) => (typeof value === 'string' ? `"${value.replaceAll('"', '""')}"` : value);
  return lines.map((line) => `${line.map(formatCell).join(',')}\n`).join('');
}

export const createTable = (columns: Columns, options: TableOptions = {}) =>
  openTable(Buffer.from(formatCsv(columns)), { label: 'y' in columns ? 'y' : undefined, ...options });

export const openFixtureTable = (name: string, label: string) =>
  openTable(readFileSync(`test/fixtures/data/${name}.csv`), { label });

export const zipColumns = (...columns: number[][]) => columns[0].map((_, i) => columns.map((column) => column[i]));

/** Returns the outline that `compare` passes to `onPlan`, and aborts the training. */
export function getOutline(data: Data, options: CompareOptions = {}) {
  const controller = new AbortController();
  return new Promise<Outline>((resolve, reject) => {
    const onPlan = (outline: Outline) => {
      resolve(outline);
      controller.abort();
    };
    compare(data, { ...options, onPlan, signal: controller.signal }).catch(reject);
  });
}

export const getExclusions = ({ data }: Outline) =>
  Object.fromEntries(data.leftOut.filter(({ reason }) => reason !== 'label').map(({ name, reason }) => [name, reason]));
