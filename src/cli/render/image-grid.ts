/** Renders images as one PNG grid. */
import { encode } from 'fast-png';
import type { ImageShape } from '../../io/image-shape.ts';

const MAX_GRID_COLUMNS = 8;
/** Smaller images are enlarged by an integer factor, up to this side length in pixels. */
const TARGET_SIDE = 112;
const SPACING = 4;
const [GREY, WHITE] = [128, 255];

export interface ImageGrid {
  png: Uint8Array;
  aspectRatio: number;
}

/** Maps the first `colorCount` channels of `image` linearly from their own range to 0…255. A constant image is grey. */
function quantizeImage(image: ArrayLike<number>, channels: number, colorCount: number): Uint8ClampedArray {
  // Halving keeps `max - min` finite.
  const values = Float64Array.from(image, (value) => value / 2).filter((_, j) => j % channels < colorCount);
  const [min, max] = [Math.min, Math.max].map((select) => values.reduce((a, b) => select(a, b)));
  return Uint8ClampedArray.from(values, (value) => (max > min ? WHITE * ((value - min) / (max - min)) : GREY));
}

/** `images` must not be empty. A fourth channel is not displayed, because a transformed alpha is no opacity. */
export function renderImageGrid(
  images: readonly ArrayLike<number>[],
  { height, width, channels }: ImageShape,
  maxColumnCount: number = MAX_GRID_COLUMNS,
): ImageGrid {
  const colorCount = Math.min(channels, 3);
  const zoom = Math.max(1, Math.floor(TARGET_SIDE / Math.max(height, width)));
  const columnCount = Math.min(maxColumnCount, images.length);
  const [pitchX, pitchY] = [width * zoom + SPACING, height * zoom + SPACING];
  const [gridWidth, gridHeight] = [
    columnCount * pitchX - SPACING,
    Math.ceil(images.length / columnCount) * pitchY - SPACING,
  ];
  const data = new Uint8Array(gridWidth * gridHeight * colorCount).fill(WHITE);
  images.forEach((image, index) => {
    const levels = quantizeImage(image, channels, colorCount);
    const [left, top] = [(index % columnCount) * pitchX, Math.floor(index / columnCount) * pitchY];
    for (let y = 0; y < height * zoom; y++) {
      for (let x = 0; x < width * zoom; x++) {
        const sourceOffset = (Math.floor(y / zoom) * width + Math.floor(x / zoom)) * colorCount;
        const targetOffset = ((top + y) * gridWidth + left + x) * colorCount;
        for (let channel = 0; channel < colorCount; channel++)
          data[targetOffset + channel] = levels[sourceOffset + channel];
      }
    }
  });
  const png = encode({ width: gridWidth, height: gridHeight, channels: colorCount, data });
  return { png, aspectRatio: gridWidth / gridHeight };
}
