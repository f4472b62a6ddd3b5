/** Native inputs bound to a setting by name. A control renders nothing if the `hide` attribute lists it. */

import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { ref } from 'lit/directives/ref.js';
import { formatSignificant } from '../../i18n/format.ts';
import type { ChoiceField, DiscreteSliderField, RangeField } from '../fields.ts';
import { fields, type SettingName, type Settings } from '../settings.ts';
import type { LabContext } from './context.ts';
import { getSettingDefinition, renderSettingLabel } from './definitions.ts';
import { getActivationLabels, getCommonTerms } from './terms.ts';

export type OptionalTemplate = TemplateResult | typeof nothing;

type SettingNameOfType<FieldType> = {
  [Name in SettingName]: (typeof fields)[Name] extends FieldType ? Name : never;
}[SettingName];
type ChoiceSettingName = SettingNameOfType<ChoiceField<string | number>>;

export const getTargetInput = (event: Event): HTMLInputElement => event.target as HTMLInputElement;

/** Uses 6 significant digits, so that host-supplied values are normally displayed in full. */
const formatSetting = (value: number): string => formatSignificant(value, 6);

export function renderSlider(
  { localizer, settings, hostSettings, isShown, updateSettings }: LabContext,
  name: SettingNameOfType<RangeField | DiscreteSliderField>,
  label: string,
  formatValue: (value: number) => string = formatSetting,
): OptionalTemplate {
  if (!isShown(name)) return nothing;
  const field = fields[name] as RangeField | DiscreteSliderField;
  const value = settings[name];
  const stops =
    'stops' in field ? [...new Set([...field.stops, hostSettings[name], value])].sort((a, b) => a - b) : undefined;
  const { min, max, step } = stops ? { min: 0, max: stops.length - 1, step: 1 } : (field as RangeField);
  const onInput = (event: Event): void => {
    const sliderValue = getTargetInput(event).valueAsNumber;
    updateSettings({ [name]: stops?.[sliderValue] ?? sliderValue });
  };
  return html`<label class="control">
    <span>${renderSettingLabel(localizer, name, label)} <b aria-hidden="true">${formatValue(value)}</b></span>
    <input type="range" name=${name} min=${min} max=${stops ? max : Math.max(max, hostSettings[name])} step=${step}
      .value=${live(String(stops?.indexOf(value) ?? value))} aria-valuetext=${formatValue(value)}
      aria-description=${getSettingDefinition(localizer, name)} @input=${onInput} />
  </label>`;
}

/** Renders a radio button in the group `name`. The shadow root isolates the group from other labs. */
export function renderRadio<Name extends SettingName>(
  { settings, updateSettings }: LabContext,
  name: Name,
  value: Settings[Name],
): TemplateResult {
  return html`<input type="radio" name=${name} value=${value} .checked=${live(settings[name] === value)}
    @change=${(): void => updateSettings({ [name]: value })} />`;
}

/** Renders a radio group. For a setting shown in two sections use `renderDropdown`: their radios would form one group. */
export function renderSegmentedControl<Name extends ChoiceSettingName>(
  context: LabContext,
  name: Name,
  label: string,
  labels: Record<Settings[Name], string>,
): OptionalTemplate {
  if (!context.isShown(name)) return nothing;
  const options = (fields[name].choices as readonly Settings[Name][]).map(
    (value) => html`<label>${renderRadio(context, name, value)}<span>${labels[value]}</span></label>`,
  );
  return html`<div class="segments ${name}" role="radiogroup" aria-label=${label}>${options}</div>`;
}

export type SelectOption = readonly [value: string, label: string];

/** Renders an unlabelled `<select>`. Wrap it in a label, or pass `ariaLabel`. */
export function renderSelect(
  name: string,
  options: readonly SelectOption[],
  selectedValue: string,
  onSelect: (value: string) => void,
  ariaLabel?: string,
  description: string | typeof nothing = nothing,
): TemplateResult {
  return html`<select name=${name} aria-label=${ariaLabel ?? nothing} aria-description=${description} @change=${(event: Event): void => onSelect(getTargetInput(event).value)}>
    ${options.map(([value, text]) => html`<option value=${value} .selected=${live(value === selectedValue)}>${text}</option>`)}
  </select>`;
}

