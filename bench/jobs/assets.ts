/** Reads the file `name` from the bundle's directory, in Node or in a browser. */
export async function readAsset(name: string): Promise<ArrayBuffer> {
  const url = new URL(name, import.meta.url);
  const fileSystem = globalThis.process?.getBuiltinModule('node:fs');
  return (fileSystem ? await fileSystem.openAsBlob(url) : await fetch(url)).arrayBuffer();
}
