import {
  html,
  LitElement,
  nothing,
  type PropertyDeclarations,
  type PropertyValues,
  type TemplateResult,
  unsafeCSS,
} from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { html as staticHtml, unsafeStatic } from 'lit/static-html.js';
import { chartStyles } from '../charts/index.ts';
import type { Language } from '../i18n/localizer.ts';
import { MessageContext } from '../i18n/message-context.ts';
import { formatError } from '../report/format-error.ts';
import { createEnumValidator, validateOption } from '../utils/validation.ts';
import type { LabContext } from './components/context.ts';
import { type OptionalTemplate, renderTextBox } from './components/controls.ts';
import { addTooltipListeners, renderTextWithTerms, renderTooltip } from './components/definitions.ts';
import { glyphImages, type HostImages, type ImageDataset, readImages } from './compute/images.ts';
import { labErrors } from './errors.ts';
import { getRestoringChanges, mergeSettings, resolveSettings, updateSectionSettings } from './section-settings.ts';
import { type SectionName, sectionNames, sections } from './sections/index.ts';
import { defaultSettings, fields, type LabSettings, readSettings, type Settings, settingNames } from './settings.ts';
import { baseStyles } from './styles/base.ts';
import { controlStyles } from './styles/controls.ts';

const LOCALIZERS = { en: new MessageContext('en'), zh: new MessageContext('zh') };
const HIDEABLE_NAMES = [
  ...settingNames,
  'language',
  'contents',
  'title',
  'headings',
  'text',
  'suggestions',
  'defaults',
];
const STYLE_SHEETS = [chartStyles, baseStyles, controlStyles, ...Object.values(sections).map(({ styles }) => styles)];

function renderSection(name: SectionName, context: LabContext): TemplateResult {
  const tag = unsafeStatic(`sphering-lab-${name}`);
  return staticHtml`<${tag} class="part" .name=${name} .text=${sections[name].getSectionText(context.localizer)} .context=${context}></${tag}>`;
}

function renderTitle({ localizer }: LabContext): TemplateResult {
  const { translate } = localizer;
  const subtitle = translate(
    '[Ill-conditioned](illConditioned) data slows a neural network down, and [whitening](whitening) it does not always help. Find out when it does, with experiments that run as you read.',
    '[病态](illConditioned)的数据会让神经网络学得慢，可[白化](whitening)之后也未必学得更好。白化到底什么时候有用？边读边动手，每个答案都是现场算出来的。',
  );
  return html`<div class="title prose"><h1>${translate('Should you whiten your data?', '数据要不要白化？')}</h1><p>${renderTextWithTerms(localizer, subtitle)}</p></div>`;
}

/** The `<sphering-lab>` custom element. docs/lab.md describes its attributes, properties and events. */
export class SpheringLab extends LitElement {
  static override styles = STYLE_SHEETS.map((sheet) => unsafeCSS(sheet));
  static override properties: PropertyDeclarations = {
    lang: { reflect: true },
    section: {},
    hide: {},
    seed: {},
    settings: {},
    data: { attribute: false },
  };
  /** Section names, separated by spaces or commas. Defaults to all sections. */
  declare section?: string | null;
  /** Names of the controls and components to hide, separated by spaces or commas. */
  declare hide?: string | null;
  /** Images and labels that replace the built-in glyphs. */
  declare data?: HostImages | null;

  private currentSettings: LabSettings = defaultSettings;
  private hostSettings: LabSettings = defaultSettings;
  /** What "Restore defaults" restores. As with a form control, the attribute sets it and the property does not. */
  private attributeSettings: LabSettings = defaultSettings;
  private images: ImageDataset = glyphImages;
  private shownSections: readonly SectionName[] = sectionNames;
  private hiddenNames: readonly string[] = [];
  /** Validation errors by attribute or property name. An invalid value is reported and ignored. */
  private readonly inputErrors = new Map<string, Error[]>();
  private readonly dispatchedErrors = new WeakSet<Error>();

  get settings(): LabSettings {
    return structuredClone(this.currentSettings);
  }

  /** Merges `source`, an object or a query string, into the current settings. */
  set settings(source: Partial<LabSettings> | string | null) {
    this.applyHostSettings('settings', source ?? {});
  }

  get seed(): number {
    return this.currentSettings.seed;
  }

  set seed(seed: number | string | null) {
    this.applyHostSettings('seed', { seed: (seed ?? fields.seed.defaultValue) as number });
  }

  override attributeChangedCallback(name: string, oldValue: string | null, value: string | null): void {
    super.attributeChangedCallback(name, oldValue, value);
    if (name === 'settings')
      this.attributeSettings = mergeSettings(this.attributeSettings, readSettings(value ?? '').settings);
  }

  protected override firstUpdated(): void {
    addTooltipListeners(this.renderRoot as ShadowRoot);
  }

  private applyHostSettings(inputName: string, source: Partial<LabSettings> | string): void {
    const { settings, errors } = readSettings(source);
    this.currentSettings = mergeSettings(this.currentSettings, settings);
    this.hostSettings = mergeSettings(this.hostSettings, settings);
    this.inputErrors.set(inputName, errors);
    this.requestUpdate();
  }

  private dispatchLabEvent(type: 'change' | 'error', detail: object): void {
    this.dispatchEvent(
      new CustomEvent(`sphering-${type}`, {
        detail: { settings: this.settings, ...detail },
        bubbles: true,
        composed: true,
      }),
    );
  }

  private get language(): Language {
    return /^zh\b/i.test(this.lang ?? this.parentElement?.closest('[lang]')?.getAttribute('lang') ?? '') ? 'zh' : 'en';
  }

