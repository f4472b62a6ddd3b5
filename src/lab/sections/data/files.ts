/** File selection and download. */
import { html, type TemplateResult } from 'lit';
import type { Localizer } from '../../../i18n/localizer.ts';
import { getTargetInput } from '../../components/controls.ts';
import type { FileSource } from './file-source.ts';

export function renderExampleButton(split: 'train' | 'test', source: FileSource, label: string): TemplateResult {
  return html`<div class="controls"><button name="example" @click=${(): void => source.openExample(split)}>${label}</button></div>`;
}

export function downloadFile(name: string, contents: Blob): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(contents);
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

export function renderDropZone(
  name: string,
  source: FileSource,
  prompt: string,
  { translate }: Localizer,
): TemplateResult {
  const { file } = source;
  const openFirstFile = (files?: FileList | null): void => {
    if (files?.[0]) source.openFile(files[0]);
  };
  const onDrag = (event: DragEvent): void => {
    // By default the browser navigates to a dropped file.
    event.preventDefault();
    (event.currentTarget as Element).toggleAttribute('data-over', event.type === 'dragover');
    if (event.type === 'drop') openFirstFile(event.dataTransfer?.files);
  };
  const onFileChange = (event: Event): void => {
    openFirstFile(getTargetInput(event).files);
    // Resets the input, so that selecting the same file again fires a change event.
    getTargetInput(event).value = '';
  };
  const note = file
    ? translate('Drop or choose another file', '拖入或选择另一个文件')
    : translate(
        'CSV, Excel (.xlsx) or JSON. It is read on this page and is never uploaded.',
        '支持CSV、Excel（.xlsx）和JSON。文件只在本页面内读取，不会上传。',
      );
  return html`<label class="drop ${file ? 'filled' : ''}" @dragover=${onDrag} @dragleave=${onDrag} @drop=${onDrag}>
    <input type="file" name=${name} title="" @change=${onFileChange} />
    <b>${file?.name ?? prompt}</b><span class="note">${note}</span>
  </label>`;
}
