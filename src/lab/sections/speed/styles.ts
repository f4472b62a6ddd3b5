export const styles: string = `
.benchmark { display: grid; grid-template-columns: 230px minmax(0, 1fr) 72px; align-items: center; gap: 8px 24px;
  padding-block: 14px; border-top: 1px solid var(--line) }
.benchmark:last-child { padding-bottom: 0 }
.benchmark > b { font-size: 24px; text-align: right }
.bars { display: grid; grid-template-columns: auto minmax(0, 1fr) 62px; align-items: center; gap: 2px 12px; font-size: 13px; color: var(--muted) }
.bars .meter { height: 12px }
.bars .meter span { transition: width 0.4s }
.bars .baseline { --series-color: var(--muted) }
@container (width < 640px) {
  .benchmark { grid-template-columns: minmax(0, 1fr) auto }
  .bars { grid-area: 2 / 1 / auto / -1 }
}
`;
