/** A worker thread, in Node or a browser. */
import { isAddressSpaceLimited } from './address-space.ts';
import { getNodeModule } from './node.ts';

export interface Thread {
  postMessage(message: unknown, transfer: ArrayBuffer[]): void;
  postMessage(message: unknown): void;
  terminate(): void;
  /** Node only: makes the thread keep the process alive. Threads start unreferenced. */
  ref?(): void;
  unref?(): void;
}

/** Runs the bundled script `source` in a new worker. If workers are unavailable, throws or calls `onExit`. */
export function startThread<Message>(
  source: string,
  onMessage: (message: Message) => void = () => {},
  onExit: (cause: unknown) => void = () => {},
): Thread {
  if (isAddressSpaceLimited()) throw new Error('the ulimit -v address space limit is too low to start a worker');
  const workerThreads = getNodeModule('node:worker_threads');
  if (workerThreads) {
    // Inherited flags, such as `--input-type` or a preloaded loader, would change how `source` is parsed.
    const worker = new workerThreads.Worker(source, { eval: true, execArgv: [] });
    worker.on('message', onMessage).on('error', onExit).on('exit', onExit).unref();
    return worker;
  }

  // Unlike a file URL, a Blob URL works with every bundler and from a CDN.
  const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  try {
    const worker = new Worker(url);
    worker.onmessage = ({ data }: MessageEvent<Message>): void => onMessage(data);
    worker.onerror = worker.onmessageerror = onExit;
    return worker;
  } finally {
    URL.revokeObjectURL(url);
  }
}
