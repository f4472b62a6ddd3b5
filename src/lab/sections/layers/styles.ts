export const styles: string = `
.subsection { display: grid; grid-template-columns: minmax(0, 1fr); gap: inherit }
.signals { table-layout: fixed }
.signals :is(th, td) { height: 44px; padding: 4px 0 4px 24px; text-align: left; white-space: nowrap }
.signals thead th { height: auto; vertical-align: bottom; white-space: normal }
.signals th:first-child { width: 36px; padding-left: 0 }
.signals th:nth-child(2) { width: 30% }
.signals th > span { display: flex; justify-content: space-between }
.signals dfn { overflow-wrap: anywhere }
.signals i { font-style: normal }
.signals .meter { height: 4px; margin-top: 2px }
.signals .meter span { transition: width 0.3s }
.histogram { display: block; width: 100%; height: 32px; fill: var(--accent) }
.layers h3.stage + .note { font-size: 14px }
.pairings { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 260px), 1fr)); gap: 20px 32px }
.strips { display: grid; gap: 14px; align-content: start }
.strips figure > h3 { margin-bottom: 6px }
.strip { max-width: calc(var(--count) * 96px); min-height: 48px }
.angle-plot { display: block; width: 100%; max-height: 290px; fill: none; stroke-linecap: round }
.angle-plot g { stroke: var(--accent); fill: var(--accent); transition: rotate 70ms linear }
.angle-plot .dial { stroke: var(--line); stroke-width: 0.6; fill: var(--surface) }
.angle-plot .floor { stroke: var(--text); stroke-width: 1.6 }
.angle-plot text { fill: var(--muted); font-size: 5.4px; text-anchor: middle }
@container (width < 640px) {
  .signals { font-size: 11px; letter-spacing: -0.03em }
  .signals :is(th, td) { padding-left: 6px }
  .signals thead th { font-size: 10px }
  .signals th:first-child { width: 28px }
  .signals th:nth-child(2) { width: 18% }
  .signals .inactive { width: 16% }
  .layers .controls { column-gap: 16px }
}
@media (prefers-reduced-motion) { .layers * { transition: none } }
`;
