export const styles: string = `
.controls.bottom { align-items: end; column-gap: 16px }
.controls.bottom .control { max-width: 220px }
.controls.bottom .note { padding-bottom: 7px }
.drop { position: relative; display: grid; justify-items: center; gap: 4px; padding: 44px 16px; border: 1.5px dashed var(--muted);
  border-radius: 10px; text-align: center; overflow-wrap: anywhere }
.drop b { font-size: 17px }
.drop:hover, .drop[data-over] { border-color: var(--accent); background: var(--surface) }
.drop.filled { padding-block: 12px }
.drop.filled b { font-size: 15px }
.data :is([name=compare], [name=download-preprocessor]).primary { border-color: var(--line); background: none; color: var(--accent) }
.controls.options { display: grid; grid-template-columns: repeat(auto-fill, minmax(max(135px, 20%), 1fr)); gap: 12px 16px; align-items: end }
.controls.options .box { max-width: none }
.controls.options .hint { right: auto; left: 0 }
.label-notice:not(:empty) { padding-left: 12px; border-left: 3px solid var(--accent); overflow-wrap: anywhere }
.label-notice:empty { position: absolute }
.fixes { display: flex; flex-wrap: wrap; gap: 8px; margin-top: 10px }
.fixes button { color: var(--accent); font-weight: 600 }
.pager { display: flex; justify-content: flex-end; align-items: center; gap: 8px; margin-top: 8px }
.scroller:has(> .preview) { border: 1px solid var(--line); border-radius: 8px }
.data .preview :is(th, td) { max-width: 170px; padding: 4px 8px; overflow: hidden; text-align: left; text-overflow: ellipsis; white-space: nowrap }
.preview th { width: 1%; color: var(--muted) }
.data .preview thead td { padding-block: 8px }
.preview thead b { display: block; max-width: 150px; margin-bottom: 4px; overflow: hidden; text-overflow: ellipsis }
.preview select { width: 100%; min-width: 104px; max-width: 150px; min-height: 30px; padding-inline: 4px; color: var(--text) }
.preview tbody tr:last-child > * { border-bottom: 0 }
.preview .label { background: color-mix(in srgb, var(--accent) 10%, transparent) }
.preview .unused { color: var(--muted) }
.preview :is(.skipped td, tbody .unused) { color: var(--muted); text-decoration: line-through }

.stack { display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; overflow-wrap: anywhere }
.stack > h3.stage + * { margin-top: 0 }
.stack ul { display: grid; gap: 4px; margin: 0; padding-left: 20px }
.stack :is(th, td) { padding-block: 6px; white-space: nowrap }
.stack .left { text-align: left }
.stack .right + .left { padding-left: 20px }
.scroller { overflow-x: auto }
.marked { font-weight: 600 }
.verdict { padding: 12px 16px; border-radius: 8px; background: var(--surface); font-size: 16px; font-weight: 600 }
.facts { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 4px 20px }
.facts > div { display: contents }
.facts dt { font-size: inherit }
summary { width: fit-content; color: var(--accent); cursor: pointer }
details[open] > summary { margin-bottom: 12px }
`;
