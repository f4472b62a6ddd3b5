/** Maps the options in error messages to the page's controls, and renders buttons that apply suggested fixes. */

import { html, nothing } from 'lit';
import type { Localizer } from '../../../i18n/localizer.ts';
import { MessageContext } from '../../../i18n/message-context.ts';
import { formatError } from '../../../report/format-error.ts';
import type { SpheringError } from '../../../utils/sphering-error.ts';
import type { OptionalTemplate } from '../../components/controls.ts';
import { renderError } from '../../components/layout.ts';
import { labErrors } from '../../errors.ts';
import { type FileOptions, type RoleOverride, withRole } from './file-options.ts';
import type { FileSource } from './file-source.ts';
import { createMenus, getListOptionLabels, getRoleLabels } from './option-controls.ts';

type OptionValue = string | number | boolean | undefined;
type SuggestedFix = [label: string, changes: Partial<FileOptions>];

interface OptionHint {
  /** The name of the control in a message. */
  controlName: string;
  /** Empty if the user must enter a value in the control. */
  fixes: SuggestedFix[];
}

function getColumnHint(
  option: RoleOverride | 'label' | 'sameUnit',
  suggestedColumns: readonly string[],
  source: FileSource,
  localizer: Localizer,
): OptionHint {
  const { options, columnNames } = source;
  const name = option === 'sameUnit' ? localizer.translate('Same unit', '单位相同') : getRoleLabels(localizer)[option];
  const createFix = (column: number): SuggestedFix => {
    const label = localizer.translate(`${columnNames[column]}: ${name}`, `${columnNames[column]}：${name}`);
    if (option === 'sameUnit') return [label, { sameUnit: [...(options.sameUnit ?? []), column] }];
    return [label, option === 'label' ? { label: column } : withRole(options, column, option)];
  };
  const columnIndices = suggestedColumns.map((columnName) => columnNames.indexOf(columnName));
  return { controlName: name, fixes: columnIndices.filter((column) => column >= 0).map(createFix) };
}

/** Returns undefined if `option` has no control. A column option without a `value` applies to `columns`. */
function getOptionHint(
  option: string,
  value: OptionValue,
  columns: readonly string[],
  source: FileSource,
  localizer: Localizer,
): OptionHint | undefined {
  const { translate } = localizer;
  if (option === 'na' || option === 'skipLines') {
    const label =
      option === 'na'
        ? translate(
            `Treat ${localizer.quoteName(String(value))} as missing`,
            `把${localizer.quoteName(String(value))}当作缺失值`,
          )
        : translate(`Skip line ${value}`, `跳过第${value}行`);
    const extendedList = [...(source.options[option] ?? []), option === 'na' ? String(value) : Number(value)];
    return {
      controlName: getListOptionLabels(localizer)[option],
      fixes: value === undefined ? [] : [[label, { [option]: extendedList }]],
    };
  }
  if (value !== false && ['label', 'keep', 'text', 'ignore', 'group', 'time', 'sameUnit'].includes(option)) {
    if (source.hasFixedColumns && option !== 'sameUnit') return undefined;
    return getColumnHint(option as RoleOverride, value === undefined ? columns : [String(value)], source, localizer);
  }
  const menus = createMenus(source, localizer);
  if (option === 'header' || option === 'skip') {
    const { headerLine = source.filePreview.firstLine } = source.options;
    const line = option === 'skip' ? Number(value) + 1 : value ? headerLine || 1 : 0;
    const name = line ? translate(`Header on line ${line}`, `表头在第${line}行`) : translate('No header', '没有表头');
    return value === undefined
      ? { controlName: menus.headerLine.label, fixes: [] }
      : { controlName: name, fixes: [[name, { headerLine: line }]] };
  }
  if (!Object.hasOwn(menus, option)) return undefined;
  const { label, items } = menus[option as keyof typeof menus];
  const fixes = items
    .filter(([item]) =>
      value === undefined
        ? item !== source.options[option as keyof typeof menus]
        : String(item).toLowerCase() === String(value).toLowerCase(),
    )
    .map(([item, text]): SuggestedFix => [translate(`${label}: ${text}`, `${label}：${text}`), { [option]: item }]);
  return { controlName: value !== undefined && fixes.length > 0 ? fixes[0][0] : label, fixes };
}

/** Creates a context that formats each option as the name of its control, and calls `onHint` for each. */
export function createMessageContext(
  source: FileSource,
  localizer: Localizer,
  columns: readonly string[] = [],
  onHint?: (hint: OptionHint) => void,
): MessageContext {
  return new MessageContext(localizer.language, (option, value) => {
    const hint = getOptionHint(option, value, columns, source, localizer);
    if (hint) onHint?.(hint);
    return hint && `“${hint.controlName}”`;
  });
}

/** Renders `error` with a button for each fix that its message suggests. */
export function renderErrorWithFixes(
  error: Error | undefined,
  source: FileSource,
  localizer: Localizer,
): OptionalTemplate {
  if (!error) return nothing;
  const { column, columns = column ? [column] : [] } = ((error as SpheringError).problem?.values ?? {}) as {
    column?: string;
    columns?: string[];
  };
  const fixes = new Map<SuggestedFix[0], SuggestedFix[1]>();
  const messageContext = createMessageContext(source, localizer, Array.isArray(columns) ? columns : [], (hint) => {
    for (const fix of hint.fixes) fixes.set(...fix);
  });
  // Formatting calls `onHint` for each option in the message, which fills `fixes`.
  formatError(error, messageContext, labErrors);
  const buttons = Array.from(
    fixes,
    ([label, changes]) => html`<button @click=${(): void => source.updateOptions(changes)}>${label}</button>`,
  );
  return renderError(messageContext, error, fixes.size > 0 ? html`<div class="fixes">${buttons}</div>` : nothing);
}
