/** Controls for the library's table options. Every option that an error can suggest has one. */
import { html, nothing, type TemplateResult } from 'lit';
import type { Localizer } from '../../../i18n/localizer.ts';
import {
  getTargetInput,
  type OptionalTemplate,
  renderLabelledInput,
  renderSelect,
  type SelectOption,
} from '../../components/controls.ts';
import { renderDetails } from '../../components/report.ts';
import type { FileOptions, RoleOverride } from './file-options.ts';
import type { FileSource } from './file-source.ts';
import { formatLineRanges, MAX_LISTED_LINE_COUNT } from './line-list.ts';

export type MenuName =
  | 'headerLine'
  | 'encoding'
  | 'sheet'
  | 'delimiter'
  | 'decimal'
  | 'dateOrder'
  | 'padRows'
  | 'summaryRows'
  | 'task'
  | 'balanced'
  | 'probabilities'
  | 'time'
  | 'group';
export type ListOptionName = 'na' | 'skipLines';

export interface Menu {
  label: string;
  /** The first item is the default. */
  items: [value: FileOptions[MenuName], label: string][];
}

const ENCODINGS = ['GBK', 'Big5', 'Shift_JIS', 'UTF-16LE', 'Windows-1252'];

export function createMenus(
  { filePreview: { preview, headerCandidates = [] } }: FileSource,
  { translate }: Localizer,
): Record<MenuName, Menu> {
  type Item = Menu['items'][number];
  const createMenu = (label: string, defaultLabel: string, ...items: Item[]): Menu => ({
    label,
    items: [[undefined, defaultLabel], ...items],
  });
  const automatic = translate('Automatic', '自动');
  const reportError = translate('Report an error', '报错');
  const toItem = (name: string): Item => [name, name];
  const [firstSheet = '', ...sheets] = preview?.sheets ?? [];
  const lines = headerCandidates.map((line): Item => [line, translate(`Line ${line}`, `第${line}行`)]);
  const [comma, point] = [translate('Comma', '逗号'), translate('Point', '句点')];
  return {
    headerLine: createMenu(
      translate('Header row', '表头所在行'),
      automatic,
      [0, translate('None', '没有表头')],
      ...lines,
    ),
    encoding: createMenu(translate('Encoding', '文件编码'), 'UTF-8', ...ENCODINGS.map(toItem)),
    sheet: createMenu(translate('Worksheet', '工作表'), firstSheet, ...sheets.map(toItem)),
    delimiter: createMenu(
      translate('Delimiter', '分隔符'),
      automatic,
      [',', comma],
      [';', translate('Semicolon', '分号')],
      ['\t', translate('Tab', '制表符')],
      ['|', translate('Vertical bar', '竖线')],
      [' ', translate('Spaces', '空格')],
    ),
    decimal: createMenu(translate('Decimal separator', '小数点'), automatic, ['.', point], [',', comma]),
    dateOrder: createMenu(
      translate('Date order', '日期顺序'),
      automatic,
      ['dmy', translate('Day first', '日在前')],
      ['mdy', translate('Month first', '月在前')],
      ['ymd', translate('Year first', '年在前')],
    ),
    padRows: createMenu(translate('Short rows', '单元格不足的行'), reportError, [
      true,
      translate('Pad with missing values', '用缺失值补齐'),
    ]),
    summaryRows: createMenu(
      translate('Summary rows', '汇总行'),
      reportError,
      ['drop', translate('Drop', '舍去')],
      ['keep', translate('Keep', '保留')],
    ),
    task: createMenu(
      translate('Task', '任务类型'),
      automatic,
      ['classification', translate('Classification', '分类')],
      ['regression', translate('Regression', '回归')],
    ),
    balanced: createMenu(translate('Class weights', '类别权重'), translate('Unweighted', '不加权'), [
      true,
      translate('Balanced', '平衡各类'),
    ]),
    probabilities: createMenu(translate('Output columns', '输出列'), translate('Prediction', '预测结果'), [
      true,
      translate('Prediction and probabilities', '预测结果和概率'),
    ]),
    time: createMenu(translate('Split by time', '按时间划分'), automatic, [false, translate('Off', '关闭')]),
    group: createMenu(translate('Split by group', '按分组划分'), automatic, [false, translate('Off', '关闭')]),
  };
}

