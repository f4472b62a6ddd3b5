import { html, type TemplateResult } from 'lit';
import { drawScoreChart } from '../../../charts/index.ts';
import type { Contrast, LessonResult } from '../../../lesson/index.ts';
import { renderSegmentedControl } from '../../components/controls.ts';
import { renderChart } from '../../components/figure.ts';
import { renderFindings } from '../../components/layout.ts';
import { MultiSeedSection } from '../../components/multi-seed-section.ts';
import type { SectionDefinition } from '../../components/section.ts';
import { getCommonTerms } from '../../components/terms.ts';
import { startLabWorker } from '../../compute/connect.ts';
import type { JobContext } from '../../compute/job-context.ts';
import { styles } from './styles.ts';
import {
  describeDeadPixels,
  describePitfall,
  getCaseLabels,
  getPitfallDescriptions,
  getPitfallLabels,
  getSectionText,
} from './text.ts';

/** The lesson section of each pitfall, and the keys of its result to display. */
const PITFALLS = {
  'tiny-divisor': { lessonSection: 'deadPixelTrap', cases: ['tanh', 'relu'] },
  leak: { lessonSection: 'leakTrap', cases: ['standardized', 'pca'] },
  'wrong-end': { lessonSection: 'spectrumTrap', cases: ['smallest'] },
} as const;

/** The incorrect and the correct code for each pitfall. */
const CODE_SAMPLES = {
  'tiny-divisor': ['z = (x - mean) / (std + 1e-8)', 'z = (x - mean) / (std > 0 ? std : 1)'],
  leak: ['z = fit(test, method).transform(test)', 'z = fit(train, method).transform(test)'],
  'wrong-end': ['axes = ascending.slice(0, k)', 'axes = ascending.slice(-k)'],
};

class TrapsSection extends MultiSeedSection<LessonResult> {
  protected getDependencies(): readonly string[] {
    return [this.context.settings.trap];
  }

  protected runTraining(seeds: number[], { signal, reportProgress }: JobContext<LessonResult>): Promise<LessonResult> {
    const { images, settings } = this.context;
    return startLabWorker(signal)(
      'runPitfall',
      { images, seeds, lessonSection: PITFALLS[settings.trap].lessonSection },
      reportProgress,
    );
  }

  protected renderFigure(): TemplateResult {
    const { context, task } = this;
    const {
      localizer,
      settings: { trap },
    } = context;
    const { translate } = localizer;
    const commonTerms = getCommonTerms(localizer);
    const caption = translate(
      'Test accuracy, with 95% confidence intervals over the seeds.',
      '测试准确率及多个种子的 95% 置信区间。',
    );
    const variantLabels = { incorrect: translate('wrong', '错误'), correct: translate('right', '正确') };
    const sectionResult = task.result?.[PITFALLS[trap].lessonSection] as Record<string, Contrast> | undefined;
    const cases = PITFALLS[trap].cases.map((name) => ({
      name: getCaseLabels(localizer)[name],
      contrast: sectionResult?.[name],
    }));
    const chart = renderChart([sectionResult, trap, localizer], (frame) =>
      drawScoreChart({
        ...frame,
        description: caption,
        xLabel: commonTerms.accuracy,
        domain: [0, 1],
        scores: cases.flatMap(({ name, contrast }) => [
          { name: `${name} \u00b7 ${variantLabels.incorrect}`, styleIndex: 1, mean: NaN, ...contrast?.accuracy },
          { name: `${name} \u00b7 ${variantLabels.correct}`, styleIndex: 0, mean: NaN, ...contrast?.baseline },
        ]),
      }),
    );
    const deadPixelResult = task.result?.deadPixelTrap;
    const descriptions = cases.flatMap(({ name, contrast }) =>
      contrast ? [describePitfall(name, contrast, localizer)] : [],
    );
    const [incorrectCode, correctCode] = CODE_SAMPLES[trap];
    return html`${renderSegmentedControl(context, 'trap', translate('Mistake', '错误类型'), getPitfallLabels(localizer))}
      <div class="columns">
        <div class="pitfall">
          <p>${getPitfallDescriptions(localizer)[trap]}</p>
          <p class="wrong"><b>${variantLabels.incorrect}</b><code>${incorrectCode}</code></p>
          <p class="right"><b>${variantLabels.correct}</b><code>${correctCode}</code></p>
        </div>
        <figure class="figure">${chart}<figcaption>${caption}</figcaption></figure>
      </div>
      ${renderFindings(sectionResult ? [...(deadPixelResult ? [describeDeadPixels(deadPixelResult, localizer)] : []), ...descriptions] : [commonTerms.pending])}
      ${this.renderControls()}`;
  }
}

export const trapsSection: SectionDefinition = { element: TrapsSection, getSectionText, styles };
