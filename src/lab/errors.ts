/** The errors that the lab itself throws. Pass `labErrors` to `formatError` to display them in the page's language. */
import { createErrorFactory, type ErrorCatalog } from '../utils/error-catalog.ts';

export const labErrors = {
  unknownSetting: [
    'BAD_OPTION',
    ({ setting, validSettings }: { setting: string; validSettings: string[] }, context) =>
      context.translate(
        `Unknown setting ${context.quoteName(setting)}. The settings are ${validSettings.join(', ')}.`,
        `没有${context.quoteName(setting)}这项设置。可用的设置有：${validSettings.join('、')}。`,
      ),
  ],
  invalidImageShape: [
    'BAD_SHAPE',
    ({ rows, cols, minRows, maxCols }: Record<'rows' | 'cols' | 'minRows' | 'maxCols', number>, { translate }) =>
      translate(
        `images is ${rows}×${cols}; expected at least ${minRows} rows (images) and 2 to ${maxCols} columns (pixels).`,
        `images的形状是${rows}×${cols}；至少需要${minRows}行（图片），列数（像素）必须在2到${maxCols}之间。`,
      ),
  ],
  imageLabelCountMismatch: [
    'BAD_SHAPE',
    ({ imageCount, labelCount }: { imageCount: number; labelCount: number }, { translate }) =>
      translate(
        `images has ${imageCount} rows, but labels has length ${labelCount}; expected one label per image.`,
        `images有${imageCount}行，但labels的长度是${labelCount}；每张图片需要一个标签。`,
      ),
  ],
  invalidImageWidth: [
    'BAD_SHAPE',
    ({ pixelCount, width }: { pixelCount: number; width?: number }, { translate }) =>
      width === undefined
        ? translate(
            `Each image has ${pixelCount} pixels, which is not a perfect square, so width is required.`,
            `每张图片有${pixelCount}个像素，不是完全平方数，因此必须指定width。`,
          )
        : translate(
            `Each image has ${pixelCount} pixels; width must be a divisor of ${pixelCount}, got ${width}.`,
            `每张图片有${pixelCount}个像素；width必须能整除${pixelCount}，实际为${width}。`,
          ),
  ],
  invalidImageLabel: [
    'BAD_VALUE',
    ({ row, actual }: { row: number; actual: string }, { translate }) =>
      translate(
        `labels[${row}] must be a finite number or a string, got ${actual}.`,
        `labels[${row}] 必须是有限的数或字符串，实际为 ${actual}。`,
      ),
  ],
  tooFewImageClasses: [
    'BAD_VALUE',
    (_: object, { translate }) =>
      translate('labels has 1 class; at least 2 are required.', 'labels只有1个类别；至少需要2个。'),
  ],
  identicalImages: [
    'BAD_VALUE',
    (_: object, { translate }) =>
      translate(
        'All rows of images are identical; at least 2 distinct images are required.',
        'images的所有行都相同；至少需要2张不同的图片。',
      ),
  ],
  benchmarkResultMismatch: [
    'ENGINE_FAILED',
    ({ benchmark, tolerance }: { benchmark: string; tolerance: number }, { translate }) =>
      translate(
        `The engine and the JavaScript baseline differ by ${tolerance} or more in the ${benchmark} benchmark. This is a bug in sphering.`,
        `在${benchmark}基准测试中，引擎与JavaScript实现的结果相差${tolerance}以上。这是sphering的缺陷。`,
      ),
  ],
} as const satisfies ErrorCatalog;

export const createError = /* @__PURE__ */ createErrorFactory(labErrors);
