import type { NeighboursKept } from '../analysis/neighbours/neighbours-kept.ts';
import type { Localizer } from '../i18n/localizer.ts';
import { ScoreFormatter } from './score-formatter.ts';

export function describeNeighbours(result: NeighboursKept, localizer: Localizer): string {
  const { kept, interval, neighbours, distance } = result;
  const scoreFormatter = new ScoreFormatter('accuracy', [kept], localizer);
  const recallText =
    scoreFormatter.formatScore(kept) + (interval ? scoreFormatter.formatInterval({ mean: kept, interval }) : '');
  const [neighbourCount, rows] = [
    localizer.formatCount(neighbours, 'nearest neighbour', '个最近邻'),
    localizer.formatCount(result.queries, 'row', '行'),
  ];
  const distanceName =
    distance === 'cosine' ? localizer.translate('cosine', '余弦') : localizer.translate('Euclidean', '欧氏');
  return localizer.translate(
    `The transform preserves ${recallText} of each row's ${neighbourCount} by ${distanceName} distance, averaged over ${rows}.`,
    `按${distanceName}距离，每行的${neighbourCount}在变换之后保留了${recallText}。共抽查${rows}。`,
  );
}
