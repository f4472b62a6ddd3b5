import { chartStyles, colors } from '../../charts/index.ts';

export const pageStyles: string = `${chartStyles}
:root { color-scheme: light dark }
* { box-sizing: border-box }
body {
  margin: 0; background: ${colors.background}; color: ${colors.text}; overflow-wrap: anywhere;
  font: 16px/1.6 system-ui, -apple-system, "Segoe UI", "PingFang SC", "Noto Sans CJK SC", sans-serif;
}
main { max-width: 928px; margin: 0 auto; padding: 56px 24px 72px }
h1 { margin: 0; font-size: 32px; line-height: 1.2; letter-spacing: -0.015em; text-wrap: balance }
header p { margin: 6px 0 0; color: ${colors.muted}; font-size: 18px }
section { margin-top: 32px }
h2 { margin: 48px 0 16px; padding-top: 16px; border-top: 1px solid ${colors.line}; font-size: 20px; line-height: 1.3 }
p, ul { margin: 14px 0 }
ul { padding-left: 20px }
li + li { margin-top: 8px }
li::marker { color: ${colors.muted} }
.conclusion {
  padding: 16px 20px; border-left: 4px solid ${colors.accent}; background: ${colors.surface};
  font-size: 20px; font-weight: 600; line-height: 1.4;
}
pre { padding: 12px 16px; background: ${colors.surface}; font-size: 14px; white-space: pre-wrap; user-select: all }
pre, code { font-family: ui-monospace, Menlo, Consolas, monospace }
code { font-size: 0.9em }
p code, li code, dd code { white-space: nowrap }
pre code { font-size: inherit }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 6px 28px; margin: 16px 0 }
dt { color: ${colors.muted} }
dd { margin: 0 }
.scroll {
  margin: 20px 0; overflow-x: auto;
  /* Scroll shadow at the right edge. The first layer covers it at the end of the scroll range. */
  background: linear-gradient(to left, ${colors.background} 16px, transparent) right / 32px 100% no-repeat local,
    linear-gradient(to left, ${colors.line}, transparent) right / 14px 100% no-repeat;
}
table { width: 100%; border-collapse: collapse; font-size: 15px; font-variant-numeric: tabular-nums }
th, td { padding: 7px 14px; border-bottom: 1px solid ${colors.line}; text-align: right; white-space: nowrap }
th { color: ${colors.muted}; font-size: 13px; font-weight: 500; vertical-align: bottom }
.left { text-align: left }
.interval { color: ${colors.muted}; font-weight: 400 }
.highlighted td { background: ${colors.surface}; font-weight: 600 }
.figures { display: flex; flex-wrap: wrap; gap: 28px 40px; margin: 24px 0 }
figure { flex: 1 1 340px; min-width: 0; margin: 0 }
figure .title { margin: 0 0 10px; font-size: 15px; font-weight: 600 }
figcaption { margin-top: 10px; color: ${colors.muted}; font-size: 14px; line-height: 1.5 }
.chart-legend { column-gap: 10px }
details + details { margin-top: 8px }
summary { color: ${colors.accent}; cursor: pointer }
.narrow { display: none }
@media (max-width: 600px) {
  main { padding: 32px 16px 48px }
  h1 { font-size: 26px }
  h1:lang(zh) { font-size: 22px }
  .interval { display: block; font-size: 12px }
  dl { grid-template-columns: minmax(0, 1fr); gap: 0 }
  dd { margin-bottom: 8px }
  table { font-size: 13px }
  th, td { padding: 6px 5px }
  th, td:first-child { white-space: normal; overflow-wrap: normal }
  th { font-size: 12px }
  td:first-child { word-break: keep-all }
  .conclusion { padding: 12px 14px; font-size: 18px }
  .wide { display: none }
  .narrow { display: block }
}
@media print { figure, table { break-inside: avoid } h2 { break-after: avoid } }
`;
