import { type Language, Localizer } from './localizer.ts';

/** Formats a library `option`, with an optional `value`, as the user sets it: in code, as a flag, or as a control. */
export type OptionFormatter = (option: string, value?: string | number | boolean) => string;

/** An `OptionFormatter` that returns undefined for an option that its front end does not support. */
export type FrontendOptionFormatter = (...option: Parameters<OptionFormatter>) => string | undefined;

/** A Unicode noncharacter, so it cannot be confused with text. */
const UNSUPPORTED_MARKER = '\uffff';

/** A `Localizer` that also formats the option names of a front end. */
export class MessageContext extends Localizer {
  readonly formatFrontendOption: FrontendOptionFormatter;
  /** Use it in a hint sentence, which `translate` omits if the front end does not support the option. */
  readonly formatOption: OptionFormatter;

  constructor(language: Language, formatFrontendOption: FrontendOptionFormatter = () => undefined) {
    super(language);
    this.formatFrontendOption = formatFrontendOption;
    this.formatOption = (option, value) => formatFrontendOption(option, value) ?? `${UNSUPPORTED_MARKER}\`${option}\``;
  }

  /** Removes the sentences that name an unsupported option. The first sentence states the cause, and always remains. */
  override postprocess(text: string): string {
    if (!text.includes(UNSUPPORTED_MARKER)) return text;
    return Array.from(new Intl.Segmenter(this.language, { granularity: 'sentence' }).segment(text))
      .filter(({ segment, index }) => index === 0 || !segment.includes(UNSUPPORTED_MARKER))
      .map(({ segment }) => segment.replaceAll(UNSUPPORTED_MARKER, ''))
      .join('')
      .trimEnd();
  }
}