export function getListOptionLabels({ translate }: Localizer): Record<ListOptionName, string> {
  return { na: translate('Missing-value codes', '缺失值标记'), skipLines: translate('Lines to skip', '要跳过的行') };
}

export function getRoleLabels({ translate }: Localizer): Record<RoleOverride | 'label', string> {
  return {
    label: translate('Label', '标签'),
    keep: translate('Feature', '特征'),
    text: translate('Read as text', '按文本读取'),
    ignore: translate('Exclude', '排除'),
    group: translate('Group ID', '分组编号'),
    time: translate('Time index', '时间索引'),
  };
}

/** Selecting a different `sheet` resets all other options, because it selects a different table. */
export function renderOptionMenu(name: MenuName, source: FileSource, localizer: Localizer): OptionalTemplate {
  const { label, items } = createMenus(source, localizer)[name];
  if (items.length < 2) return nothing;
  const options = items.map(([value, text]): SelectOption => [String(value ?? ''), text]);
  const onSelect = (selectedValue: string): void =>
    source.updateOptions(
      { [name]: items[options.findIndex(([value]) => value === selectedValue)][0] },
      name === 'sheet' ? {} : source.options,
    );
  return renderLabelledInput(label, renderSelect(name, options, String(source.options[name] ?? ''), onSelect));
}

function renderMissingCodeInput(source: FileSource, localizer: Localizer): TemplateResult {
  const onChange = (event: Event): void => {
    const codes = getTargetInput(event).value.split(/[,，、]/);
    source.updateOptions({ na: codes.map((code) => code.trim()).filter(Boolean) });
  };
  return renderLabelledInput(
    getListOptionLabels(localizer).na,
    html`<input type="text" name="na" placeholder=${localizer.translate('such as -, ?, -999', '例如 -, 无, -999')}
      .value=${source.options.na?.join(', ') ?? ''} @change=${onChange} />`,
  );
}

function renderSkippedLineInput(source: FileSource, localizer: Localizer): TemplateResult {
  const { translate } = localizer;
  const { invalidLineList, options } = source;
  const isInvalid = invalidLineList !== undefined;
  const limit = localizer.formatCount(MAX_LISTED_LINE_COUNT, 'line', '行');
  const hint = translate(
    `Enter line numbers or ranges, such as 2, 5-7. The first line is 1, and the limit is ${limit}.`,
    `请输入行号或范围，例如2, 5-7。行号从1开始，最多${limit}。`,
  );
  const input = html`<input type="text" name="skipLines" placeholder=${translate('such as 2, 5-7', '例如 2, 5-7')} aria-invalid=${isInvalid}
    .value=${invalidLineList ?? formatLineRanges(options.skipLines ?? []).join(', ')}
    @change=${(event: Event): void => source.setSkippedLines(getTargetInput(event).value)} />`;
  return html`<div class="box">
    ${renderLabelledInput(getListOptionLabels(localizer).skipLines, input)}
    <p class="hint" aria-live="assertive">${isInvalid ? hint : nothing}</p>
  </div>`;
}

/** Renders `leadingControls` and the common options, then a collapsed panel of the rest and `trailingControls`. */
export function renderParserControls(
  source: FileSource,
  localizer: Localizer,
  leadingControls: OptionalTemplate[],
  trailingControls: OptionalTemplate[] = [],
): TemplateResult {
  const renderMenus = (...names: MenuName[]): OptionalTemplate[] =>
    names.map((name) => renderOptionMenu(name, source, localizer));
  const isWorkbook = source.filePreview.preview?.sheets !== undefined;
  const advancedControls = html`<div class="controls options">
    ${renderSkippedLineInput(source, localizer)} ${renderMenus('delimiter', 'decimal', 'dateOrder', 'padRows', 'summaryRows')} ${trailingControls}
    <button @click=${(): void => source.updateOptions({}, {})}>${localizer.translate('Reset options', '重置选项')}</button>
  </div>`;
  return html`<div class="stack">
    <div class="controls options">
      ${leadingControls} ${renderMenus('headerLine')} ${renderMissingCodeInput(source, localizer)} ${renderMenus(isWorkbook ? 'sheet' : 'encoding')}
    </div>
    ${renderDetails(localizer.translate('More options', '更多选项'), advancedControls)}
  </div>`;
}
