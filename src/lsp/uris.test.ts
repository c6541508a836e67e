import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pathOf, uriOf } from './uris.js';

test('a Windows path becomes a URI, and every spelling of that URI is the same file', () => {
  expect(uriOf('C:\\my app\\a.ts', true)).toBe('file:///C:/my%20app/a.ts');
  for (const uri of ['file:///C:/my%20app/a.ts', 'file:///c%3A/my%20app/a.ts', 'file:///c:/my%20app/a.ts']) {
    expect(pathOf(uri, true)).toBe('C:\\my app\\a.ts');
  }
});

test('what is no file has no path', () => {
  expect(pathOf('jdt://contents/rt.jar/java.lang/String.class')).toBeUndefined();
});

test('any file name survives the round trip', () => {
  const name = fc.string({ unit: fc.constantFrom(..."aZ9 #?%@&+=[]()'é订😀"), minLength: 1 });
  fc.assert(
    fc.property(name, name, (folder, file) => {
      expect(pathOf(uriOf(`/${folder}/${file}.ts`, false), false)).toBe(`/${folder}/${file}.ts`);
      expect(pathOf(uriOf(`D:\\${folder}\\${file}.ts`, true), true)).toBe(`D:\\${folder}\\${file}.ts`);
    }),
    { seed: 7 },
  );
});
