/** The prediction stage: reads a second file and appends the model's predictions. */
import { html, nothing, type TemplateResult } from 'lit';
import type { Localizer } from '../../../i18n/localizer.ts';
import { describeParserWarnings } from '../../../report/parser-warnings.ts';
import { describeInputIssues } from '../../../report/predictions.ts';
import { BackgroundTask, type TaskHost } from '../../components/background-task.ts';
import { renderProgressBar } from '../../components/buttons.ts';
import { renderBlock } from '../../components/report.ts';
import { startTableWorker } from '../../compute/connect.ts';
import { FileSource } from './file-source.ts';
import { downloadFile, renderDropZone, renderExampleButton } from './files.ts';
import type { Predictions } from './jobs.ts';
import { formatLineRanges } from './line-list.ts';
import { renderOptionMenu, renderParserControls } from './option-controls.ts';
import { renderPreview } from './preview.ts';
import { renderErrorWithFixes } from './suggested-fixes.ts';

/** Maximum number of input columns displayed beside the predictions. */
const MAX_SHOWN_INPUT_COLUMNS = 4;

function renderPredictions(
  { csv, rowCount, issues, previewRows, addedColumnCount, blankLines }: Predictions,
  source: FileSource,
  localizer: Localizer,
): TemplateResult {
  const { translate } = localizer;
  const [header, ...body] = previewRows.map((cells) => [
    ...cells.slice(0, -addedColumnCount).slice(0, MAX_SHOWN_INPUT_COLUMNS),
    ...cells.slice(-addedColumnCount).slice(0, 2 * MAX_SHOWN_INPUT_COLUMNS),
  ]);
  const rowCountText = localizer.formatCount(rowCount, 'row', '行');
  const notes = [
    ...describeParserWarnings(source.filePreview.table ?? {}, localizer),
    ...describeInputIssues(issues, localizer),
  ];
  const blankLineList = localizer.formatTruncatedList(formatLineRanges(blankLines));
  const downloadNote = blankLineList
    ? translate(
        `Your rows and columns, with the predictions added. Skipped lines (${blankLineList}) are left blank, so that no row shifts.`,
        `在原有的行和列后面加上预测结果。跳过的行（${blankLineList}）留空，其余各行不会错位。`,
      )
    : translate(
        'All of your rows and columns, in their order, with the predictions added.',
        '原有的行和列全部保留、顺序不变，后面加上预测结果。',
      );
  return html`${renderBlock({ conclusion: translate(`Predicted ${rowCountText}.`, `已预测${rowCountText}。`) })} ${notes.map(renderBlock)}
    ${header ? renderBlock({ table: { head: header, rows: body } }) : nothing}
    <div class="controls bottom">
      <button name="download-predictions" class="primary" @click=${(): void => downloadFile('predictions.csv', csv)}>${translate('Download the predictions', '下载预测结果')}</button>
      <p class="note">${downloadNote}</p>
    </div>`;
}

export class PredictionPanel {
  private readonly source: FileSource;
  private readonly task: BackgroundTask<Predictions>;

  constructor(host: TaskHost, onDone: (predictions: Predictions) => void) {
    this.source = new FileSource(host);
    this.task = new BackgroundTask(host, onDone);
  }

  /** Call before each render. The file is retained, so its predictions are recomputed when `model` changes. */
  updateModel(model: string | undefined): void {
    const { source, task } = this;
    if (model) source.refreshPreview(model);
    const request = model && source.request;
    if (!request) task.clear();
    else
      task.startIfChanged([source.file, source.options, model], ({ signal, reportProgress }) =>
        startTableWorker(signal)('predictFile', request, reportProgress),
      );
  }

  closeFile(): void {
    this.source.closeFile();
  }

  render(localizer: Localizer, isClassifier: boolean, showsExampleButton: boolean): TemplateResult {
    const { source, task } = this;
    const { translate } = localizer;
    const error = source.error ?? task.error;
    return html`<div class="stack">
      <h3 class="stage">${translate('Predict new rows', '预测新数据')}</h3>
      ${renderDropZone('new-rows', source, translate('Drop a file with the same columns, or choose one', '把含有相同列的文件拖到这里，或点击选择'), localizer)}
      ${!source.file && showsExampleButton ? renderExampleButton('test', source, translate('Try it on new digits', '用新的示例数据试试')) : nothing}
      ${source.file ? renderParserControls(source, localizer, isClassifier ? [renderOptionMenu('probabilities', source, localizer)] : []) : nothing}
      ${renderErrorWithFixes(error, source, localizer)} ${error ? renderPreview(source, localizer) : nothing} ${renderProgressBar(localizer, task)}
      ${task.result ? renderPredictions(task.result, source, localizer) : nothing}
    </div>`;
  }
}
