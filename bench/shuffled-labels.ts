/**
 * Measures how often `compare` recommends a method on shuffled labels, and what it recommends on the true labels.
 * Usage: node bench/shuffled-labels.ts [shuffles for each case] [training steps]
 */
import { readFileSync } from 'node:fs';
import { markdownTable } from 'markdown-table';
import { type Arrays, compare } from '../src/analysis/index.ts';
import { loadTable, openTable } from '../src/io/index.ts';
import { toRows } from '../src/linalg/matrix.ts';
import { Random } from '../src/runtime/random.ts';

const [shuffleCount = 10, steps] = process.argv.slice(2).map(Number);

interface DatasetCase {
  x: number[][];
  y: (string | number | null)[];
  /** The number of noisy copies of each row. The copies of a row form one group. */
  copyCount?: number;
}

async function readDataset(fileName: string, label: string): Promise<DatasetCase> {
  const { x, labels } = await loadTable(await openTable(readFileSync(`test/fixtures/data/${fileName}`), { label }));
  return { x: toRows(x), y: Array.from<string | number | null>(labels?.values ?? []) };
}

/** Keeps the first `classSizes[k]` rows of class k, with classes in order of first appearance. */
function takeRowsPerClass({ x, y }: DatasetCase, classSizes: number[]): DatasetCase {
  const rowIndices = [...new Set(y)].flatMap((label, k) =>
    [...y.keys()].filter((i) => y[i] === label).slice(0, classSizes[k] ?? 0),
  );
  return { x: rowIndices.map((i) => x[i]), y: rowIndices.map((i) => y[i]) };
}

function toArrays({ x, y, copyCount }: DatasetCase, random: Random): Arrays {
  if (!copyCount) return { x, y };
  const groups = x.flatMap((_, i) => Array(copyCount).fill(i));
  return {
    x: groups.map((i) => x[i].map((value) => value * (1 + random.nextNormal() / 100))),
    y: groups.map((i) => y[i]),
    groups,
  };
}

const wine = await readDataset('wine.csv', 'cultivar');
const cancer = await readDataset('breast-cancer.csv', 'diagnosis');
const cases: Record<string, DatasetCase> = {
  wine,
  'wine, 20 rows': takeRowsPerClass(wine, [10, 10]),
  'wine, 2 columns': { ...wine, x: wine.x.map((row) => [row[0], row[6]]) },
  'wine, 30 groups of 5': { ...takeRowsPerClass(wine, [15, 15]), copyCount: 5 },
  'wine, regression on proline': { x: wine.x.map((row) => row.slice(0, 12)), y: wine.x.map((row) => row[12]) },
  'breast cancer, 10 rows against 200': takeRowsPerClass(cancer, [10, 200]),
};

const rows = [['data', 'real labels', 'shuffles with a recommendation']];
for (const [name, data] of Object.entries(cases)) {
  const random = new Random(1);
  const realLabelResult = await compare(toArrays(data, random), { steps });
  let falsePositiveCount = 0;
  for (let seed = 1; seed <= shuffleCount; seed++) {
    const shuffled = toArrays({ ...data, y: random.shuffle([...data.y]) }, random);
    if ((await compare(shuffled, { steps, seed })).recommended !== null) falsePositiveCount++;
  }
  rows.push([name, realLabelResult.test?.name ?? 'nothing', `${falsePositiveCount} of ${shuffleCount}`]);
  console.error(rows[rows.length - 1].join(': '));
}
console.log(markdownTable(rows));
