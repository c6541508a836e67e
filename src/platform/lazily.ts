/** Runs `make` at the first call only. Even of a loaded module, each `import()` costs a tenth of a quick call. */
export function lazily<Result>(make: () => Result): () => Result {
  let made: Result | undefined;
  return () => (made ??= make());
}
