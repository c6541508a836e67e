import { nameOf } from '../../files/paths.js';
import { Kind } from '../../syntax/uses/facts.js';
import { openAround } from '../shared/package-uses.js';
import { shallow } from '../shared/shallow/extractor.js';

export const bash = shallow({
  own: {
    /** A function is global wherever it is defined. */
    function_definition(node, walker) {
      walker.inside(walker.declare(Kind.Function, node.field('name'), node, 0, 0), () =>
        walker.visit(node.field('body')),
      );
    },
    command(node, walker) {
      const [name, args] = [node.field('name')?.child('word'), node.fields('argument')];
      // The start of a sourced path is mostly a variable, so the file is found by how the path ends.
      const sourced =
        name && /^(?:source|\.)$/.test(name.text)
          ? /(?:^|\/)([\w./-]+)$/.exec(args[0]?.text.replaceAll(/["']/g, '') ?? '')?.[1]
          : undefined;
      if (sourced) openAround(walker.module(sourced, node, nameOf(sourced)), walker, true);
      else if (name) walker.callVisited(name, walker.name(name), []);
      walker.visitChildren(node);
    },
  },
});
