import { html, nothing, svg, type TemplateResult } from 'lit';
import type { LabContext } from '../../components/context.ts';
import type { OptionalTemplate } from '../../components/controls.ts';
import {
  createPointPaths,
  type LabelledPoint,
  MAX_DRAWN_POINTS,
  parsePoints,
  serializePoints,
} from './drawn-points.ts';

/** Minimum distance between the points of a stroke, and the arrow-key step, in percent of the plot size. */
const POINT_SPACING = 4;
const ARROW_KEY_DIRECTIONS: Record<string, number[]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

const clampToPlot = (value: number): number => Math.min(99, Math.max(0, Math.round(value)));

/** Adds points by pointer or keyboard. A stroke is committed to the `drawn` setting when it ends. */
export class PointEditor {
  private selectedClass = 0;
  private stroke: LabelledPoint[] = [];
  /** The `drawn` setting before each stroke or clearing. It is valid while the setting equals `lastCommitted`. */
  private undoStack: string[] = [];
  private lastCommitted?: string;
  private cursor = { x: 50, y: 50 };
  private readonly host: { context: LabContext; requestUpdate(): void };

  constructor(host: PointEditor['host']) {
    this.host = host;
  }

  private get points(): LabelledPoint[] {
    return [...parsePoints(this.host.context.settings.drawn), ...this.stroke].slice(0, MAX_DRAWN_POINTS);
  }

  get pointPaths(): string[] {
    return createPointPaths(this.points);
  }

  private get canUndo(): boolean {
    return this.undoStack.length > 0 && this.lastCommitted === this.host.context.settings.drawn;
  }

  private setDrawing(drawn: string): void {
    this.lastCommitted = drawn;
    this.host.context.updateSettings({ drawn });
  }

  private commitPoints(points: LabelledPoint[] = this.points): void {
    const [previous, drawn] = [this.host.context.settings.drawn, serializePoints(points)];
    this.stroke = [];
    this.host.requestUpdate();
    if (drawn === previous) return;
    this.undoStack = [...(this.canUndo ? this.undoStack : []), previous];
    this.setDrawing(drawn);
  }

  private readonly undoLastEdit = (): void => {
    if (this.canUndo) this.setDrawing(this.undoStack.pop() as string);
  };

  private readonly onPointer = ({ type, currentTarget, pointerId, clientX, clientY }: PointerEvent): void => {
    const drawingArea = currentTarget as Element;
    if (type === 'pointerdown') drawingArea.setPointerCapture(pointerId);
    if (!drawingArea.hasPointerCapture(pointerId)) return;
    const { left, top, width, height } = drawingArea.getBoundingClientRect();
    const [x, y] = [(clientX - left) / width, (clientY - top) / height].map((fraction) => clampToPlot(100 * fraction));
    const lastPoint = this.stroke.at(-1);
    if (lastPoint && Math.hypot(x - lastPoint.x, y - lastPoint.y) < POINT_SPACING) return;
    this.stroke.push({ label: this.selectedClass, x, y });
    this.host.requestUpdate();
  };

  private readonly onKeyDown = (event: KeyboardEvent): void => {
    const { x, y } = this.cursor;
    const direction = ARROW_KEY_DIRECTIONS[event.key];
    if (direction)
      this.cursor = {
        x: clampToPlot(x + POINT_SPACING * direction[0]),
        y: clampToPlot(y + POINT_SPACING * direction[1]),
      };
    else if (event.key === 'Enter' || event.key === ' ')
      this.commitPoints([...this.points, { label: this.selectedClass, x, y }].slice(0, MAX_DRAWN_POINTS));
    else return;
    event.preventDefault();
    this.host.requestUpdate();
  };

  get isEnabled(): boolean {
    const { settings, isShown } = this.host.context;
    return settings.shape === 'drawn' && isShown('drawn');
  }

  /** Renders a transparent overlay that receives pointer and keyboard events. */
  renderDrawingArea(): OptionalTemplate {
    if (!this.isEnabled) return nothing;
    const { x, y } = this.cursor;
    const label = this.host.context.localizer.translate(
      'Drawing area. Arrow keys move, and Enter adds a point.',
      '绘图区。方向键移动，回车键添加一个点。',
    );
    return html`<svg class="drawing-area" viewBox="0 0 100 100" tabindex="0" role="application" aria-label=${label} @keydown=${this.onKeyDown}
      @pointerdown=${this.onPointer} @pointermove=${this.onPointer} @lostpointercapture=${(): void => this.commitPoints()}>
      ${svg`<path d="M${x - 4} ${y}h8m-4-4v8" />`}
    </svg>`;
  }

  renderToolbar(): OptionalTemplate {
    if (!this.isEnabled) return nothing;
    const { translate } = this.host.context.localizer;
    const renderClassRadio = (name: string, label: number): TemplateResult => {
      const selectClass = (): void => {
        this.selectedClass = label;
        this.host.requestUpdate();
      };
      return html`<label><input type="radio" name="point-class" .checked=${this.selectedClass === label} @change=${selectClass} /><i class="class-${label}"></i> ${name}</label>`;
    };
    const { points } = this;
    return html`<div class="point-editor">
      <div class="segments" role="radiogroup" aria-label=${translate('Class to draw', '要画的类别')}>
        ${[translate('Class 1', '第1类'), translate('Class 2', '第2类')].map(renderClassRadio)}
      </div>
      <button aria-disabled=${!this.canUndo} @click=${this.undoLastEdit}>${translate('Undo', '撤销')}</button>
      <button @click=${(): void => this.commitPoints([])}>${translate('Clear', '清空')}</button>
      <p class="instructions">${translate('Draw points of both classes: drag, or use the arrow keys and Enter.', '请画出两类的点：点击、拖动，或用方向键加回车键。')}</p>
      <span class="note" aria-live="polite">${translate(`${points.length} of ${MAX_DRAWN_POINTS} points`, `已画${points.length}个点，最多${MAX_DRAWN_POINTS}个`)}</span>
    </div>`;
  }
}
