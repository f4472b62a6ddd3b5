/** The errors of option validation and serialization, which every layer can throw. */
import type { LocalizedText } from '../i18n/localizer.ts';
import { createErrorFactory, type ErrorCatalog } from './error-catalog.ts';
import type { SpheringError } from './sphering-error.ts';

export const commonErrors = {
  invalidOption: [
    'BAD_OPTION',
    (
      { option, expected, actual }: { option: string; expected: LocalizedText; actual: string },
      { translate, formatOption },
    ) =>
      translate(
        `${formatOption(option)} must be ${expected[0]}, got ${actual}.`,
        `${formatOption(option)} 必须是${expected[1]}，实际为 ${actual}。`,
      ),
  ],
  missingOption: [
    'BAD_OPTION',
    ({ option, expected }: { option: string; expected: LocalizedText }, { translate, formatOption }) =>
      translate(
        `${formatOption(option)} is required, and must be ${expected[0]}.`,
        `缺少 ${formatOption(option)}，它必须是${expected[1]}。`,
      ),
  ],
  unknownOption: [
    'BAD_OPTION',
    ({ option, validOptions }: { option: string; validOptions: string[] }, context) =>
      context.translate(
        `Unknown option ${context.quoteName(option)}. The options are ${validOptions.join(', ')}.`,
        `没有${context.quoteName(option)}这个选项。可用的选项有：${validOptions.join('、')}。`,
      ),
  ],
  optionsNotObject: [
    'BAD_OPTION',
    ({ actual }: { actual: string }, { translate }) =>
      translate(`The options must be an object, got ${actual}.`, `选项必须是一个对象，实际为 ${actual}。`),
  ],
  byteLimitExceeded: [
    'TOO_LARGE',
    (values: { subject: LocalizedText; bytes: number; limit: number; hint: LocalizedText }, { translate }) => {
      const [bytes, limit] = [values.bytes, values.limit].map((count) => count.toLocaleString('en-US'));
      return translate(
        `${values.subject[0]} requires ${bytes} bytes; the limit is ${limit}. ${values.hint[0]}`,
        `${values.subject[1]}需要${bytes}字节，上限是${limit}字节。${values.hint[1]}`,
      );
    },
  ],
  savedDataNotJson: [
    'BAD_FILE',
    ({ actual }: { actual: string }, { translate }) =>
      translate(
        `Expected the result of toJSON or its JSON text, got ${actual}. Read a file as text first.`,
        `需要 toJSON 的返回值或其 JSON 文本，实际为 ${actual}。文件请先按文本读取。`,
      ),
  ],
  savedFormatMismatch: [
    'BAD_FILE',
    ({ kind, actual }: { kind: string; actual: string }, { translate }) =>
      translate(
        `Expected a saved ${kind}, got the format ${actual}.`,
        `需要已保存的 ${kind}，实际的格式为 ${actual}。`,
      ),
  ],
  savedVersionTooNew: [
    'NEWER_FORMAT',
    ({ version, maxVersion }: { version: number; maxVersion: number }, { translate }) =>
      translate(
        `The saved data has format version ${version}; this release reads versions up to ${maxVersion}. Upgrade sphering.`,
        `保存的数据是第${version}版格式，当前版本最高只能读取第${maxVersion}版。请升级 sphering。`,
      ),
  ],
  savedDataCorrupt: [
    'BAD_FILE',
    ({ reason }: { reason: LocalizedText }, { translate }) =>
      translate(
        `The saved data is corrupt: ${reason[0]}. Use an intact copy, or save it again.`,
        `保存的数据已损坏：${reason[1]}。请使用完好的副本，或重新保存。`,
      ),
  ],
} as const satisfies ErrorCatalog;

export const createError = /* @__PURE__ */ createErrorFactory(commonErrors);

/** Creates a `TOO_LARGE` error. `subject` names the operation that requires `bytes`, and starts the sentence. */
export function createTooLargeError(
  subject: LocalizedText,
  bytes: number,
  limit: number,
  hint: LocalizedText = ['Process fewer rows or columns at a time.', '请减少每次处理的行数或列数。'],
): SpheringError {
  return createError('byteLimitExceeded', { subject, bytes, limit, hint });
}
