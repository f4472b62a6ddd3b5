/** Packs the checkout once, and installs the tarball in a project outside it. */
import { mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { installPackage, runCommand } from './install.ts';

declare module 'vitest' {
  interface ProvidedContext {
    packed: { scratch: string; tarball: string; project: string };
  }
}

export default function installTarball({ provide }: TestProject): () => void {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'sphering-package-')));
  runCommand('.', 'npm', 'pack', '--pack-destination', scratch);
  const tarball = join(scratch, readdirSync(scratch)[0]);
  provide('packed', { scratch, tarball, project: installPackage(join(scratch, 'from-tarball'), 12, tarball) });
  return () => rmSync(scratch, { recursive: true });
}
