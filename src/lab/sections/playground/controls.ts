import { html, nothing, type TemplateResult } from 'lit';
import { formatNumber } from '../../../i18n/format.ts';
import { renderSuggestions } from '../../components/buttons.ts';
import type { LabContext } from '../../components/context.ts';
import {
  type OptionalTemplate,
  renderActivationMenu,
  renderDropdown,
  renderSegmentedControl,
  renderSettingMenu,
  renderSlider,
  type SelectOption,
} from '../../components/controls.ts';
import { getInitLabel } from '../../components/terms.ts';
import { defaultSettings } from '../../settings.ts';
import { MAX_LAYER_COUNT, MAX_UNIT_COUNT, TRAINING_SETTING_NAMES } from './settings.ts';
import { getNormalizationLabels } from './text.ts';

const INIT_STD_CHOICES = [0, 0.01, 0.1, 1, 3];

export function renderInitMenu(context: LabContext): OptionalTemplate {
  const { localizer, settings, hostSettings } = context;
  const stdChoices = [...new Set([...INIT_STD_CHOICES, hostSettings.init, settings.init])].filter(
    (init) => typeof init === 'number',
  );
  const options = (['xavier', 'he', ...stdChoices.sort((a, b) => a - b)] as const).map(
    (init): SelectOption => [String(init), getInitLabel(init, localizer)],
  );
  return renderSettingMenu(context, 'init', localizer.translate('Weight initialization', '权重初始化'), options);
}

export function renderNormalizationMenu(context: LabContext): OptionalTemplate {
  return renderDropdown(
    context,
    'normalization',
    context.localizer.translate('Normalization', '归一化层'),
    getNormalizationLabels(context.localizer),
  );
}

export function renderShapeControl(context: LabContext): OptionalTemplate {
  const { translate } = context.localizer;
  const shapeLabels = {
    blobs: translate('Blobs', '团簇'),
    moons: translate('Moons', '月牙'),
    circles: translate('Circles', '圆环'),
    xor: translate('XOR', '异或'),
    spirals: translate('Spirals', '螺旋'),
    drawn: translate('Draw', '自己画'),
  };
  return renderSegmentedControl(context, 'shape', translate('Points', '数据'), shapeLabels);
}

export function renderDistortionControls(context: LabContext): TemplateResult {
  const { translate } = context.localizer;
  return html`<div class="controls">
      ${renderSlider(context, 'shift', translate('Shift', '平移'))}
      ${renderSlider(context, 'stretch', translate('Stretch', '拉伸'), (factor) => `×${formatNumber(factor)}`)}
      ${renderSlider(context, 'angle', translate('Tilt', '倾斜'), (degrees) => `${formatNumber(degrees)}°`)}
      ${context.settings.shape === 'drawn' ? nothing : renderSlider(context, 'noise', translate('Noise', '噪声'))}
    </div>`;
}

/** Renders `value` between − and + buttons. Uses `aria-disabled` at `min` and `max`, so the button retains focus. */
function renderStepper(
  label: string,
  [decrementLabel, incrementLabel]: string[],
  value: number,
  [min, max]: number[],
  setValue: (value: number) => void,
): TemplateResult {
  const renderButton = (sign: string, name: string, nextValue: number): TemplateResult => {
    const isInRange = nextValue >= min && nextValue <= max;
    return html`<button aria-label=${name} aria-disabled=${!isInRange} @click=${(): unknown => isInRange && setValue(nextValue)}>${sign}</button>`;
  };
  return html`<div class="stepper" role="group" aria-label=${label}>
    <span aria-hidden="true">${label}</span>
    <div>${renderButton('−', decrementLabel, value - 1)}<output>${value}</output>${renderButton('+', incrementLabel, value + 1)}</div>
  </div>`;
}

function renderLayerEditor({
  localizer: { translate },
  settings: { units },
  isShown,
  updateSettings,
}: LabContext): OptionalTemplate {
  if (!isShown('units')) return nothing;
  const layerCountStepper = renderStepper(
    translate('Hidden layers', '隐藏层数'),
    [translate('Remove a layer', '减少一层'), translate('Add a layer', '增加一层')],
    units.length,
    [0, MAX_LAYER_COUNT],
    (count) => updateSettings({ units: [...units, units.at(-1) ?? 4].slice(0, count) }),
  );
  const widthSteppers = units.map((width, index) => {
    const n = index + 1;
    const buttonLabels = [
      translate(`Remove a unit from layer ${n}`, `第${n}层减少一个单元`),
      translate(`Add a unit to layer ${n}`, `第${n}层增加一个单元`),
    ];
    return renderStepper(
      translate(`Layer ${n} units`, `第${n}层单元数`),
      buttonLabels,
      width,
      [1, MAX_UNIT_COUNT],
      (nextValue) => updateSettings({ units: units.with(index, nextValue) }),
    );
  });
  return html`<div class="steppers">${layerCountStepper}${widthSteppers}</div>`;
}

export function renderNetworkControls(context: LabContext): TemplateResult {
  const { translate } = context.localizer;
  return html`${renderLayerEditor(context)}
    <div class="controls">
      ${renderDropdown(context, 'features', translate('Input features', '输入特征'), { plain: 'x, y', squares: 'x, y, x², y², xy' })}
      ${renderActivationMenu(context)} ${renderInitMenu(context)} ${renderNormalizationMenu(context)}
      ${renderSlider(context, 'dropout', 'Dropout')} ${renderSlider(context, 'decay', translate('Weight decay', '权重衰减'))}
    </div>`;
}

/** Each suggestion resets the other training settings to their defaults, except hidden ones. */
export function renderPlaygroundSuggestions(context: LabContext, epoch: number): OptionalTemplate {
  const { translate } = context.localizer;
  const resettableNames = TRAINING_SETTING_NAMES.filter(
    (name) => context.isShown(name) && name !== 'seed' && name !== 'drawn',
  );
  const baseSettings = { ...Object.fromEntries(resettableNames.map((name) => [name, defaultSettings[name]])), epoch };
  return renderSuggestions(context, [
    [translate('No distortion', '不做变形'), { ...baseSettings, shift: 0, stretch: 1, angle: 0 }],
    [
      translate('Is standardizing enough?', '只做标准化够吗？'),
      { ...baseSettings, stretch: 25, angle: 45, inputA: 'standardize' },
    ],
    [
      translate('Can Adam rescue it?', 'Adam能救回来吗？'),
      { ...baseSettings, shift: 10, optimizer: 'adam', rate: 0.005 },
    ],
    [translate('Can batch normalization?', '批归一化呢？'), { ...baseSettings, shift: 10, normalization: 'batch' }],
    [
      translate('Separate the spirals', '解开螺旋'),
      {
        ...baseSettings,
        shape: 'spirals',
        noise: 0.02,
        shift: 5,
        stretch: 10,
        units: [12, 12, 8],
        optimizer: 'adam',
        rate: 0.005,
      },
    ],
  ]);
}
