import { colors } from '../../charts/index.ts';

/** Height of the sticky toolbar that is displayed when all sections are shown. */
export const TOOLBAR_HEIGHT_PX = 56;

/** Container, typography and layout styles. Sizes are in px, because the host page may redefine rem. */
export const baseStyles: string = `
:host { display: block }
:host([hidden]) { display: none }
:host([theme=light]) { color-scheme: light }
:host([theme=dark]) { color-scheme: dark }
:host([theme=auto]) { color-scheme: light dark }

/* A query container has no intrinsic width. This grid gives the lab a preferred width of 1072px and a minimum of 0. */
.frame { display: grid; grid-template-columns: minmax(0, 1fr) }
.lab {
  all: initial; display: flow-root; container-type: inline-size; contain-intrinsic-inline-size: 1072px; color-scheme: inherit; visibility: inherit;
  position: relative; direction: ltr;
  --background: ${colors.background}; --surface: ${colors.surface}; --text: ${colors.text};
  --muted: ${colors.muted}; --line: ${colors.line}; --accent: ${colors.accent}; --warning: ${colors.negative};
  background: var(--background); color: var(--text); accent-color: var(--accent);
  font: 14px/1.5 var(--sphering-font, system-ui, 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif);
}
/* Lists CJK fonts first, because Latin fonts render Chinese quotation marks at half width. */
.lab:lang(zh) { font-family: var(--sphering-font, 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', system-ui, sans-serif) }
.lab > :first-child { counter-reset: section }
.lab * { box-sizing: border-box }
.lab > *, sphering-lab-figure { display: block }
h1, h2, h3, p, figure, dl, dd, ol { margin: 0 }
b { font-weight: 600 }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px }
h2:focus-visible { outline: none }

.lab > .toolbar { display: flex; flex-wrap: wrap; justify-content: flex-end; align-items: center; gap: 8px 16px;
  padding: 10px max(16px, 50% - 520px) }
.all-sections > .toolbar { border-bottom: 1px solid var(--line) }
.contents { display: flex; flex-wrap: wrap; margin: 0 auto 0 -8px; padding: 0; list-style: none }
.contents button { border-color: transparent; background: none; color: var(--muted); padding: 0 8px; outline-offset: -2px }
.contents button:hover { color: var(--text); background: var(--surface) }

.prose { max-width: 712px; margin-inline: auto; padding-inline: 16px; font-size: 17px; line-height: 1.7 }
.prose:lang(zh) { line-height: 1.9 }
.prose p, .findings p { text-wrap: pretty }
.prose p + p { margin-top: 1em }
.title { padding-top: 44px }
h1 { font-size: clamp(30px, 5.4cqw, 44px); line-height: 1.15; letter-spacing: -0.02em; text-wrap: balance }
h1:lang(zh) { line-height: 1.3; letter-spacing: 0 }
.title p { margin-top: 12px; font-size: 19px; line-height: 1.55; color: var(--muted) }
section { display: grid; grid-template-columns: minmax(0, 1fr); gap: 24px; padding-block: 8px 24px; }
.part { counter-increment: section }
section > * { width: 100% }
.all-sections section { padding-block: 40px 24px }
h2.prose, h2.prose:lang(zh) { margin-bottom: -10px; font-size: 28px; line-height: 1.3; letter-spacing: -0.01em; text-wrap: balance }
h2.prose:has(+ .board) { width: min(1072px, 100%); max-width: none }
.figure, .board :is(button, input, select, summary) { scroll-margin-block: 12px }
.all-sections h2::before { content: counter(section); margin-right: 14px; color: var(--accent) }
h3 { font-size: 14px; font-weight: 600 }

.board { position: relative; container-type: inline-size; display: grid; grid-template-columns: minmax(0, 1fr); gap: 22px;
  width: min(1040px, 100% - 32px); margin-inline: auto; padding: 22px 24px 24px;
  border: 1px solid var(--line); border-radius: 12px; font-variant-numeric: tabular-nums }
.columns { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 24px 32px }
.columns.asymmetric { grid-template-columns: minmax(0, 8fr) minmax(0, 5fr) }
.columns.three { grid-template-columns: repeat(3, minmax(0, 1fr)) }
h3.stage { padding-top: 20px; border-top: 1px solid var(--line); font-size: 18px }
h3.stage + * { margin-top: -14px }
figure > h3 { margin-bottom: 10px }
figcaption, .note { font-size: 13px; color: var(--muted) }
figcaption { margin-top: 10px }
.placeholder { height: 900px }

dfn { font-style: inherit; text-decoration: underline dotted var(--muted); text-decoration-thickness: 1px; text-underline-offset: 3px; cursor: help }
.tooltip { position: absolute; z-index: 3; width: max-content; max-width: min(320px, 100% - 16px); padding: 8px 12px; border-radius: 8px;
  background: var(--text); color: var(--background); font-size: 13px; pointer-events: none }
.tooltip[hidden] { display: none }
.axis-label { position: absolute; font-size: 12px; line-height: 1; color: var(--muted); pointer-events: none }
.axis-label.x { right: 6px; bottom: 6px }
.axis-label.y { top: 6px; left: 6px }

.findings { padding: 12px 16px; border-radius: 8px; background: var(--surface); font-size: 15px; line-height: 1.6; overflow-wrap: anywhere }
.findings:not(:has(p)) { position: absolute; padding: 0 }
.findings p + p { margin-top: 4px }
.failure { padding: 10px 14px; border: 1px solid var(--warning); border-radius: 8px; overflow-wrap: anywhere }
.lab > .banner { display: flex; justify-content: space-between; align-items: center; gap: 16px;
  width: min(1040px, 100% - 32px); margin: 12px auto }
.banner button { flex: none }
.readouts { display: flex; flex-wrap: wrap; gap: 8px 24px }
dt { font-size: 12px; color: var(--muted) }
.readouts dd { font-size: 19px; font-weight: 600 }
figure .readouts { display: grid; gap: 0; margin-top: 8px }
figure .readouts > div { display: flex; flex-wrap: wrap; justify-content: space-between; align-items: baseline; column-gap: 8px }
figure .readouts dd { font-size: 14px }
.meter { height: 6px; border-radius: 3px; background: var(--surface); overflow: hidden }
.meter span { display: block; height: 100%; border-radius: inherit; background: var(--series-color, var(--accent)) }

table { width: 100%; border-collapse: collapse; font-size: 13px }
th, td { padding: 11px 0 11px 8px; border-bottom: 1px solid var(--line); text-align: right }
th { font-weight: 400 }
thead th { color: var(--muted); font-size: 12px }
tr > :first-child { padding-left: 0; text-align: left }

/* The toolbar is sticky only at widths where it fits on one line. */
@container (width >= 1000px) {
  .all-sections > .toolbar { position: sticky; top: 0; z-index: 2; flex-wrap: nowrap; height: ${TOOLBAR_HEIGHT_PX}px;
    background: var(--background); white-space: nowrap }
  .all-sections .contents { flex-wrap: nowrap; overflow-x: auto; padding-block: 4px }
  .all-sections section { scroll-margin-top: ${TOOLBAR_HEIGHT_PX - 24}px }
  .all-sections :is(.figure, .board :is(button, input, select, summary)) { scroll-margin-top: ${TOOLBAR_HEIGHT_PX + 24}px }
}
@container (width < 800px) {
  .columns.asymmetric { grid-template-columns: minmax(0, 1fr) }
  .columns.three { grid-template-columns: repeat(2, minmax(0, 1fr)); column-gap: 16px }
  .columns.three > :last-child { grid-column: 1 / -1 }
}
@container (width < 560px) {
  .columns { grid-template-columns: minmax(0, 1fr) }
  figure .readouts > div { display: block; margin-bottom: 4px }
}
@container (width < 640px) {
  .board { width: 100%; padding: 18px 16px; border-inline: 0; border-radius: 0 }
  .prose { font-size: 16px }
  h2.prose, h2.prose:lang(zh) { font-size: 22px }
  .title { padding-top: 36px }
  .title p { font-size: 17px }
  .contents { order: 1; width: calc(100% + 12px); margin-inline: -6px }
  .contents button { padding-inline: 6px }
  .all-sections section { padding-top: 32px }
}
/* Figures would overlap in less than 300px, so each section scrolls horizontally instead. */
@container (width < 300px) {
  .part { overflow-x: auto }
  section { width: 300px }
  .seed-box, .seed-box .control, .lab > .banner { flex-wrap: wrap; max-width: 100% }
  .title { overflow-wrap: anywhere }
}
`;
