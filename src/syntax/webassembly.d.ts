// TypeScript declares WebAssembly only in its DOM library. These are the parts that loading a grammar uses.
declare namespace WebAssembly {
  class Memory {
    constructor(pages: { initial: number; maximum: number });
    readonly buffer: ArrayBuffer;
  }

  class Module {
    static exports(module: Module): { name: string }[];
    static customSections(module: Module, name: string): ArrayBuffer[];
  }

  function compile(bytes: Uint8Array): Promise<Module>;
  function instantiate(module: Module, imports: object): Promise<{ exports: Record<string, unknown> }>;
}
