export const controlStyles: string = `
button, input, select { font: inherit; color: inherit }
button, select, input:is([type=number], [type=text]) { min-height: 34px; padding: 0 14px; border: 1px solid var(--line);
  border-radius: 8px; background: var(--background) }
button, .segments label, input[type=range] { cursor: pointer }
button:hover { border-color: var(--muted) }
.primary, .primary:hover { border-color: transparent; background: var(--accent); color: var(--background); font-weight: 600 }
.primary:hover { filter: brightness(1.1) }

.controls { display: flex; flex-wrap: wrap; align-items: center; gap: 14px 28px }
.controls:not(:has(*)) { display: none }
.control { flex: 1 1 120px; display: grid; gap: 2px; max-width: 320px; font-size: 13px; color: var(--muted) }
.control > span { display: flex; justify-content: space-between; gap: 8px; white-space: nowrap }
.control b { color: var(--text) }
.control input { width: 100%; min-width: 0; height: 24px; margin: 0 }
.control :is(select, input:is([type=number], [type=text])) { width: 100%; min-width: 0; padding-inline: 8px; font-size: 14px; color: var(--text) }
.box { position: relative; flex: 1 1 120px; max-width: 320px }
.box [aria-invalid=true] { border-color: var(--warning) }
.hint:not(:empty) { position: absolute; right: 0; z-index: 1; width: max-content; max-width: max(100%, 160px); margin-top: 4px; padding: 6px 10px;
  border: 1px solid var(--warning); border-radius: 8px; background: var(--background); font-size: 13px; white-space: normal }
.seed-box { flex: none }
.seed-box .control { display: flex; align-items: center; gap: 8px; font-size: 14px }
.seed-box .control input[type=number] { width: calc(6ch + 42px) }

.segments { display: flex; flex-wrap: wrap; gap: 2px; padding: 3px; border-radius: 10px; background: var(--surface) }
.segments label { position: relative; flex: 1 1 auto; padding: 6px 12px; border-radius: 7px; text-align: center; color: var(--muted) }
.segments label:hover { color: var(--text) }
.segments label:has(:checked) { background: var(--accent); color: var(--background) }
/* A transparent native input overlays its label, which preserves keyboard and screen reader behavior. */
input[type=radio], input[type=file] { position: absolute; inset: 0; width: 100%; height: 100%; margin: 0; opacity: 0; cursor: pointer }
label:has(> :is([type=radio], [type=file]):focus-visible) { outline: 2px solid var(--accent); outline-offset: 2px }
@container (width < 560px) {
  .segments.stage { display: grid; grid-template-columns: repeat(4, auto) }
  .segments:is(.stage, .trap) label { padding-inline: 4px; align-content: center }
  .segments.trap { display: grid; grid-template-columns: repeat(3, 1fr); font-size: 13px }
  .control { max-width: none }
}
@media (forced-colors: active) { label:has(> :checked) { border: 2px solid } }

.suggestions { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; font-size: 13px; color: var(--muted) }
.suggestions span { margin-right: 4px }
.suggestions button { min-height: 30px; padding-inline: 12px; border-radius: 15px; color: var(--accent) }

.restore { position: absolute; top: -13px; right: 24px; display: flex; align-items: center; gap: 4px; min-height: 26px; padding: 0 10px 0 7px;
  border-radius: 13px; font-size: 12px; color: var(--accent) }
.restore svg { width: 14px; fill: currentColor }

.run { display: flex; align-items: center; gap: 14px }
.run button { min-width: 96px }
progress { width: 140px }
.playback { display: flex; align-items: center; gap: 6px }
.round { width: 36px; height: 36px; padding: 6px; border-radius: 50% }
.round.primary { width: 52px; height: 52px; padding: 10px }
.round svg { display: block; fill: currentColor }
.playback p { min-width: 56px; margin-left: 10px; font-size: 12px; line-height: 1.3; color: var(--muted) }
.playback b { display: block; font-size: 19px; color: var(--text) }
`;
