/**
 * Prints the scores in docs/images.md: `compare` on the first 3,000 images of Fashion-MNIST's test file.
 * Usage: node bench/images.ts
 */
import { openAsBlob } from 'node:fs';
import { join } from 'node:path';
import { compare } from '../src/analysis/index.ts';
import { formatPercent } from '../src/i18n/format.ts';
import { loadTable, openTable } from '../src/io/index.ts';
import { GLOBAL_STANDARDIZATION, IMAGE_WHITENING } from '../src/preprocessing/image-steps.ts';
import { FASHION_MNIST_DIRECTORY, isInstalled } from './real-data.ts';
import { printTable } from './report.ts';

const IMAGE_COUNT = 3000;

if (isInstalled('fashion-mnist')) {
  const [images, labelFile] = await Promise.all(
    ['t10k-images-idx3-ubyte.gz', 't10k-labels-idx1-ubyte.gz'].map((name) =>
      openAsBlob(join(FASHION_MNIST_DIRECTORY, name)),
    ),
  );
  const { x, labels } = await loadTable(await openTable(images, { labels: labelFile }));
  const { ranking, test } = await compare(
    {
      x: { rows: IMAGE_COUNT, cols: x.cols, data: x.data.subarray(0, IMAGE_COUNT * x.cols) },
      y: labels?.values.slice(0, IMAGE_COUNT),
    },
    { methods: ['none', 'standardize', GLOBAL_STANDARDIZATION, 'zca', IMAGE_WHITENING], reproducible: true },
  );
  const rows = ranking.map(({ name, score, runs }) => [
    `\`${name}\``,
    formatPercent(score.mean),
    score.interval.map((bound) => formatPercent(bound)).join(' to '),
    `${runs}`,
  ]);
  printTable('Fashion-MNIST, 3,000 images', ['method', 'balanced accuracy', '95% interval', 'folds'], rows);
  if (test) console.log(`Recommended: ${test.name}, with a test score of ${formatPercent(test.score.mean)}.`);
}
