import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { pages, readmes, removeCodeBlocks } from './pages.ts';

const RELATIVE_LINK = /\]\(([\w./-]*)(?:#([^)]*))?\)/g;

const links = pages.flatMap(({ path, text }) =>
  Array.from(removeCodeBlocks(text).matchAll(RELATIVE_LINK), ([, target, anchor]) => ({
    sourcePath: path,
    targetPath: target ? join(dirname(path), target) : path,
    anchor,
  })),
);

/** Returns the anchors that GitHub generates for the headings of `markdown`. */
function getAnchors(markdown: string): string[] {
  return Array.from(removeCodeBlocks(markdown).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

test('the target of every relative link exists', () => {
  expect(links).not.toEqual([]);
  expect(links.filter(({ targetPath }) => !existsSync(targetPath))).toEqual([]);
});

test('every anchor matches a heading of its target page', () => {
  const anchorsByPath = new Map(pages.map(({ path, text }) => [path, getAnchors(text)]));
  const anchorLinks = links.filter(({ anchor }) => anchor);
  expect(anchorLinks).not.toEqual([]);
  expect(anchorLinks.filter(({ targetPath, anchor }) => !anchorsByPath.get(targetPath)?.includes(anchor))).toEqual([]);
});

test.each(readmes)('$path links to every other page', ({ path }) => {
  const linkedPaths = links.filter(({ sourcePath }) => sourcePath === path).map(({ targetPath }) => targetPath);
  const otherPaths = pages.map((page) => page.path).filter((pagePath) => pagePath !== path);
  expect(otherPaths.filter((pagePath) => !linkedPaths.includes(pagePath))).toEqual([]);
});
