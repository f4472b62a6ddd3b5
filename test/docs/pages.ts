import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const readmePaths = readdirSync('.').filter((name) => name.startsWith('README'));
const manualPaths = readdirSync('docs', { recursive: true, encoding: 'utf8' }).map((name) => join('docs', name));

/** The READMEs and every Markdown page under docs/. */
export const pages = [...readmePaths, ...manualPaths]
  .filter((path) => path.endsWith('.md'))
  .map((path) => ({ path, text: readFileSync(path, 'utf8') }));

export const readmes = pages.filter(({ path }) => readmePaths.includes(path));

export function removeCodeBlocks(markdown: string): string {
  return markdown.replace(/```[\s\S]*?```/g, '');
}
