import manifest from '../package.json' with { type: 'json' };

/** The package's entries, from its `exports`: the name that users import, its source, and its file in dist/. */
export const entries: { name: string; in: string; out: string }[] = Object.keys(manifest.exports)
  .filter((path) => !path.endsWith('.json'))
  .map((path) => ({
    name: path.replace('.', manifest.name),
    in: `${path.replace('.', 'src')}/index.ts`,
    out: path.slice('./'.length) || 'index',
  }));
