import { escapeControlCharacters } from '../i18n/format.ts';

/** Receives the completed fraction, from 0 to 1. */
export type ProgressCallback = (fraction: number) => void;

/** Calls `runTask` with a progress bar on standard error, if that is a TTY, and clears the bar afterwards. */
export async function withProgress<Result>(
  title: string,
  runTask: (updateProgress: ProgressCallback) => Promise<Result> | Result,
): Promise<Result> {
  if (!process.stderr.isTTY) return runTask(() => {});
  const { SingleBar } = await import('cli-progress');
  // The cursor and line wrapping modes are not changed, so SIGINT leaves no terminal state to restore.
  const bar = new SingleBar({
    format: '{title} {bar} {percentage}%',
    barsize: 24,
    barCompleteChar: '█',
    barIncompleteChar: '░',
    clearOnComplete: true,
    linewrap: true,
  });
  bar.start(1, 0, { title: escapeControlCharacters(title) });
  try {
    return await runTask((fraction) => bar.update(fraction));
  } finally {
    bar.stop();
  }
}
