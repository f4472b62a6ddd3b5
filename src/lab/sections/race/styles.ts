export const styles: string = `
.race .controls + .controls { margin-top: -10px }
.race .controls + .controls > * { max-width: 200px }
.lanes { display: grid; grid-template-columns: repeat(auto-fit, minmax(130px, 1fr)); gap: 20px 28px }
.lane { padding-top: 8px; border-top: 3px solid var(--series-color) }
.lane small { margin-left: 4px; font-size: 12px; font-weight: 400; color: var(--muted); white-space: nowrap }
/* Reserves the height of the image strip while the runs restart. */
.lane h3 + div { position: relative; max-width: 280px; min-height: 22px; margin-block: 6px; aspect-ratio: 44 / 8 }
.lane dl > div { display: flex; justify-content: space-between; align-items: baseline; gap: 4px; font-size: 13px }
.lane .headline dd { font-size: 24px; font-weight: 600 }
.lane .meter { margin-top: 4px }
.failed .tiles { opacity: 0.25 }
.flag { position: absolute; top: 50%; left: 50%; translate: -50% -50%; padding: 1px 10px; border: 1.5px solid var(--warning);
  border-radius: 12px; background: var(--background); font-size: 13px; font-weight: 600; white-space: nowrap }
.race sphering-lab-figure { min-height: 285px }
@container (width < 800px) {
  .lanes { column-gap: 16px }
  .lane .headline dd { font-size: 19px }
  .race .controls { column-gap: 16px }
  .race .controls > :is(.control, .box) { flex-basis: 120px }
}
@container (width < 600px) {
  .lanes { grid-template-columns: repeat(2, minmax(0, 1fr)) }
}
`;
