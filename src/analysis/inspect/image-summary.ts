/** Computes the images that the HTML report of `inspect` displays. */
import type { Table } from '../../io/index.ts';
import { type Matrix, toRows } from '../../linalg/matrix.ts';
import { IMAGE_WHITENING } from '../../preprocessing/image-steps.ts';
import { fitBatches } from '../../preprocessing/index.ts';
import type { Inspection } from './inspection.ts';

const IMAGE_COUNT = 8;

/** Each image is an array of pixel values in column order. */
export interface ImageSummary {
  /** The first images of the file, with missing pixels imputed. */
  samples: number[][];
  /** `samples` after `IMAGE_WHITENING`, which is fitted on all images. */
  whitened: number[][];
  mean: number[];
  /** The leading principal axes. */
  eigenimages: number[][];
}

/** `inspection` is that of `table`. Reads `table` again for each of the two fits. */
export async function summarizeImages(table: Table, { rank, columns }: Inspection): Promise<ImageSummary> {
  const meanByName = new Map(columns.map(({ name, mean }) => [name, mean]));
  // A pixel that is missing in every image has no mean, and must keep its position.
  const fillValues = table.features.map((name) => meanByName.get(name) ?? 0);
  const firstImages: Float64Array[] = [];
  async function* readBatches(): AsyncGenerator<Matrix> {
    for await (const { x, firstRow } of table.batches()) {
      const { rows, cols, data } = x;
      for (let offset = 0; offset < data.length; offset++)
        if (Number.isNaN(data[offset])) data[offset] = fillValues[offset % cols];
      for (let i = 0; i < Math.min(rows, IMAGE_COUNT - firstRow); i++)
        firstImages[firstRow + i] = data.slice(i * cols, (i + 1) * cols);
      yield x;
    }
  }
  const components = Math.min(IMAGE_COUNT, rank);
  const [pca] = (await fitBatches(readBatches, rank > 0 ? { method: 'pca', components } : 'center')).steps;
  const whitening = await fitBatches(readBatches, IMAGE_WHITENING);
  return {
    samples: firstImages.map((image) => Array.from(image)),
    whitened: toRows(whitening.transform(firstImages)),
    mean: Array.from(pca.mean),
    eigenimages: pca.components ? toRows(pca.components) : [],
  };
}