  /** Applies a change from a control of `section`, or of the toolbar. A non-empty change clears the errors of the `settings` and `seed` attributes. */
  private updateSettings(settings: Partial<Settings>, section?: SectionName): void {
    if (Object.keys(settings).length > 0)
      for (const inputName of ['settings', 'seed']) this.inputErrors.delete(inputName);
    this.currentSettings = section
      ? updateSectionSettings(this.currentSettings, section, settings, this.shownSections)
      : mergeSettings(this.currentSettings, settings);
    this.requestUpdate();
    this.dispatchLabEvent('change', { lang: this.language });
  }

  private tryReadInput<Value>(inputName: string, fallback: Value, readValue: () => Value): Value {
    this.inputErrors.delete(inputName);
    try {
      return readValue();
    } catch (error) {
      this.inputErrors.set(inputName, [error as Error]);
      return fallback;
    }
  }

  private readNames<Name extends string>(inputName: 'section' | 'hide', validNames: readonly Name[]): Name[] {
    const names = this[inputName]?.match(/[^\s,]+/g) ?? [];
    this.tryReadInput(inputName, undefined, () => {
      for (const name of names) validateOption('sphering-lab', inputName, name, createEnumValidator(validNames));
    });
    return [...new Set(names as Name[])].filter((name) => validNames.includes(name));
  }

  protected override willUpdate(changedProperties: PropertyValues): void {
    const { data } = this;
    if (changedProperties.has('data'))
      this.images = this.tryReadInput('data', glyphImages, () => (data ? readImages(data) : glyphImages));
    if (changedProperties.has('hide')) this.hiddenNames = this.readNames('hide', HIDEABLE_NAMES);
    if (changedProperties.has('section')) {
      const requestedSections = this.readNames('section', sectionNames);
      this.shownSections = requestedSections.length > 0 ? requestedSections : sectionNames;
    }
  }

  protected override updated(): void {
    for (const error of [...this.inputErrors.values()].flat()) {
      if (!this.dispatchedErrors.has(error)) this.dispatchLabEvent('error', { error });
      this.dispatchedErrors.add(error);
    }
  }

  private renderContents({ localizer, isShown }: LabContext): OptionalTemplate {
    if (this.shownSections.length < 2 || !isShown('contents')) return nothing;
    // Uses buttons because a fragment link would change the host page's URL.
    const scrollToSection = (name: SectionName): void => {
      const section = this.renderRoot.querySelector(`section.${name}`);
      section?.scrollIntoView();
      section?.querySelector('h2')?.focus({ preventScroll: true });
    };
    const entries = this.shownSections.map(
      (name) =>
        html`<li><button @click=${(): void => scrollToSection(name)}>${sections[name].getSectionText(localizer).name}</button></li>`,
    );
    return html`<ol class="contents" aria-label=${localizer.translate('Sections', '目录')}>${entries}</ol>`;
  }

  private renderToolbar(context: LabContext): OptionalTemplate {
    const { translate } = context.localizer;
    const toggleLanguage = (): void => {
      this.lang = translate('zh', 'en');
      this.updateSettings({});
    };
    const maxSeed = fields.seed.max.toLocaleString('en');
    const seedHint = translate(`Give a whole number from 0 to ${maxSeed}.`, `请输入0到${maxSeed}之间的整数。`);
    const toolbarItems = [
      this.renderContents(context),
      renderTextBox(context, 'seed', translate('Seed', '随机种子'), seedHint),
      context.isShown('language')
        ? html`<button lang=${translate('zh-Hans', 'en')} @click=${toggleLanguage}>${translate('中文', 'English')}</button>`
        : nothing,
    ];
    return toolbarItems.every((item) => item === nothing) ? nothing : html`<div class="toolbar">${toolbarItems}</div>`;
  }

  private renderErrorBanners({ localizer }: LabContext): TemplateResult[] {
    const { translate } = localizer;
    return [...this.inputErrors].flatMap(([inputName, errors]) =>
      errors.map((error) => {
        const dismissError = (): void => {
          this.inputErrors.set(
            inputName,
            errors.filter((otherError) => otherError !== error),
          );
          this.requestUpdate();
        };
        return html`<div class="failure banner">
          <p role="alert">${translate('Ignored:', '已忽略：')} ${formatError(error, localizer, labErrors)}</p>
          <button @click=${dismissError}>${translate('Dismiss', '知道了')}</button>
        </div>`;
      }),
    );
  }

  private createSectionContext(context: LabContext, section: SectionName): LabContext {
    const changes = getRestoringChanges(this.currentSettings, this.attributeSettings, section);
    return {
      ...context,
      settings: resolveSettings(this.currentSettings, section),
      hostSettings: resolveSettings(this.hostSettings, section),
      restoringChanges: Object.fromEntries(Object.entries(changes).filter(([name]) => context.isShown(name))),
      updateSettings: (settings) => this.updateSettings(settings, section),
    };
  }

  protected override render(): TemplateResult {
    const context: LabContext = {
      localizer: LOCALIZERS[this.language],
      settings: this.currentSettings,
      hostSettings: this.hostSettings,
      restoringChanges: {},
      images: this.images,
      isShown: (name) => !this.hiddenNames.includes(name),
      updateSettings: (settings) => this.updateSettings(settings),
    };
    const showsAllSections = this.shownSections.length === sectionNames.length;
    return html`<div class="frame"><div class="lab ${showsAllSections ? 'all-sections' : ''}" lang=${context.localizer.translate('en', 'zh-Hans')}>
      ${this.renderToolbar(context)} ${showsAllSections && context.isShown('title') ? renderTitle(context) : nothing} ${this.renderErrorBanners(context)}
      ${repeat(this.shownSections, String, (name) => renderSection(name, this.createSectionContext(context, name)))} ${renderTooltip()}
    </div></div>`;
  }
}
