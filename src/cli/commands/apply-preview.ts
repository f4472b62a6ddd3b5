/** PNG output of `sphering apply`: a grid of the first transformed images. */
import type { ImageShape } from '../../io/image-shape.ts';
import { renderImageGrid } from '../render/image-grid.ts';
import type { ChunkStream } from '../temporary-files.ts';
import type { OutputBatch, OutputEncoder } from './apply-output.ts';

const MAX_IMAGE_COUNT = 64;

/** The encoder stops reading once it has `MAX_IMAGE_COUNT` images. */
export function createPreviewEncoder(shape: ImageShape): OutputEncoder {
  async function* encodeBatches(batches: AsyncIterable<OutputBatch>): ChunkStream {
    const images: Float64Array[] = [];
    for await (const { x } of batches) {
      for (let i = 0; i < x.rows && images.length < MAX_IMAGE_COUNT; i++)
        images.push(x.data.slice(i * x.cols, (i + 1) * x.cols));
      if (images.length === MAX_IMAGE_COUNT) break;
    }
    yield renderImageGrid(images, shape).png;
  }
  return { passthroughColumns: [], warnings: [], maxRowCount: MAX_IMAGE_COUNT, encodeBatches };
}
