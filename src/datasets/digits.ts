import { createZeroMatrix } from '../linalg/matrix.ts';
import { DIGIT_IMAGES } from './digit-images.ts';
import type { LabeledData } from './labeled-data.ts';

const PIXEL_COUNT = 64;

/**
 * Returns 1797 handwritten digits of 8×8 pixels with values from 0 to 16. The data was created and labelled by
 * E. Alpaydin and C. Kaynak, and comes from the UCI Machine Learning Repository (CC BY 4.0).
 */
export function digits(): LabeledData {
  const lines = DIGIT_IMAGES.replace(/[A-Z]/g, (runLengthCode) =>
    '0'.repeat(Number.parseInt(runLengthCode, 36) - 9),
  ).split('\n');
  const x = createZeroMatrix(lines.length, PIXEL_COUNT);
  lines.forEach((line, i) => {
    for (let j = 0; j < PIXEL_COUNT; j++) x.data[i * PIXEL_COUNT + j] = Number.parseInt(line[j], 17);
  });
  return { x, y: Int32Array.from(lines, (line) => Number(line[PIXEL_COUNT])) };
}
