export const styles: string = `
.sweep sphering-lab-figure { min-height: 325px }
.sweep td { white-space: nowrap }
.sweep td:is(.higher, .lower) { font-weight: 700 }
`;
