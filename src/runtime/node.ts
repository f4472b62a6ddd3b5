interface NodeModules {
  'node:fs': typeof import('node:fs');
  'node:os': typeof import('node:os');
  'node:worker_threads': typeof import('node:worker_threads');
  'node:zlib': typeof import('node:zlib');
}

/** Returns a Node built-in module, or undefined in a browser. Unlike an import, it needs no resolution by bundlers. */
export function getNodeModule<Name extends keyof NodeModules>(name: Name): NodeModules[Name] | undefined {
  return globalThis.process?.getBuiltinModule?.(name) as NodeModules[Name] | undefined;
}

/** Returns the text of `/proc/<path>`. Returns undefined outside Linux, and in Deno, which would prompt for permission. */
export function readProcFile(path: string): string | undefined {
  try {
    return 'Deno' in globalThis ? undefined : getNodeModule('node:fs')?.readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return undefined;
  }
}

/** Returns a worker's message port to its parent thread, in Node or a browser. */
export function getParentPort(): MessagePort {
  return (getNodeModule('node:worker_threads')?.parentPort ?? globalThis) as unknown as MessagePort;
}
