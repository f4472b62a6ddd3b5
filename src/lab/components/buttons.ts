/** Buttons that start, stop and configure background tasks. */
import { html, nothing, type TemplateResult } from 'lit';
import type { Localizer } from '../../i18n/localizer.ts';
import type { Settings } from '../settings.ts';
import type { BackgroundTask } from './background-task.ts';
import type { LabContext } from './context.ts';
import type { OptionalTemplate } from './controls.ts';
import { scrollFigureIntoView } from './scroll.ts';
import { getCommonTerms } from './terms.ts';

/** Wraps `action` for a toggle button, where the second click of a double click would undo the first. */
function ignoreDoubleClick(action: () => void): (event: MouseEvent) => void {
  return ({ detail }) => {
    if (detail < 2) action();
  };
}

export function renderProgressBar(
  { translate }: Localizer,
  { isRunning, progress }: Pick<BackgroundTask<unknown>, 'isRunning' | 'progress'>,
): OptionalTemplate {
  return isRunning
    ? html`<progress value=${progress} aria-label=${translate('Progress', '进度')}></progress>`
    : nothing;
}

/** Renders a start button, which becomes a stop button with a progress bar while `task` runs. */
export function renderRunButton<Result>(
  localizer: Localizer,
  task: BackgroundTask<Result>,
  label: string,
  onStart: () => void,
  name = 'run',
): TemplateResult {
  const { isRunning } = task;
  const onClick = ignoreDoubleClick(isRunning ? (): void => task.stop() : onStart);
  return html`<div class="run">
    <button name=${name} class=${isRunning ? '' : 'primary'} @click=${onClick}>${isRunning ? localizer.translate('Stop', '停止') : label}</button>
    ${renderProgressBar(localizer, task)}
  </div>`;
}

export interface Playback {
  isPlaying: boolean;
  /** The displayed step. */
  step: number;
  /** Label of the counter. Defaults to "Step". */
  stepLabel?: string;
  play(): void;
  pause(): void;
  /** Advances 10 steps, or the amount that `stepForwardLabel` states. */
  stepForward(): void;
  stepForwardLabel?: string;
  reset(): void;
}

const ICON_PATHS = {
  play: 'M8 5v14l11-7z',
  pause: 'M6 5h4v14H6zM14 5h4v14h-4z',
  stepForward: 'M6 6v12l9-6zM16 6h2v12h-2z',
  reset: 'M12 5V2L7 6l5 4V7a6 6 0 1 1-6 6H4a8 8 0 1 0 8-8z',
};

/** Renders the reset, play/pause and step buttons, and the step counter. */
export function renderPlaybackControls({ localizer }: LabContext, playback: Playback): TemplateResult {
  const { translate } = localizer;
  const labels = {
    play: translate('Play', '开始'),
    pause: translate('Pause', '暂停'),
    stepForward: playback.stepForwardLabel ?? translate('Take ten steps', '前进十步'),
    reset: translate('Reset', '重置'),
  };
  const renderButton = (action: keyof typeof ICON_PATHS, isToggle = false): TemplateResult => {
    const runAction = (): void => playback[action]();
    return html`<button class="round ${isToggle ? 'primary' : ''}" title=${labels[action]} aria-label=${labels[action]}
      @click=${isToggle ? ignoreDoubleClick(runAction) : runAction}>
      <svg viewBox="0 0 24 24" aria-hidden="true"><path d=${ICON_PATHS[action]} /></svg>
    </button>`;
  };
  return html`<div class="playback">
    ${renderButton('reset')} ${renderButton(playback.isPlaying ? 'pause' : 'play', true)} ${renderButton('stepForward')}
    <p>${playback.stepLabel ?? getCommonTerms(localizer).step} <b>${playback.step.toLocaleString('en')}</b></p>
  </div>`;
}

export type Suggestion = readonly [label: string, settings: Partial<Settings>];

/** Renders a button per suggestion, omitting those that would change a setting whose control is hidden. */
export function renderSuggestions(
  { localizer, isShown, updateSettings }: LabContext,
  candidates: readonly Suggestion[],
): OptionalTemplate {
  const allowedSuggestions = candidates.filter(([, settings]) => Object.keys(settings).every(isShown));
  if (allowedSuggestions.length === 0 || !isShown('suggestions')) return nothing;
  const heading = localizer.translate('Try', '试一试');
  const renderButton = ([label, settings]: Suggestion): TemplateResult => {
    const onClick = ({ target }: Event): void => {
      updateSettings(settings);
      scrollFigureIntoView(target as Element);
    };
    return html`<button @click=${onClick}>${label}</button>`;
  };
  return html`<div class="suggestions" role="group" aria-label=${heading}>
    <span aria-hidden="true">${heading}</span> ${allowedSuggestions.map(renderButton)}
  </div>`;
}

/** Renders a button that restores the section's defaults, if any of its controls differs from them. */
export function renderRestoreButton({
  localizer,
  restoringChanges,
  isShown,
  updateSettings,
}: LabContext): OptionalTemplate {
  if (Object.keys(restoringChanges).length === 0 || !isShown('defaults')) return nothing;
  const restoreDefaults = ({ target }: Event): void => {
    // The button disappears, so the focus moves to the next control.
    (target as Element).parentElement
      ?.querySelector<HTMLElement>(':is(button, input, select):not(.restore)')
      ?.focus({ preventScroll: true });
    updateSettings(restoringChanges);
  };
  return html`<button class="restore" @click=${restoreDefaults}>
    <svg viewBox="0 0 24 24" aria-hidden="true"><path d=${ICON_PATHS.reset} /></svg>${localizer.translate('Restore defaults', '恢复默认设置')}
  </button>`;
}
