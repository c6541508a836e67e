import { extname } from 'node:path';
import { holdsMark } from '../files/secrets.js';
import type { Client } from './client.js';
import { readSource } from './source-lines.js';
import { uriOf } from './uris.js';

/** Closing holds up the queries, so it makes room for a good many files at once. */
const MAX_OPEN = 500;
const KEPT_OPEN = 400;

/**
 * A file counts as open only if it was when the query began, or the query opened it. One that another query opens
 * meanwhile may have come too late for an answer that this one already has.
 */
export type QueryDocuments = Pick<Documents, 'isSource' | 'isOpen' | 'open'>;

/** The files that a server holds open. It takes their text from us, and no longer from the disk. */
export class Documents {
  /** Each file's text, the least recently used first. */
  readonly #open = new Map<string, string>();
  #version = 0;

  constructor(
    private readonly client: Client,
    private readonly languageIds: Record<string, string>,
    private readonly root: string,
  ) {}

  isOpen(path: string): boolean {
    return this.#open.has(path);
  }

  /** For one query to open files with. */
  forQuery(): QueryDocuments {
    const counted = new Set(this.#open.keys());
    return {
      isSource: (path) => this.isSource(path),
      isOpen: (path) => counted.has(path),
      open: (path) => {
        this.open(path);
        counted.add(path);
      },
    };
  }

  isSource(path: string): boolean {
    return extname(path).toLowerCase() in this.languageIds;
  }

  /** Gives the server the file as it is on disk now, masked. */
  open(path: string): void {
    const text = readSource(path, this.root);
    if (text === undefined) return this.#close(path);
    const known = this.#open.get(path);
    this.#open.delete(path);
    this.#open.set(path, text);
    if (known === undefined) {
      const languageId = this.languageIds[extname(path).toLowerCase()];
      const textDocument = { uri: uriOf(path), version: ++this.#version, languageId, text };
      this.client.notify('textDocument/didOpen', { textDocument });
      // It may have read the secrets already.
      if (holdsMark(text)) this.#sendChange(path, text);
    } else if (known !== text) this.#sendChange(path, text);
  }

  /** Opening alone would leave pyright's view of the file's importers as it was. */
  openChanged(path: string): void {
    const wasOpen = this.isOpen(path);
    this.open(path);
    const text = this.#open.get(path);
    if (!wasOpen && text !== undefined) this.#sendChange(path, text);
  }

  get hasSurplus(): boolean {
    return this.#open.size > MAX_OPEN;
  }

  /** Call it while no query runs, so that none loses a file that it counts on. */
  closeSurplus(): void {
    for (const path of this.#open.keys()) {
      if (this.#open.size <= KEPT_OPEN) return;
      this.#close(path);
    }
  }

  #sendChange(path: string, text: string): void {
    const textDocument = { uri: uriOf(path), version: ++this.#version };
    this.client.notify('textDocument/didChange', { textDocument, contentChanges: [{ text }] });
  }

  #close(path: string): void {
    if (this.#open.delete(path)) this.client.notify('textDocument/didClose', { textDocument: { uri: uriOf(path) } });
  }
}
