/** esbuild's file loader copies the binary to the output directory and exports its relative URL. */
declare module '*.wasm' {
  const url: string;
  export default url;
}
