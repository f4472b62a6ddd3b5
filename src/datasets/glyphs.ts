import type { Matrix, MatrixLike } from '../linalg/matrix.ts';
import { RowSource } from '../linalg/row-source.ts';
import { Random, seedValidator } from '../runtime/random.ts';
import { createIntegerValidator, type OptionSchema, objectValidator, validateOptions } from '../utils/validation.ts';
import { generateAugmentedRows } from './augment-images.ts';
import { copyFiniteMatrix, type LabeledData } from './labeled-data.ts';

export interface GlyphOptions {
  /** Random seed. Default: 1. */
  seed?: number;
  /** Number of training samples. Default: 400. */
  train?: number;
  /** Number of test samples. Default: 800. */
  test?: number;
  /** Maximum translation of a sample along each axis, in pixels. Default: 1. */
  shift?: number;
  /** Number of pixels inverted (v → 1 − v) in each sample. Default: 1. */
  noise?: number;
  /** One square image per class, flattened to a row. Default: the digits 0 to 9 as 8×8 images. */
  templates?: MatrixLike;
}

const GLYPH_OPTION_SCHEMA: OptionSchema<GlyphOptions> = {
  seed: seedValidator,
  train: createIntegerValidator(1),
  test: createIntegerValidator(0),
  shift: createIntegerValidator(0),
  noise: createIntegerValidator(0),
  templates: objectValidator,
};

const GLYPH_SIZE = 8;
const FONT_BITMAP = [
  '.#####.. ...#.... .#####.. .#####.. .#...#.. .#####.. .#####.. .#####.. .#####.. .#####..',
  '.#...#.. ..##.... .....#.. .....#.. .#...#.. .#...... .#...... .....#.. .#...#.. .#...#..',
  '.#...#.. ...#.... .....#.. .....#.. .#...#.. .#...... .#...... .....#.. .#...#.. .#...#..',
  '.#...#.. ...#.... .#####.. .#####.. .#####.. .#####.. .#####.. .....#.. .#####.. .#####..',
  '.#...#.. ...#.... .#...... .....#.. .....#.. .....#.. .#...#.. .....#.. .#...#.. .....#..',
  '.#...#.. ...#.... .#...... .....#.. .....#.. .....#.. .#...#.. .....#.. .#...#.. .....#..',
  '.#####.. ..###... .#####.. .#####.. .....#.. .#####.. .#####.. .....#.. .#####.. .#####..',
  '........ ........ ........ ........ ........ ........ ........ ........ ........ ........',
];

function createFontTemplates(): number[][] {
  const lines = FONT_BITMAP.map((line) => line.split(' '));
  return lines[0].map((_, digit) =>
    Array.from({ length: GLYPH_SIZE * GLYPH_SIZE }, (_, pixelIndex) =>
      Number(lines[Math.floor(pixelIndex / GLYPH_SIZE)][digit][pixelIndex % GLYPH_SIZE] === '#'),
    ),
  );
}

function readTemplates(templates: MatrixLike): Matrix {
  const source = new RowSource(templates, 'glyphs', 'templates');
  if (source.rows * source.cols === 0 || !Number.isInteger(Math.sqrt(source.cols))) {
    throw source.createShapeError([
      `is ${source.shape}; expected one row per class, each with the pixels of a square image.`,
      `的形状为 ${source.shape}；应每个类别一行，每行是一张正方形图像的像素。`,
    ]);
  }
  return copyFiniteMatrix(source);
}

/** Generates synthetic digits: randomly shifted templates with `noise` pixels inverted. Labels cycle through the classes. */
export function glyphs(options: GlyphOptions = {}): { train: LabeledData; test: LabeledData } {
  validateOptions('glyphs', options, GLYPH_OPTION_SCHEMA);
  const { seed = 1, train = 400, test = 800, shift = 1, noise = 1 } = options;
  const templates = readTemplates(options.templates ?? createFontTemplates());
  const augmentation = { width: Math.sqrt(templates.cols), channels: 1, shift, noise, min: 0, max: 1 };
  const random = new Random(seed).deriveStream('glyphs');
  const generateSamples = (sampleCount: number, streamLabel: string): LabeledData => {
    const getLabel = (i: number): number => i % templates.rows;
    const x = generateAugmentedRows(
      'glyphs',
      templates,
      sampleCount,
      getLabel,
      augmentation,
      random.deriveStream(streamLabel),
    );
    return { x, y: new Int32Array(sampleCount).map((_, i) => getLabel(i)) };
  };
  return { train: generateSamples(train, 'train'), test: generateSamples(test, 'test') };
}
