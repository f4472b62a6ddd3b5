/** Writes src/generated/: the compiled kernels and worker scripts that the source imports. */
import { mkdirSync } from 'node:fs';
import { generateKernels } from './kernels.ts';
import { generateWorkers } from './workers.ts';

const outputDirectory = 'src/generated';
mkdirSync(outputDirectory, { recursive: true });
await generateKernels(outputDirectory);
await generateWorkers(outputDirectory);
