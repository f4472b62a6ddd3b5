import { escapeControlCharacters } from '../i18n/format.ts';
import type { MessageContext } from '../i18n/message-context.ts';
import type { ErrorCatalog } from '../utils/error-catalog.ts';
import type { SpheringError } from '../utils/sphering-error.ts';
import { libraryCatalogs } from './error-catalogs.ts';

/** Removes the spaces that `translate` inserted inside string `values`: a file name or a flag's value must stay exact. */
function restoreStringValues(message: string, values: object, { translate }: MessageContext): string {
  return Object.values(values)
    .flat()
    .filter((value) => typeof value === 'string')
    .reduce((text, value) => text.split(translate(value, value)).join(value), message);
}

/** Formats `error` with the language and option names of `context`. `frontendCatalog` has the front end's own errors. */
export function formatError(error: Error, context: MessageContext, frontendCatalog: ErrorCatalog = {}): string {
  const { problem, message } = error as SpheringError;
  const entry = problem && [frontendCatalog, ...libraryCatalogs].find((catalog) => problem.id in catalog)?.[problem.id];
  if (!entry) return context.translate('', '出错了：') + escapeControlCharacters(message);
  const [, formatMessage] = entry;
  const text = formatMessage(problem.values as never, context);
  return escapeControlCharacters(restoreStringValues(text, problem.values, context));
}
