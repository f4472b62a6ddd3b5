import { BackgroundTask, type TaskHost } from '../../components/background-task.ts';
import { startTableWorker } from '../../compute/connect.ts';
import type { FileOptions, FileRequest } from './file-options.ts';
import type { FilePreview } from './file-preview.ts';
import { parseLineList } from './line-list.ts';

/** A user-selected file, its parser options and its preview. */
export class FileSource {
  options: FileOptions = {};
  /** Index of the displayed page of columns. */
  pageIndex = 0;
  isExample = false;
  /** Rejected text of the `skipLines` input. It stays editable until an option changes. */
  invalidLineList?: string;
  private model?: string;
  private readonly host: TaskHost;
  private readonly copyTask: BackgroundTask<File>;
  private readonly previewTask: BackgroundTask<FilePreview>;

  constructor(host: TaskHost) {
    this.host = host;
    this.copyTask = new BackgroundTask(host);
    this.previewTask = new BackgroundTask(host);
  }

  get file(): File | undefined {
    return this.copyTask.result;
  }

  get filePreview(): FilePreview {
    return this.previewTask.result ?? {};
  }

  /** Whether a model's column schema is used to parse the file, so that column roles cannot be changed. */
  get hasFixedColumns(): boolean {
    return this.model !== undefined;
  }

  get error(): Error | undefined {
    return this.copyTask.error ?? this.previewTask.error;
  }

  /** Undefined until the preview matches the current file, options and model. */
  get request(): FileRequest | undefined {
    const { file, options, model, previewTask } = this;
    return file && previewTask.result && !previewTask.isRunning && previewTask.hasDependencies([file, options, model])
      ? { file, options, model }
      : undefined;
  }

  /** Copies `file`, because browsers cannot read a `File` that was modified on disk after it was selected. */
  openFile(file: File): void {
    this.closeFile();
    this.copyTask.start(async () => new File([await new Response(file.stream()).blob()], file.name));
  }

  openExample(split: 'train' | 'test'): void {
    this.closeFile();
    this.isExample = true;
    this.copyTask.start(({ signal }) => startTableWorker(signal)('createExampleFile', split));
  }

  closeFile(): void {
    this.copyTask.clear();
    this.previewTask.clear();
    this.options = {};
    this.pageIndex = 0;
    this.isExample = false;
    this.invalidLineList = undefined;
  }

  updateOptions(changes: Partial<FileOptions>, baseOptions = this.options): void {
    this.options = { ...baseOptions, ...changes };
    this.invalidLineList = undefined;
    this.host.requestUpdate();
  }

  setSkippedLines(text: string): void {
    const skipLines = parseLineList(text);
    if (skipLines) this.updateOptions({ skipLines });
    else this.invalidLineList = text;
    this.host.requestUpdate();
  }

  setPageIndex(pageIndex: number): void {
    this.pageIndex = pageIndex;
    this.host.requestUpdate();
  }

  /** Call before each render. */
  refreshPreview(model?: string): void {
    this.model = model;
    const { file, options } = this;
    if (file)
      this.previewTask.startIfChanged([file, options, model], ({ signal }) =>
        startTableWorker(signal)('readFilePreview', { file, options, model }),
      );
  }

  /** The parsed column names, or the cells of the header row if parsing failed. */
  get columnNames(): string[] {
    const { table, preview: { rows = [] } = {} } = this.filePreview;
    if (table) return table.columns.map(({ name }) => name);
    const { headerLine } = this.options;
    const columnCount = Math.max(0, ...rows.map(({ cells }) => cells.length));
    const header = rows.find(({ line, cells }) =>
      headerLine === undefined ? cells.length === columnCount : line === headerLine,
    );
    return Array.from({ length: columnCount }, (_, j) => header?.cells[j]?.trim() || `column ${j + 1}`);
  }
}
