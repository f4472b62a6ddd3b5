/** The image section of `inspect --html`. It is not in src/report, so that the lab does not bundle a PNG encoder. */
import type { Inspection } from '../../analysis/index.ts';
import { summarizeImages } from '../../analysis/inspect/image-summary.ts';
import type { LocalizedText } from '../../i18n/localizer.ts';
import type { ImageShape } from '../../io/image-shape.ts';
import type { Table } from '../../io/index.ts';
import type { Figure, Section } from '../../report/index.ts';
import { context } from '../message-context.ts';
import { renderImageGrid } from '../render/image-grid.ts';

const { translate } = context;

const GRID_COLUMN_COUNT = 4;

export async function createImageSection(table: Table, inspection: Inspection, shape: ImageShape): Promise<Section> {
  const { samples, whitened, mean, eigenimages } = await summarizeImages(table, inspection);
  const createFigures = (images: number[][], title: LocalizedText, caption: LocalizedText): Figure[] => {
    if (images.length === 0) return [];
    const { png, aspectRatio } = renderImageGrid(images, shape, GRID_COLUMN_COUNT);
    const chart = { kind: 'bitmap', source: `data:image/png;base64,${png.toBase64()}`, aspectRatio } as const;
    return [{ title: translate(...title), caption: translate(...caption), chart }];
  };
  const sampleFigures = [
    ...createFigures(
      samples,
      ['Samples', '样本'],
      [
        'The first images of the file. Each image is scaled to its own range.',
        '文件开头的几张图像。每张图像按自身的取值范围显示。',
      ],
    ),
    ...createFigures(
      whitened,
      ['Whitened samples', '白化后的样本'],
      [
        'The same images after row-standardize and zca with epsilon 0.1.',
        '同样的图像，经过按行标准化和ZCA白化（epsilon为0.1）。',
      ],
    ),
  ];
  const componentFigures = [
    ...createFigures([mean], ['Mean image', '平均图像'], ['The mean of each pixel.', '每个像素的均值。']),
    ...createFigures(
      eigenimages,
      ['Eigenimages', '特征图像'],
      ['The leading principal axes, in order of decreasing variance.', '最前面的几个主轴，按方差从大到小排列。'],
    ),
  ];
  return { heading: translate('Images', '图像'), blocks: [{ figures: sampleFigures }, { figures: componentFigures }] };
}
