// The package's entry imports its WebAssembly as a module, which Node.js 20 cannot. This is the part behind it.
declare module '@ast-grep/wasm/wasm_bg.js' {
  export * from '@ast-grep/wasm';
  export function __wbg_set_wasm(exports: object): void;
}
