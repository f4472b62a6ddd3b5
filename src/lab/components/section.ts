import { html, LitElement, nothing, type PropertyDeclarations, type PropertyValues, type TemplateResult } from 'lit';
import type { Localizer } from '../../i18n/localizer.ts';
import { type JobRunner, startLabWorker } from '../compute/connect.ts';
import { TOOLBAR_HEIGHT_PX } from '../styles/base.ts';
import { renderRestoreButton } from './buttons.ts';
import type { LabContext } from './context.ts';
import { renderTextWithTerms } from './definitions.ts';
import { scrollFigureOnFocus } from './scroll.ts';

/** Static text of a section. It must not state results, which are generated from computed values. */
export interface SectionText {
  /** Label in the table of contents. */
  name: string;
  title: string;
  /** Paragraphs, in which `[label](termName)` marks a term of the glossary. */
  introduction: string[];
  explanation: string[];
}

/** The export of each directory under sections/. */
export interface SectionDefinition {
  element: new () => Section;
  getSectionText(localizer: Localizer): SectionText;
  styles: string;
}

/** Base class of a lesson section: a title, an introduction, an interactive figure and an explanation. */
export abstract class Section extends LitElement {
  static override properties: PropertyDeclarations = { context: { attribute: false }, isVisible: { state: true } };
  declare name: string;
  declare text: SectionText;
  declare context: LabContext;
  /** Whether `.board` intersects the viewport. Long jobs run only while this is true. */
  declare protected isVisible: boolean;

  private lifetimeController = new AbortController();
  private jobRunner?: JobRunner;
  private readonly visibilityObserver = new IntersectionObserver(
    (entries) => {
      this.isVisible = entries[entries.length - 1].isIntersecting;
    },
    { rootMargin: `-${TOOLBAR_HEIGHT_PX}px 0px 0px` },
  );

  protected abstract renderFigure(): unknown;

  /** Calls jobs on this section's worker, which is started on first access. */
  protected get callWorker(): JobRunner {
    this.jobRunner ??= startLabWorker(this.lifetimeController.signal);
    return this.jobRunner;
  }

  /** Dispatches `sphering-result` or `sphering-error`, adding the section name and settings to `detail`. */
  dispatchLabEvent(type: 'result' | 'error', detail: object): void {
    const { name: section, context } = this;
    this.dispatchEvent(
      new CustomEvent(`sphering-${type}`, {
        detail: { section, settings: structuredClone(context.settings), ...detail },
        bubbles: true,
        composed: true,
      }),
    );
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.lifetimeController = new AbortController();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.visibilityObserver.disconnect();
    this.lifetimeController.abort();
    this.jobRunner = undefined;
  }

  /** Observes on every update: `observe` is idempotent, and a reattached section must be observed again. */
  protected override update(changedProperties: PropertyValues): void {
    super.update(changedProperties);
    this.visibilityObserver.observe(this.querySelector('.board') as Element);
  }

  /** Renders into the lab's shadow root, so that its styles apply. */
  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  /** Updates start jobs, so they are skipped while the element is disconnected. */
  protected override shouldUpdate(): boolean {
    return this.isConnected;
  }

  protected override render(): TemplateResult {
    const { isShown, localizer } = this.context;
    const { title, introduction, explanation } = this.text;
    const renderParagraphs = (paragraphs: readonly string[]): unknown =>
      isShown('text')
        ? html`<div class="prose">${paragraphs.map((text) => html`<p>${renderTextWithTerms(localizer, text)}</p>`)}</div>`
        : nothing;
    return html`<section class=${this.name}>
      ${isShown('headings') ? html`<h2 class="prose" tabindex="-1">${title}</h2>` : nothing}
      ${renderParagraphs(introduction)}
      <div class="board" @focusin=${scrollFigureOnFocus}>${renderRestoreButton(this.context)}${this.renderFigure()}</div>
      ${renderParagraphs(explanation)}
    </section>`;
  }
}
