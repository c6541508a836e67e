import { z } from 'zod';
import { connectToGitHub } from '../../github/client.js';
import { readRemoteFile } from '../../github/contents.js';
import { fullName, repositoryOf } from '../../github/names.js';
import { defineTool } from '../../registry/define-tool.js';
import { selectText } from '../../files/reading/select.js';
import { sourceOfText } from '../../files/reading/text-source.js';
import { excerptHints, renderExcerpt, selectionFields } from '../excerpt-view.js';
import { lineRangeFrom } from '../line-fields.js';
import { nextQuery } from '../next-query.js';
import { githubTool, requiredRepositoryFields, text } from './fields.js';

const input = z.object({
  ...requiredRepositoryFields,
  path: z.string().min(1).describe("The file, from the repository's top."),
  branch: text('Branch, tag or commit; by default the default branch.'),
  ...selectionFields,
});

export const githubGetFileContent = defineTool({
  ...githubTool,
  name: 'githubGetFileContent',
  description: 'Read a file on GitHub, exactly: a line range, the lines around a match, or page by page.',
  input,
  aliases: { ref: 'branch' },
  mend: lineRangeFrom('startLine', 'endLine'),
  example: { owner: 'expressjs', repo: 'express', path: 'lib/express.js', matchString: 'createApplication' },
  async run(query, context) {
    const repository = repositoryOf(query);
    const github = await connectToGitHub(context);
    const { text: content, ...file } = await readRemoteFile(github, repository, query.path, query.branch || undefined);
    const room = context.maxChars - file.path.length;
    return { ...repository, ...file, ...(await selectText(sourceOfText(content, file.path), query, room)) };
  },
  isEmpty: ({ errorCode }) => errorCode !== undefined,
  render: (data, query) => renderExcerpt(`${fullName(data)}@${data.branch} ${data.path}`, data, query),
  hints: (data, query) => excerptHints(data, 'githubGetFileContent', nextQuery(input, query)),
});
