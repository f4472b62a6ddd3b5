/** Column roles: the default label, and the menu above each column of the preview. */
import { html, nothing, type TemplateResult } from 'lit';
import type { ColumnRole, Outline } from '../../../analysis/index.ts';
import { escapeControlCharacters } from '../../../i18n/format.ts';
import type { Localizer } from '../../../i18n/localizer.ts';
import { renderSelect, type SelectOption } from '../../components/controls.ts';
import { type RoleOverride, withRole } from './file-options.ts';
import type { FileSource } from './file-source.ts';
import { getRoleLabels } from './option-controls.ts';

export type ResolvedRole = ColumnRole['role'] | 'group' | 'time' | 'unused';

/** Conventional names of a label column, in order of precedence. */
const LABEL_NAME_PATTERNS = [/^(label|target|标签|目标)$/i, /^(class|outcome|类别)$/i, /^y$/i];

/** Returns the selected label, else a column with a conventional name, else the last plausible column. */
export function resolveLabelColumn({ options: { label, roles }, columnNames, filePreview }: FileSource): number | null {
  if (label !== undefined) return label;
  const candidateColumns = [...columnNames.keys()].filter(
    (j) => !['ignore', 'group', 'time'].includes(roles?.[j] ?? '') && filePreview.table?.columns[j].kind !== 'empty',
  );
  const [namedColumn] = LABEL_NAME_PATTERNS.flatMap((pattern) =>
    candidateColumns.filter((j) => pattern.test(columnNames[j])),
  );
  return (
    namedColumn ??
    candidateColumns.findLast((j) => !filePreview.unlikelyLabelColumns?.includes(j)) ??
    candidateColumns.at(-1) ??
    null
  );
}

/** Announces the label column, unless the user selected it or the file failed to open. */
export function renderLabelNotice(source: FileSource, localizer: Localizer): TemplateResult {
  const column = source.options.label === undefined && source.filePreview.table ? resolveLabelColumn(source) : null;
  const name = column !== null && localizer.quoteName(source.columnNames[column]);
  const notice =
    name &&
    localizer.translate(
      `The label, the column to predict, was guessed to be ${name}. If that is wrong, change “Label column”.`,
      `已自动选择${name}作为标签，也就是要预测的列。如果不对，请在“标签列”中更改。`,
    );
  return html`<p class="label-notice" aria-live="polite">${notice || nothing}</p>`;
}

/** Maps column names to roles. `searchSummary` takes precedence over `roles`, because the search uses the labels. */
export function resolveRoles(roles: readonly ColumnRole[] = [], searchSummary?: Outline): Map<string, ResolvedRole> {
  const resolvedRoles = new Map<string, ResolvedRole>(roles.map(({ name, role }) => [name, role]));
  if (!searchSummary) return resolvedRoles;
  const { group, time, leftOut } = searchSummary.data;
  for (const { name } of leftOut)
    if (['number', 'category', 'date'].includes(resolvedRoles.get(name) ?? '')) resolvedRoles.set(name, 'unused');
  if (group) resolvedRoles.set(group, 'group');
  if (time) resolvedRoles.set(time, 'time');
  return resolvedRoles;
}

function getResolvedRoleLabels({ translate }: Localizer): Partial<Record<ResolvedRole, string>> {
  const idLabel = translate('ID: excluded', '编号：已排除');
  return {
    number: translate('Numeric', '数值'),
    category: translate('Categorical', '类别'),
    date: translate('Date', '日期'),
    id: idLabel,
    'row-counter': idLabel,
    empty: translate('Empty: excluded', '空列：已排除'),
    unused: translate('Excluded', '已排除'),
    group: translate('Group', '分组依据'),
    time: translate('Time', '时间'),
  };
}

/** Returns the header content of `column` and the CSS class of its cells. */
export function renderRoleMenu(
  column: number,
  source: FileSource,
  resolvedRoles: Map<string, ResolvedRole>,
  localizer: Localizer,
): [unknown, string] {
  const { options, columnNames } = source;
  const [name, isLabel, role] = [columnNames[column], column === resolveLabelColumn(source), options.roles?.[column]];
  const resolvedRole = resolvedRoles.get(name) as ResolvedRole;
  const automaticLabel =
    (!role && getResolvedRoleLabels(localizer)[resolvedRole]) || localizer.translate('Automatic', '自动');
  const selectOptions: SelectOption[] = [['', automaticLabel], ...Object.entries(getRoleLabels(localizer))];
  const onSelect = (selectedValue: string): void =>
    source.updateOptions(
      selectedValue === 'label'
        ? { label: column, ...(role !== 'text' && withRole(options, column, undefined)) }
        : {
            ...withRole(options, column, (selectedValue || undefined) as RoleOverride),
            label: isLabel ? null : options.label,
          },
    );
  const menu = renderSelect(
    'role',
    selectOptions,
    isLabel ? 'label' : (role ?? ''),
    onSelect,
    localizer.translate(`Role of ${name}`, `${localizer.quoteName(name)}的用途`),
  );
  const isUnused = role === 'ignore' || ['id', 'row-counter', 'empty', 'unused'].includes(resolvedRole);
  return [
    html`<b title=${name}>${escapeControlCharacters(name)}</b>${menu}`,
    isLabel ? 'label' : isUnused ? 'unused' : '',
  ];
}
