/** The biplot of an inspection. */
import type { Biplot, Inspection } from '../analysis/index.ts';
import { type BiplotOptions, MAX_BIPLOT_SERIES } from '../charts/biplot.ts';
import { formatAtResolution, formatPercent } from '../i18n/format.ts';
import type { Localizer } from '../i18n/localizer.ts';
import type { Block } from './blocks.ts';

type Labels = NonNullable<Biplot['labels']>;

/** The series names, and the index into them of each point. A point with index −1 is in no named series. */
interface Grouping {
  names: string[];
  indices: number[];
}

function groupByQuartile(labels: Labels): Grouping {
  const sorted = Float64Array.from(labels.filter((label) => label !== null) as number[]).sort();
  if (sorted.length === 0) return { names: [], indices: labels.map(() => -1) };
  const lowerBounds = [...new Set([0, 1, 2, 3].map((k) => sorted[Math.floor((k * sorted.length) / 4)]))];
  const range = sorted[sorted.length - 1] - sorted[0];
  const names = lowerBounds.map((low, k) => {
    const high = sorted.findLast((value) => value < (lowerBounds[k + 1] ?? Infinity)) as number;
    return [...new Set([low, high])].map((value) => formatAtResolution(value, range)).join(' … ');
  });
  const findQuartile = (label: number): number => lowerBounds.findLastIndex((low) => low <= label);
  return { names, indices: labels.map((label) => (label === null ? -1 : findQuartile(label as number))) };
}

function groupByClass(labels: Labels, classes: readonly { name: string }[]): Grouping {
  const sampledLabels = new Set(labels);
  const names = classes.flatMap(({ name }) => (sampledLabels.has(name) ? name : [])).slice(0, MAX_BIPLOT_SERIES);
  return { names, indices: labels.map((label) => names.indexOf(label as string)) };
}

function createSeries(
  { scores, labels }: Biplot,
  { label }: Inspection,
  localizer: Localizer,
): BiplotOptions['series'] {
  if (!label || !labels) return [{ points: scores }];
  const { names, indices } =
    label.task === 'regression' ? groupByQuartile(labels) : groupByClass(labels, label.classes);
  const selectPoints = (index: number): Biplot['scores'] => scores.filter((_, i) => indices[i] === index);
  return [
    ...names.map((name, index) => ({ name, points: selectPoints(index) })),
    { name: localizer.translate('other or missing', '其他或缺失'), isMuted: true, points: selectPoints(-1) },
  ].filter(({ points }) => points.length > 0);
}

export function createBiplotBlocks(inspection: Inspection, localizer: Localizer): Block[] {
  const { biplot, label, rows, imageShape } = inspection;
  if (!biplot) return [];
  const { translate } = localizer;
  const [xLabel, yLabel] = biplot.explainedVarianceRatio
    .map((ratio) => formatPercent(ratio))
    .map((percent, k) => translate(`component ${k + 1} (${percent})`, `第${k + 1}主成分（${percent}）`));
  const [pointCount, rowCount] = [biplot.scores.length, rows].map((count) => localizer.formatCount(count, 'row', '行'));
  const labelName = label && localizer.quoteName(label.name);
  // The eigenimages display the loadings of pixels.
  const loadings = imageShape ? [] : biplot.loadings;
  const caption = localizer.joinSentences(
    biplot.standardized
      ? translate('The first two principal components of the standardized columns.', '各列标准化之后的前两个主成分。')
      : translate('The first two principal components of the pixels.', '像素的前两个主成分。'),
    biplot.scores.length < rows &&
      translate(`The plot shows ${pointCount} out of ${rowCount}.`, `图中画出了${rowCount}中的${pointCount}。`),
    labelName && translate(`Colours show ${labelName}.`, `颜色表示${labelName}。`),
    loadings.length > 0 &&
      translate(
        'Each line points in the direction in which a column increases; only the largest loadings are drawn.',
        '每条线段指向该列数值增大的方向；只画出载荷最大的几列。',
      ),
  );
  const series = createSeries(biplot, inspection, localizer);
  const vectors = loadings.map(({ column, values }) => ({ name: column, direction: values }));
  const title = translate('Biplot', '双标图');
  return [{ figures: [{ title, caption, chart: { kind: 'biplot', series, vectors, xLabel, yLabel } }] }];
}
