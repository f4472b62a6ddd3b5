export { type AugmentOptions, augmentImages, type ImageLabels } from './augment-images.ts';
export { digits } from './digits.ts';
export { type GlyphOptions, glyphs } from './glyphs.ts';
export type { LabeledData } from './labeled-data.ts';
export { type SkewOptions, skew } from './skew.ts';
export {
  blobs,
  circles,
  type Dataset2dOptions,
  type MulticlassDataset2dOptions,
  moons,
  spirals,
  type TrainTestData,
  xor,
} from './synthetic-2d.ts';
