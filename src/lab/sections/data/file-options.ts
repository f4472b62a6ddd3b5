/** User-selected options for a file. Columns are 0-based indices, because changing the encoding changes their names. */
import type { TableOptions } from '../../../io/index.ts';

/** Each value is the name of the library option that it sets. A column without an override has its role inferred. */
export type RoleOverride = 'keep' | 'text' | 'ignore' | 'group' | 'time';

export interface FileOptions
  extends Pick<
    TableOptions,
    'encoding' | 'sheet' | 'delimiter' | 'decimal' | 'dateOrder' | 'padRows' | 'summaryRows' | 'skipLines'
  > {
  na?: readonly string[];
  /** 1-based line number; 0 for no header. */
  headerLine?: number;
  /** The label column: null for no label, or undefined for the default of `resolveLabelColumn`. */
  label?: number | null;
  roles?: Record<number, RoleOverride | undefined>;
  sameUnit?: number[];
  task?: 'classification' | 'regression';
  balanced?: true;
  probabilities?: true;
  /** `false` disables detection of the time column, or of the group column. */
  time?: false;
  group?: false;
}

export interface FileRequest {
  file: File;
  options: FileOptions;
  /** JSON of the model whose column schema is used to parse `file`. */
  model?: string;
}

export function findColumnsWithRole(role: RoleOverride, { roles = {} }: FileOptions): number[] {
  return Object.keys(roles)
    .map(Number)
    .filter((column) => roles[column] === role);
}

/** Returns the changes that assign `role` to `column`. 'group' and 'time' are removed from any other column. */
export function withRole(options: FileOptions, column: number, role: RoleOverride | undefined): Partial<FileOptions> {
  const previousColumns = role === 'group' || role === 'time' ? findColumnsWithRole(role, options) : [];
  return {
    roles: {
      ...options.roles,
      ...Object.fromEntries(previousColumns.map((previousColumn) => [previousColumn, undefined])),
      [column]: role,
    },
  };
}

export function toTableOptions(options: FileOptions): TableOptions {
  const { encoding, sheet, delimiter, decimal, dateOrder, padRows, summaryRows, na, skipLines, headerLine, label } =
    options;
  const toColumnNumber = (column: number): number => column + 1;
  const getColumnNumbers = (role: RoleOverride): number[] =>
    findColumnsWithRole(role, options)
      .filter((column) => column !== label || role === 'text')
      .map(toColumnNumber);
  return {
    ...{ encoding, sheet, delimiter, decimal, dateOrder, padRows, summaryRows, na, skipLines },
    ...(headerLine !== undefined && { header: headerLine > 0, skip: headerLine ? headerLine - 1 : undefined }),
    label: typeof label === 'number' ? toColumnNumber(label) : undefined,
    keep: getColumnNumbers('keep'),
    text: getColumnNumbers('text'),
    ignore: getColumnNumbers('ignore'),
    sameUnit: options.sameUnit?.map(toColumnNumber),
  };
}
