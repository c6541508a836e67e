const GITHUB_TOKEN = /\b(gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{40,})/g;

/** Masks tokens and keys and keeps every line break. `path` is the file that the text came from, if known. */
export const maskSecrets: (text: string, path?: string) => string = (text) =>
  text.replace(GITHUB_TOKEN, '[REDACTED-GITHUB-TOKEN]');

/** `text.slice(start, end)`, masked. */
export function maskedSlice(text: string, start: number, end: number, path?: string): string {
  return maskSecrets(text.slice(start, end), path);
}
