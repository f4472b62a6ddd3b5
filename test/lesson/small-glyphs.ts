import { glyphs } from '../../src/datasets/index.ts';

const templates = ['111101111', '010010010', '111001001'].map((image) => Array.from(image, Number));

/** Three classes of 3×3 glyphs, small enough that a full lesson runs in under a second. */
export function createSmallGlyphs(seed: number, trainRowCount = 12, testRowCount = 60) {
  return glyphs({ seed, templates, train: trainRowCount, test: testRowCount, shift: 0 });
}
