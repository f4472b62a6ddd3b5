/** The standalone page: one lab whose state is stored in the URL. The element validates all values. */
import { colors } from '../../charts/theme.ts';
import type { ChangeDetail } from '../events.ts';
import type {} from '../index.ts';
import { getScrollPosition, restoreScrollPosition } from './scroll-position.ts';

/** Browsers rate-limit `history.replaceState`, and dragging a slider would exceed the limit. */
const URL_DEBOUNCE_MS = 150;

const url = new URL(location.href);
const query = url.searchParams;
const lab = document.createElement('sphering-lab');
const defaultSettings: Record<string, unknown> = { ...lab.settings };

function setDocumentLanguage(lang: string): void {
  const isChinese = /^zh\b/i.test(lang);
  document.documentElement.lang = isChinese ? 'zh-Hans' : 'en';
  document.title = isChinese ? '数据要不要白化？ · sphering' : 'Should you whiten your data? · sphering';
}

let urlUpdateTimer: ReturnType<typeof setTimeout> | undefined;

/** Writes the settings and the scroll position to the current history entry. */
function updateUrl(): void {
  clearTimeout(urlUpdateTimer);
  const { section, offset } = getScrollPosition(lab);
  url.hash = section;
  history.replaceState({ offset }, '', url);
}

function scheduleUrlUpdate(): void {
  clearTimeout(urlUpdateTimer);
  urlUpdateTimer = setTimeout(updateUrl, URL_DEBOUNCE_MS);
}

/** Adds a history entry before the contents scroll to a section, so that Back returns to the current position. */
function pushEntryForContents(event: Event): void {
  if (!(event.composedPath()[0] as Element).matches('.contents button')) return;
  updateUrl();
  history.pushState(history.state, '', url);
}

function restorePositionFromUrl(): void {
  restoreScrollPosition(lab, { section: location.hash.slice(1), offset: history.state?.offset });
}

/** Returns whether `key` is a setting's name, which a section's name and a dot may precede. */
const isSettingKey = (key: string): boolean => Object.hasOwn(defaultSettings, key.replace(/^\w+\./, ''));

function saveStateToUrl({ settings, lang }: ChangeDetail): void {
  for (const key of [...query.keys()].filter(isSettingKey)) query.delete(key);
  for (const [name, value] of Object.entries(settings)) {
    if (String(value) !== String(defaultSettings[name])) query.set(name, String(value));
  }
  query.set('lang', lang);
  setDocumentLanguage(lang);
  scheduleUrlUpdate();
}

// Set through the CSSOM because a strict Content-Security-Policy blocks style elements.
document.body.style.cssText = `margin: 0 0 64px; background: ${colors.background}`;
lab.lang = query.get('lang') ?? navigator.language;
lab.section = query.get('section');
lab.hide = query.get('hide');
// Ignores unknown query parameters, such as tracking parameters added by mail clients.
lab.settings = Object.fromEntries([...query].filter(([name]) => isSettingKey(name)));
lab.addEventListener('sphering-change', ({ detail }) => saveStateToUrl(detail));
setDocumentLanguage(lab.lang);
document.querySelector('main')?.append(lab);

// Automatic restoration applies an absolute offset before the charts above it have their final height.
history.scrollRestoration = 'manual';
restorePositionFromUrl();
lab.addEventListener('click', pushEntryForContents, { capture: true });
addEventListener('popstate', () => {
  if (!location.hash) scrollTo(0, 0);
  restorePositionFromUrl();
  scheduleUrlUpdate();
});
addEventListener('scroll', scheduleUrlUpdate);
