import { describe, expect, test } from 'vitest';
import { MessageContext } from '../../src/i18n/message-context.ts';
import { readImages } from '../../src/lab/compute/images.ts';
import { labErrors } from '../../src/lab/errors.ts';
import { readSettings } from '../../src/lab/settings.ts';
import { formatError } from '../../src/report/format-error.ts';
import { matchError } from '../errors.ts';

describe('readImages', () => {
  const images = Array.from({ length: 20 }, (_, i) => Array.from({ length: 12 }, (_, j) => i + j));
  const labels = images.map((_, i) => i % 2);

  test.each([
    ['too few images', { images: images.slice(0, 11) }, matchError('BAD_SHAPE', 'invalidImageShape', { rows: 11 })],
    [
      'a width that does not divide the pixel count',
      { width: 5 },
      matchError('BAD_SHAPE', 'invalidImageWidth', { pixelCount: 12, width: 5 }),
    ],
    [
      'non-square images without a width',
      { width: undefined },
      matchError('BAD_SHAPE', 'invalidImageWidth', { pixelCount: 12 }),
    ],
    [
      'too few labels',
      { labels: [0, 1] },
      matchError('BAD_SHAPE', 'imageLabelCountMismatch', { imageCount: 20, labelCount: 2 }),
    ],
    ['a null label', { labels: labels.with(3, null) }, matchError('BAD_VALUE', 'invalidImageLabel', { row: 3 })],
    ['a single class', { labels: labels.map(() => 'a') }, matchError('BAD_VALUE', 'tooFewImageClasses')],
    ['identical images', { images: images.map(() => images[0]) }, matchError('BAD_VALUE', 'identicalImages')],
    [
      'a NaN pixel',
      { images: images.with(7, Array(12).fill(Number.NaN)) },
      matchError('NON_FINITE', 'matrixEntryNotFinite', { row: 7 }),
    ],
    ['an unknown field', { label: [] }, matchError('BAD_OPTION', 'unknownOption', { option: 'label' })],
  ])('rejects %s', (_, overrides, expectedError) => {
    expect(() => readImages({ images, labels, width: 4, ...overrides })).toThrow(expectedError);
  });
});

describe('readSettings', () => {
  test('returns the valid settings and one error per invalid setting', () => {
    expect(readSettings('tilt=45&colour=red&toString=1&layers=8,0')).toEqual({
      settings: { tilt: 45 },
      errors: [
        matchError('BAD_OPTION', 'unknownSetting', { setting: 'colour' }),
        matchError('BAD_OPTION', 'unknownSetting', { setting: 'toString' }),
        matchError('BAD_OPTION', 'invalidOption', { option: 'layers', actual: '"8,0"' }),
      ],
    });
  });

  test.each(['colour=red', 'seed=-1', 'tilt=up', 'layers=0', 'drawn=c'])(
    'the error for %s has a Chinese message',
    (query) => {
      const message = formatError(readSettings(query).errors[0], new MessageContext('zh'), labErrors);
      expect(message).toContain(query.split('=')[0]);
      expect(message).not.toMatch(/[a-z]{2,} [a-z]{2,}/);
    },
  );
});
