import type { Localizer } from '../i18n/localizer.ts';
import type { Table } from '../io/index.ts';
import { formatWarning } from '../io/warnings.ts';

/** Returns the localized assumptions that the parser made about a table. */
export function describeParserWarnings({ remarks = [] }: Pick<Table, 'remarks'>, localizer: Localizer): string[] {
  return remarks.map((warning) => formatWarning(warning, localizer));
}