export function renderLabelledInput(label: unknown, input: TemplateResult): TemplateResult {
  return html`<label class="control"><span>${label}</span>${input}</label>`;
}

/** Renders a labelled `<select>` of `options` for the setting `name`. */
export function renderSettingMenu(
  { localizer, settings, isShown, updateSettings }: LabContext,
  name: SettingName,
  label: string,
  options: readonly SelectOption[],
): OptionalTemplate {
  if (!isShown(name)) return nothing;
  const onSelect = (text: string): void => updateSettings({ [name]: fields[name].parse(text) });
  return renderLabelledInput(
    renderSettingLabel(localizer, name, label),
    renderSelect(name, options, String(settings[name]), onSelect, undefined, getSettingDefinition(localizer, name)),
  );
}

export function renderDropdown<Name extends ChoiceSettingName>(
  context: LabContext,
  name: Name,
  label: string,
  labels: Record<Settings[Name], string>,
): OptionalTemplate {
  const { choices } = fields[name] as ChoiceField<Settings[Name]>;
  return renderSettingMenu(
    context,
    name,
    label,
    choices.map((value) => [String(value), labels[value]]),
  );
}

/** Renders a text input. An invalid value remains editable, with `hint` displayed, until the setting changes. */
export function renderTextBox(
  { localizer, settings, isShown, updateSettings }: LabContext,
  name: SettingName,
  label: string,
  hint: string,
): OptionalTemplate {
  if (!isShown(name)) return nothing;
  const { parse, validator } = fields[name];
  const inputType = typeof settings[name] === 'number' ? 'number' : 'text';
  const onChange = (event: Event): void => {
    const input = getTargetInput(event);
    const value = parse(input.value);
    const isValid = validator.isValid(value);
    input.ariaInvalid = String(!isValid);
    (input.closest('.box')?.lastElementChild as Element).textContent = isValid ? '' : hint;
    if (isValid) updateSettings({ [name]: value });
  };
  const onRender = (input?: Element): void => {
    const text = [settings[name]].flat().join(', ');
    if (!(input instanceof HTMLInputElement) || input.dataset.shown === text + label) return;
    input.dataset.shown = text + label;
    input.value = text;
    input.ariaInvalid = null;
    input.closest('.box')?.lastElementChild?.replaceChildren();
  };
  return html`<div class="box ${name}-box">
    ${renderLabelledInput(
      renderSettingLabel(localizer, name, label),
      html`<input type=${inputType} name=${name}
      aria-description=${getSettingDefinition(localizer, name)} ${ref(onRender)} @change=${onChange} />`,
    )}
    <p class="hint" aria-live="assertive"></p>
  </div>`;
}

export function renderSkewSlider(context: LabContext, name: 'skew' | 'inputSkew' = 'skew'): OptionalTemplate {
  return renderSlider(
    context,
    name,
    context.localizer.translate('Feature scale', '特征尺度'),
    (factor) => `\u00d7${formatSetting(factor)}`,
  );
}

export function renderEpsilonSlider(context: LabContext): OptionalTemplate {
  return renderSlider(context, 'epsilon', context.localizer.translate('Epsilon, ε', '正则项 ε'));
}

export function renderComponentsSlider(context: LabContext): OptionalTemplate {
  return renderSlider(context, 'components', context.localizer.translate('Components, k', '主成分个数 k'));
}

export function renderLearningRateSlider(context: LabContext): OptionalTemplate {
  return renderSlider(context, 'rate', getCommonTerms(context.localizer).learningRate);
}

export function renderActivationMenu(context: LabContext): OptionalTemplate {
  return renderDropdown(
    context,
    'activation',
    getCommonTerms(context.localizer).activation,
    getActivationLabels(context.localizer),
  );
}

export function renderOptimizerMenu(context: LabContext): OptionalTemplate {
  const { translate } = context.localizer;
  const optimizerLabels = {
    sgd: translate('Gradient descent', '梯度下降'),
    momentum: translate('Momentum', '动量法'),
    rmsprop: 'RMSProp',
    adam: 'Adam',
  };
  return renderDropdown(context, 'optimizer', getCommonTerms(context.localizer).optimizer, optimizerLabels);
}
