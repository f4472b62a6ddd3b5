import { html, type TemplateResult } from 'lit';
import { formatSignificant } from '../../../i18n/format.ts';
import { BackgroundTask } from '../../components/background-task.ts';
import { renderSuggestions } from '../../components/buttons.ts';
import { type OptionalTemplate, renderSegmentedControl, renderSlider } from '../../components/controls.ts';
import { renderTerm } from '../../components/definitions.ts';
import { renderAxisLabels, renderError, renderFindings, renderPanel, renderReadouts } from '../../components/layout.ts';
import { Section, type SectionDefinition } from '../../components/section.ts';
import { getCommonTerms } from '../../components/terms.ts';
import type { Settings } from '../../settings.ts';
import { SECTION_SETTING_NAMES } from '../../settings.ts';
import { type CloudTransform, createRawTransform, interpolatePose } from './geometry.ts';
import { runGradientDescent } from './gradient-descent.ts';
import { renderHandles } from './handles.ts';
import { renderCloudPlot, renderLossSurface } from './plots.ts';
import { computeScene, type Scene } from './scene.ts';
import { styles } from './styles.ts';
import { describeCloud, formatConditionNumber, getSectionText, getStageLabels } from './text.ts';

const FORMULAS: Record<Settings['stage'], string> = {
  none: 'z = x',
  center: 'z = x − μ',
  'max-abs': 'z = x / max |x|',
  standardize: 'z = (x − μ) / σ',
  pca: 'z = (x − μ) V',
  'keep-one': 'z = (x − μ) v₁',
  'pca-whiten': 'z = (x − μ) V / √λ',
  zca: 'z = ((x − μ) V / √λ) Vᵀ',
};

const TRANSITION_MS = 800;

class CloudSection extends Section {
  private readonly task = new BackgroundTask<Scene>(this, ({ result, settings }) =>
    this.dispatchLabEvent('result', { result, settings }),
  );
  private displayedScene?: Scene;
  /** The displayed pose. During a transition it is interpolated towards the scene's pose. */
  private pose!: CloudTransform;
  private transition?: { from: CloudTransform; startTime: number };

  protected override willUpdate(): void {
    const { task, displayedScene } = this;
    const { settings } = this.context;
    // A drag changes the settings faster than scenes are computed; aborting on every change would display none.
    if (!task.isRunning)
      task.startIfChanged(
        SECTION_SETTING_NAMES.cloud.map((name) => settings[name]),
        async () => computeScene(settings),
      );
    const scene = task.result;
    if (!scene) return;
    if (scene !== displayedScene) {
      const shouldAnimate =
        displayedScene &&
        displayedScene.settings.stage !== scene.settings.stage &&
        !matchMedia('(prefers-reduced-motion)').matches;
      this.transition = shouldAnimate ? { from: this.pose, startTime: performance.now() } : undefined;
      this.displayedScene = scene;
    }
    const progress = this.transition ? (performance.now() - this.transition.startTime) / TRANSITION_MS : 1;
    if (progress >= 1) this.transition = undefined;
    this.pose = this.transition
      ? interpolatePose(this.transition.from, scene.pose, progress * progress * (3 - 2 * progress))
      : scene.pose;
    if (this.transition) requestAnimationFrame(() => this.requestUpdate());
  }

  private renderPlots({ unitPoints, path, result, settings }: Scene): TemplateResult {
    const { context, pose } = this;
    const { localizer } = context;
    const { translate } = localizer;
    const renderPlot = (content: unknown[], ...badges: [unknown, string][]): TemplateResult =>
      html`<div class="plane"><div class="drawing">${content}</div>${renderReadouts(badges, 'badge')}</div>`;
    const [cloudTitle, surfaceTitle] = [translate('The data', '数据'), translate('The loss surface', '损失曲面')];
    const isRotated = ['pca', 'keep-one', 'pca-whiten'].includes(settings.stage);
    const getAxisLabel = (n: number): string =>
      isRotated ? translate(`Component ${n}`, `主成分${n}`) : translate(`Feature ${n}`, `特征${n}`);
    const cloudPlot = renderPlot(
      [
        renderCloudPlot(unitPoints, pose, createRawTransform(settings), cloudTitle),
        renderAxisLabels(getAxisLabel(1), getAxisLabel(2)),
        html`<p class="formula">${FORMULAS[settings.stage]}</p>`,
        renderHandles(context),
      ],
      [
        renderTerm(localizer, 'conditionNumber', getCommonTerms(localizer).conditionNumber),
        formatConditionNumber(result.conditionNumber),
      ],
      [
        renderTerm(localizer, 'bias', translate('With the bias', '含偏置')),
        formatConditionNumber(result.conditionNumberWithBias),
      ],
    );
    const lossSurfacePlot = renderPlot(
      [
        renderLossSurface(pose, this.transition ? runGradientDescent(unitPoints, pose).path : path, surfaceTitle),
        renderAxisLabels(translate('Weight 1', '权重1'), translate('Weight 2', '权重2')),
      ],
      [translate('Steps', '步数'), formatSignificant(result.steps, 9)],
    );
    const cloudCaption = translate(
      'The ellipse lies two standard deviations out. Colour shows the sign of the value to be predicted.',
      '椭圆画在两个标准差处；颜色表示待预测值的正负。',
    );
    const surfaceCaption = translate(
      'Each contour joins weights of equal loss, at the best bias. Gradient descent runs from the ring to the cross at the best constant learning rate, and stops at 99.9% of the possible decrease.',
      '等高线连接损失相同的权重，取在最佳偏置处。梯度下降以最佳的固定学习率从圆圈走向十字，能降的损失降掉99.9%就停下。',
    );
    return html`<div class="columns planes figure">${renderPanel(cloudTitle, cloudPlot, cloudCaption)} ${renderPanel(surfaceTitle, lossSurfacePlot, surfaceCaption)}</div>`;
  }

  protected renderFigure(): OptionalTemplate {
    const { context } = this;
    const { result: scene, error } = this.task;
    const { localizer } = context;
    const { translate } = localizer;
    if (error) return renderError(localizer, error);
    const suggestionButtons = renderSuggestions(context, [
      [translate('A long, thin cloud', '拉得又细又长'), { stage: 'none', length: 1.5, width: 0.15 }],
      [translate('Far from the origin', '挪到离原点很远'), { stage: 'none', offsetX: 1.5, offsetY: 1.5 }],
      [translate('Standardize it at 0°', '放平再标准化'), { stage: 'standardize', tilt: 0 }],
      [translate('Standardize it at 45°', '斜 45° 再标准化'), { stage: 'standardize', tilt: 45 }],
    ]);
    return html`${renderSegmentedControl(context, 'stage', getCommonTerms(localizer).method, getStageLabels(localizer))} ${scene ? this.renderPlots(scene) : html`<div class="placeholder"></div>`}
      <div class="controls">
        ${renderSlider(context, 'length', translate('Length', '长度'))} ${renderSlider(context, 'width', translate('Width', '宽度'))}
        ${renderSlider(context, 'tilt', translate('Tilt', '倾角'), (degrees) => `${formatSignificant(degrees, 6)}\u00b0`)}
        ${renderSlider(context, 'offsetX', translate('Offset x', '横向偏移'))} ${renderSlider(context, 'offsetY', translate('Offset y', '纵向偏移'))}
      </div>
      ${renderFindings(scene && describeCloud(scene.result, scene.settings.stage, localizer))} ${suggestionButtons}`;
  }
}

export const cloudSection: SectionDefinition = { element: CloudSection, getSectionText, styles };
