/** The name that says what a file is about: its own, or its folder's for the likes of `index.ts` and `mod.rs`. */
export function subjectOfPath(path: string): string {
  const [file = '', folder] = path.split('/').reverse();
  const name = file.replace(/(?<=.)(\.d)?\.\w+$/, '');
  return folder && /^(index|mod|init|__init__)$/.test(name) ? folder : name;
}
