// The tools as a model gets them: run by the registry for the same caller, who now sees only the chosen sources.
import type { CallContext } from '../../../platform/call-context.js';
import { uniqueBy } from '../../../platform/collections.js';
import { CHARS_PER_TOKEN, MIN_TOKENS } from '../../../registry/budget.js';
import type { Tool } from '../../../registry/define-tool.js';
import { outcomeOf } from '../../../registry/dispatch-all.js';
import { trail } from '../../../registry/trail.js';
import { dispatch, type Reply } from '../../../registry/dispatch.js';
import type { Fitted } from '../../../registry/fit-reply.js';
import { inputSchemaOf } from '../../../registry/input-schema.js';
import type { Shown, Toolbox, ToolDefinition, ToolReply } from '../../../features/chat/toolbox.js';
import type { Location, Root } from '../../../files/location.js';
import { explore } from '../../explore/explore.js';
import { smartUnfold } from '../../structure/smart-unfold.js';
import { artifactTools } from '../artifacts/tools.js';
import { metadataTools } from '../metadata/tools.js';
import { searchingTools } from '../search/tools.js';
import { shownLines } from './shown-lines.js';

/** `smart_unfold` is here because the others' hints lead to it. */
const TOOLS: Tool[] = [explore, ...searchingTools, ...artifactTools, smartUnfold, ...metadataTools];

export class ModelTools implements Toolbox {
  readonly roots: Root[];
  readonly definitions: ToolDefinition[];

  constructor(
    private readonly question: string,
    private readonly sources: Location[],
    private readonly context: CallContext,
  ) {
    this.roots = uniqueBy(
      sources.map(({ root }) => root),
      ({ path }) => path,
    );
    // With one repository there is nothing to choose, and a small model would choose wrongly.
    const needless = [
      'max_tokens',
      ...(this.roots.length > 1 ? [] : ['data_source', 'data_sources', 'get_data_sources']),
    ];
    this.definitions = TOOLS.filter(({ name }) => !needless.includes(name)).map((tool) => {
      const schema = inputSchemaOf(tool);
      const fields = Object.entries(schema.properties).filter(([field]) => !needless.includes(field));
      const parameters = { ...schema, properties: Object.fromEntries(fields) };
      return { name: tool.name, description: tool.description, parameters };
    });
  }

  async call(name: string, query: Record<string, unknown>, maxChars: number, signal: AbortSignal): Promise<ToolReply> {
    const tool = TOOLS.find((each) => each.name === name)!;
    return this.forModel(await this.dispatch(tool, query, maxChars, signal));
  }

  async dispatch(tool: Tool, fields: Record<string, unknown>, maxChars: number, signal: AbortSignal): Promise<Reply> {
    const { services } = this.context;
    const caller = { ...this.context.caller, folder: undefined, otherFolders: undefined, confinedTo: this.roots };
    const max_tokens = Math.max(MIN_TOKENS, Math.floor(maxChars / CHARS_PER_TOKEN));
    const query = { ...this.#chosenFolders(tool), ...fields, max_tokens, mainResearchGoal: this.question };
    const end = services.get(trail).begin({ caller, tool: tool.name, query });
    const reply = await dispatch(tool, query, { services, caller, form: 'text', nested: true, signal });
    end(outcomeOf([reply]), reply.text);
    return reply;
  }

  forModel(reply: Reply): ToolReply {
    const shownOf = (fitted: Fitted): Shown => ({ text: fitted.text, lines: shownLines(fitted, this.roots[0]!.name) });
    const { within } = reply;
    return {
      ...shownOf(reply),
      failed: reply.status === 'error',
      within: within && ((maxChars) => shownOf(within(maxChars))),
    };
  }

  /** A search covers whole repositories by itself, so it has to be told of a folder. */
  #chosenFolders(tool: Tool): { data_sources?: string[] } {
    const isNarrower = this.sources.some(({ relativePath }) => relativePath);
    if (!isNarrower || !('data_sources' in tool.input.shape)) return {};
    return { data_sources: this.sources.map(({ absolutePath }) => absolutePath) };
  }
}
