export type Settings = Record<string, unknown>;

/** The top-level key that holds MCP servers, and one server's name. */
export type EntryPath = [serversKey: string, name: string];

/** Edits a settings file as text, so that its comments, order and spacing stay. */
export interface ConfigFormat {
  /** Throws, with the place of the fault, if the text is not valid. */
  parse(text: string): Settings;
  /** Sets these fields of an entry, making it if need be, and keeps its others. */
  setFields(text: string, path: EntryPath, fields: Settings): string;
  removeEntry(text: string, path: EntryPath): string;
}

export function lineBreakOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

export function tryParse(format: ConfigFormat, text: string): Settings | undefined {
  try {
    return format.parse(text);
  } catch {
    return undefined;
  }
}
