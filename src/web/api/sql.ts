import { callTool, MOST_TOKENS, type Source } from './client.js';

export const sqlText = (text: string): string => `'${text.replaceAll("'", "''")}'`;

export interface Table<Row> {
  rows: Row[];
  hints: string[];
}

/** A statement's rows, by the names of its columns. */
export async function select<Row>(statement: string, source: Source, signal: AbortSignal): Promise<Table<Row>> {
  const query = { statement, data_sources: [source.path], max_tokens: MOST_TOKENS };
  const { data, hints } = await callTool('query_artifact_metadata', query, { source, signal });
  const rows = data.rows.map((cells) => Object.fromEntries(data.columns.map((name, at) => [name, cells[at]])) as Row);
  // The tool's advice on going on is for whoever writes the statement.
  return { rows, hints: hints.filter((hint) => !hint.includes('OFFSET')) };
}
